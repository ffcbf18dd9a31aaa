import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { followRoots } from "../../src/app/folder-change.ts";
import { listChats } from "../../src/app/history/list.ts";
import { searchChats } from "../../src/app/history/search.ts";
import { createOwnChat } from "../../src/app/own-chats.ts";
import { keepPreset } from "../../src/app/settings/chosen-preset.ts";
import { peekSettings } from "../../src/app/settings/load.ts";
import { readDraft, saveDraft } from "../../src/app/transcript/drafts.ts";
import { remembered } from "../../src/storage/workspace-record.ts";
import { scratchFolder, scratchHome, writeFiles } from "../support/scratch.ts";

/** `open` shows a single folder, and `change` gives the window a workspace file with these folders. */
function editorWindow(files = {}) {
  const home = scratchHome();
  const folder = scratchFolder({ "api/a": "", "web/a": "", "lib/a": "", ...files });
  let roots = [];
  const host = { roots: () => roots, trusted: () => true, locale: "en" };
  const open = (names) => {
    roots = names.map((name) => join(folder, name));
  };
  const change = (names, file = "untitled") => {
    open(names);
    followRoots(host, { id: join(folder, file), untitled: file === "untitled" });
  };
  return { home, host, open, change, preset: () => peekSettings(host).preset };
}

test.each([
  ["added", ["api", "web", "lib"]],
  ["removed", ["api"]],
  ["removed at the top", ["web"]],
  ["replaced", ["lib"]],
  ["all removed", []],
])("Ask holds when folders are %s, even where Full was once chosen", (_, names) => {
  const { host, open, change, preset } = editorWindow();
  change(["api", "web"]);
  keepPreset(host, "ask");
  open(names);
  keepPreset(host, "full");
  change(names);
  expect(preset()).toBe("ask");
});

test.each([
  [["api"], ["api", "web"], "untitled"],
  [["api"], ["api", "web"], "saved.code-workspace"],
  [[], ["api"], "untitled"],
])("Ask holds when %j becomes the workspace %j in %s", (before, after, file) => {
  const { host, open, change, preset } = editorWindow();
  open(before);
  keepPreset(host, "ask");
  change(after, file);
  expect(preset()).toBe("ask");
});

test("a loose preset and approvals do not spread to a new folder, nor come back when it goes", () => {
  const { host, open, change, preset } = editorWindow();
  open(["api"]);
  keepPreset(host, "full");
  remembered(host.roots(), "approvals").add("write", "Writes");
  change(["api", "web"]);
  expect([preset(), remembered(host.roots(), "approvals").all()]).toEqual(["review", {}]);
  change(["api"]);
  expect(preset()).toBe("review");
});

test("a choice survives a restart, a new order, and saving the workspace", () => {
  const { host, change, preset } = editorWindow();
  change(["api", "web"]);
  keepPreset(host, "autopilot");
  change(["api", "web"]);
  change(["web", "api"]);
  change(["web", "api"], "saved.code-workspace");
  expect(preset()).toBe("autopilot");
});

test("a preset from a folder's settings outlasts the folder", () => {
  const { change, preset } = editorWindow({ "web/.vscode/settings.json": '{ "chatmd.preset": "ask" }' });
  change(["api", "web"]);
  change(["api"]);
  expect(preset()).toBe("ask");
});

test("a change while the settings are broken leaves the strictest preset", () => {
  const { home, change, preset } = editorWindow();
  change(["api", "web"]);
  writeFiles(home, { ".config/chatmd/config.json": '{ "chatmd.preset": "asc" }' });
  change(["api"]);
  writeFiles(home, { ".config/chatmd/config.json": '{ "chatmd.preset": "full" }' });
  expect(preset()).toBe("ask");
});

test("chats, drafts and the shown chat follow the window, and no chat is moved", async () => {
  const { host, open, change } = editorWindow();
  const start = (words) => createOwnChat(host.roots(), `# %% user\n${words} chat\n`);
  const titles = async () => (await listChats(host.roots(), {})).chats.map(({ title }) => title).sort();
  open(["api"]);
  const first = start("First");
  remembered(host.roots(), "choices").add("chat", first);
  saveDraft(host.roots(), first, { text: "Half a thought", attachments: [] });
  change(["api", "web"]);
  start("Second");
  change([]);
  expect(await titles()).toEqual([]);
  change(["lib"]);

  expect(await titles()).toEqual(["First chat", "Second chat"]);
  const found = await searchChats({ roots: host.roots(), assetsPath: "cmdassets" }, "first", 5);
  expect(JSON.stringify(found)).toContain("First chat");
  expect(readDraft(host.roots(), first).text).toBe("Half a thought");
  expect([remembered(host.roots(), "choices").all().chat, existsSync(first)]).toEqual([first, true]);
  open(["web"]);
  expect(await titles()).toEqual([]);
});

test("a saved workspace that is first opened leaves its first folder's draft and chat to that window", () => {
  const { host, open, change } = editorWindow();
  open(["api"]);
  const api = host.roots();
  remembered(api, "choices").add("chat", "shown.chat.md");
  saveDraft(api, "", { text: "Mine", attachments: [] });
  change(["api", "web"], "saved.code-workspace");
  expect([readDraft(api, "").text, readDraft(host.roots(), "").text]).toEqual(["Mine", ""]);
  expect(remembered(host.roots(), "choices").all().chat).toBeUndefined();
});

test("a draft that follows the window replaces none that the new folders have", () => {
  const { host, open, change } = editorWindow();
  change(["api", "web"]);
  const both = host.roots();
  saveDraft(both, "", { text: "Of both", attachments: [] });
  open(["api"]);
  saveDraft(host.roots(), "", { text: "Of one", attachments: [] });
  change(["api"]);
  expect([readDraft(both, "").text, readDraft(host.roots(), "").text]).toEqual(["Of both", "Of one"]);
});
