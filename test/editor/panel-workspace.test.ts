import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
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

test("a selected key reaches neither a chat nor the model, by a mention, a context chat or a template", async () => {
  const KEY = "4f9Qz7Lm2Xc8Vb1N";
  const activePath = () => editor.inHost((vscode) => vscode.window.activeTextEditor?.document.fileName);
  editor.write({ "web/.chatmd/templates/cite.chat.md": "# %% user\n{{selection}}\n" });
  /** Selects all but the end of a new key. One that is already known would be hidden everywhere. */
  async function selectKey(file: string, ending: string) {
    editor.write({ [file]: JSON.stringify({ env: { API_TOKEN: KEY + ending } }) });
    await editor.open(file);
    await editor.moveCaret(0, editor.read(file).indexOf(KEY) + KEY.length);
    await editor.press("Shift+Home");
    editor.model.add(says(`Seen ${ending}.`));
  }
  async function sendNewChat(ending: string) {
    await editor.page.locator('.monaco-editor.focused[data-uri$=".chat.md"]').waitFor();
    const path = await activePath();
    await editor.press("Shift+Enter");
    await eventually(() => readFileSync(path, "utf8")).toContain(`Seen ${ending}.`);
    await editor.idle();
  }

  await selectKey("api/.mcp.json", "a");
  await panel.box().click();
  await editor.type("@sel");
  await panel.frame.getByRole("option", { name: /^Selection/, selected: true }).waitFor();
  await editor.press("Enter");
  await panel.find(".composer .attachment").waitFor();
  await editor.press("Enter");
  await panel.answered("Seen a.");

  await selectKey("api/.vscode/launch.json", "b");
  await editor.execute("chatmd.newContextChat");
  await sendNewChat("b");

  await selectKey("web/.vscode/launch.json", "c");
  await editor.start("chatmd.newChatFromTemplate");
  await editor.choose("cite");
  await sendNewChat("c");

  expect(
    editor.model.requests.map(({ raw }) => [raw.includes(KEY), /API_TOKEN.*hidden key/.test(raw)]),
  ).toEqual(Array(3).fill([false, true]));
  const data = readdirSync(join(editor.home, ".local/share/chatmd/chats"), {
    recursive: true,
    withFileTypes: true,
  });
  const texts = data
    .filter((it) => it.isFile())
    .map((it) => readFileSync(join(it.parentPath, it.name), "utf8"));
  expect(texts.filter((text) => text.includes(KEY))).toEqual([]);
  expect(texts.filter((text) => /API_TOKEN.*hidden key/.test(text))).toHaveLength(3);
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
