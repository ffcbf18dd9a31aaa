import { existsSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { calls, hangs, reply, says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("panel-workspace", { roots: ["api", "web"] });
const panel = usePanel(editor);

test("a selection in a sensitive file gets into no message, context chat or template", async () => {
  editor.write({
    "api/.env": "TOKEN=made-up\n",
    "api/.chatmd/templates/quote.chat.md": "# %% user\n{{selection}}\n",
  });
  await editor.open("api/.env");
  await editor.press("Control+A");
  for (const [typed, option] of [
    ["@sel", /^Selection/],
    ["/quote", /^\/?quote/],
  ] as const) {
    await panel.box().click();
    await editor.type(typed);
    await panel.frame.getByRole("option", { name: option, selected: true }).waitFor();
    await editor.press("Enter");
    await panel.frame.getByText("The selection in api/.env is not sent.").waitFor();
    await panel.button("Dismiss").click();
  }
  expect(await panel.find(".composer .attachment").count()).toBe(0);
  await editor.execute("chatmd.newContextChat");
  await eventually(editor.notices).toEqual([expect.stringContaining("api/.env is not sent")]);
  expect(await editor.text()).toMatch(/working file: .*\.env\s*$/);
});

test("a chat whose file is gone offers other chats, and its error goes when the file returns", async () => {
  const path = editor.path(await panel.open());
  renameSync(path, `${path}.away`);
  await eventually(() => panel.texts(".next-steps button")).toEqual(["Chats", "New chat"]);
  await panel.send("Hello");
  await panel.find(".app > .notice").waitFor();
  renameSync(`${path}.away`, path);
  await eventually(() => panel.texts(".notice.error")).toEqual([]);
});

test("removing a folder stops the run, and keeps the preset and the chats", async () => {
  await panel.choose("Permissions: Review", "Ask");
  await panel.button("Permissions: Ask").waitFor();
  editor.model.add(reply(says("Working"), hangs()), calls("write_file", { path: "a.txt", content: "A" }));
  await panel.send("My first chat");
  await panel.frame.getByText("Working").waitFor();
  await editor.inHost((vscode) => vscode.workspace.updateWorkspaceFolders(1, 1));
  await panel.frame.getByText("the workspace's folders changed").waitFor();
  await panel.button("Resume").click();
  await panel.button("Allow once").waitFor();
  expect(editor.model.requests.at(-1).raw).not.toContain(editor.path("web"));
  expect(existsSync(editor.path("api/a.txt"))).toBe(false);
  await panel.button("Permissions: Ask").waitFor();
  await panel.button("Chats").click();
  await panel.find(".chat-entry").getByText("My first chat").waitFor();
});
