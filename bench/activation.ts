import assert from "node:assert/strict";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import type { EditorWindow } from "../test/editor/support/window.ts";
import { inEditor, inWindow, STATUS_ITEM } from "./editor-rig.ts";
import { atMost, interleave } from "./measure.ts";
import { ownMicroseconds } from "./profile.ts";
import { chatOf } from "./samples.ts";

const FILES = { "notes.md": "Notes\n", "a.chat.md": chatOf(0) };

/** The extension's own work in the three seconds after this file is shown. */
async function workMs(window: EditorWindow, path: string): Promise<number> {
  const profile: Profiler.Profile = await window.inHost(async (vscode, path) => {
    const inspector = new (process.getBuiltinModule("inspector/promises").Session)();
    inspector.connect();
    await inspector.post("Profiler.enable");
    await inspector.post("Profiler.setSamplingInterval", { interval: 200 });
    await inspector.post("Profiler.start");
    await vscode.window.showTextDocument(vscode.Uri.file(path));
    await new Promise((resolve) => setTimeout(resolve, 3000));
    return (await inspector.post("Profiler.stop").finally(() => inspector.disconnect())).profile;
  }, path);
  const microseconds = ownMicroseconds(profile);
  assert(microseconds > 0, "The profile holds none of the extension's work.");
  return microseconds / 1000;
}

/** What Show Running Extensions says. Its clock keeps running while another extension loads. */
async function shownMs(window: EditorWindow, name: string): Promise<number> {
  await window.inHost(
    (vscode) => void vscode.commands.executeCommand("workbench.action.showRuntimeExtensions"),
  );
  const entry = window.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: name });
  const shown = await entry.locator(".activation-time").innerText();
  assert.match(shown, /\d+ms/);
  return Number(/\d+/.exec(shown));
}

export const activation = inEditor(async (rig, server) => {
  const medians = await interleave(["chatmd"], 3, async () => {
    const folder = rig.workspace(FILES);
    return inWindow(server, folder, async (window) => {
      const activating = await workMs(window, join(folder, "notes.md"));
      const firstChat = await workMs(window, join(folder, "a.chat.md"));
      await window.page.locator(STATUS_ITEM).waitFor();
      const shown = await shownMs(window, "ChatMD");
      return { activating, firstChat, shown, markdown: await shownMs(window, "Markdown Language Features") };
    });
  });
  return [
    { name: "Editor: activation, ms", figures: medians((it) => it.activating), target: atMost(30) },
    {
      name: "The same as VS Code shows it (floor: its Markdown extension), ms",
      figures: { ...medians((it) => it.shown), floor: medians((it) => it.markdown).chatmd },
    },
    {
      name: "Editor: loading the rest for a window's first chat, ms",
      figures: medians((it) => it.firstChat),
    },
  ];
});
