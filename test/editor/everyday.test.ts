import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { sh } from "../review/support.ts";
import { calls, pause, reply, says } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("everyday");
const panel = usePanel(editor);

const active = (key: string) =>
  editor.inHost((vscode, key) => vscode.window.activeTextEditor.document[key], key);
const encoding = () => active("encoding");

test("a chat is read and saved as UTF-8 whatever files.encoding says, or does not run", async () => {
  await editor.set({ "files.encoding": "gbk" });
  editor.model.add(says("好的 ✅"));
  const file = await editor.openChat("# %% user\n你好，请修改。");
  await eventually(encoding).toBe("utf8");
  await editor.press("Shift+Enter");
  await editor.answered(file, "你好，请修改。\n\n# %% assistant\n好的 ✅\n");

  // 你好 in GBK.
  const legacy = await editor.openChat(Buffer.from("# %% user\n\xc4\xe3\xba\xc3", "latin1"));
  await editor.page.keyboard.insertText(" ✅");
  await editor.press("Shift+Enter");
  await eventually(editor.notices).toEqual([expect.stringContaining("save it as UTF-8")]);
  await editor.press("Control+S");
  await eventually(encoding).toBe("utf8");
  expect([editor.read(legacy), await editor.text()]).toEqual(Array(2).fill("# %% user\n你好 ✅"));
  expect(editor.model.requests).toHaveLength(1);
});

test.each([
  ["saved", true, "# %% user\nAnother branch's question\n"],
  ["unsaved", false, "# %% user\nAnother branch's question\n"],
  ["unsaved, and the other chat of the same size", false, "# %% user\nHo\n\n# %% assistant\n"],
])("a run stops when its chat is replaced on disk, with the reply %s", async (_, saved, other) => {
  const [first, rest] = [gate(), gate()];
  const write = calls("write_file", { path: "late.txt", content: "x" });
  editor.model.add(reply(pause(first.opened), says("Half"), pause(rest.opened), write));
  const file = await editor.openChat();
  await editor.press("Shift+Enter");
  // The run's first save must be over, or it would write over the other chat.
  await editor.asked(1);
  first.open();
  await eventually(editor.text).toContain("Half");
  if (saved) await editor.execute("workbench.action.files.save");
  editor.write({ [file]: other });
  rest.open();
  await eventually(editor.notices).toContainEqual(expect.stringMatching(`${file} .*changed on disk`));
  await editor.idle();
  expect([editor.read(file), existsSync(editor.path("late.txt"))]).toEqual([other, false]);
});

test("a save on leaving the editor trims nothing from a growing reply", async () => {
  await editor.set({ "files.autoSave": "onFocusChange", "files.trimTrailingWhitespace": true });
  const rest = gate();
  editor.model.add(reply(says("One  \nline "), pause(rest.opened), says("two")));
  const file = await editor.openChat();
  await editor.press("Shift+Enter");
  await eventually(editor.text).toContain("line");
  await panel.box().click();
  await eventually(() => editor.read(file)).toContain("line");
  rest.open();
  await editor.answered(file, "One  \nline two");
});

test("under auto save, a command sees an edit of unsaved text, and the list of changes follows the disk", async () => {
  await editor.set({ "files.autoSave": "afterDelay", "files.autoSaveDelay": 600_000 });
  await editor.set({ "files.trimTrailingWhitespace": true });
  editor.write({ "code.txt": "old  \n2\n3\n" });
  await editor.open("code.txt");
  await editor.type("mine");
  editor.model.add(
    calls("edit_file", { path: "code.txt", old_text: "old", new_text: "new" }),
    sh("cat code.txt"),
    calls("write_file", { path: "made.txt", content: "x\n" }),
    says("Done."),
  );
  await panel.send("Go");
  await panel.answered("Done.");
  const resultAt = (step: number) => editor.model.requests[step].body.messages.at(-1).content;
  expect(resultAt(1)).not.toContain("unsaved");
  expect(resultAt(2)).toContain("new  \n2\n3\nmine");

  const listed = async () => (await panel.texts(".changes .item > .ellipsis")).map((name) => name.trim());
  await eventually(listed).toEqual(["code.txt", "made.txt"]);
  // As a stash does, and then its pop.
  rmSync(editor.path("made.txt"));
  editor.write({ "code.txt": "old  \n2\n3\nmine" });
  await eventually(listed).toEqual([]);
  editor.write({ "made.txt": "x\n" });
  await eventually(listed).toEqual(["made.txt"]);
});

test("a call that waits in the sidebar asks again after a reload", async () => {
  editor.configure({ "chatmd.preset": "ask" });
  editor.model.add(calls("write_file", { path: "asked.txt", content: "x" }), says("Done."));
  await panel.send("Write");
  await panel.button("Allow once").waitFor();
  await panel.reload();
  await panel.button("Resume").click();
  await panel.button("Allow once").click();
  await panel.answered("Done.");
  expect(editor.read("asked.txt")).toBe("x");
});

test("Backspace outlasts a save that trims nothing, and a byte order mark added on disk stops no run", async () => {
  await editor.set({ "files.autoSave": "onFocusChange" });
  const file = await editor.openChat("# %% user\nHi\n");
  await editor.press("Backspace");
  await panel.box().click();
  await eventually(() => editor.read(file)).toBe("# %% user\nHi");
  await eventually(() => active("isDirty")).toBe(false);

  editor.write({ [file]: "\ufeff# %% user\nHi" });
  await eventually(encoding).toBe("utf8bom");
  await editor.open(file);
  editor.model.add(says("Hello"));
  await editor.type(" there");
  await editor.press("Shift+Enter");
  await editor.answered(file, "Hi there\n\n# %% assistant\nHello");
});

test("an edit does not save a file that auto save holds back for its errors", async () => {
  await editor.set({ "files.autoSave": "onWindowChange", "files.autoSaveWhenNoErrors": true });
  editor.write({ "held.txt": "old\n" });
  await editor.open("held.txt");
  await editor.inHost((vscode) => {
    const errors = vscode.languages.createDiagnosticCollection();
    globalThis.registered.push(errors);
    const error = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), "Broken");
    errors.set(vscode.window.activeTextEditor.document.uri, [error]);
  });
  await editor.type("mine");
  editor.model.add(calls("edit_file", { path: "held.txt", old_text: "old", new_text: "new" }), says("Done."));
  await panel.send("Go");
  await panel.answered("Done.");
  expect([editor.read("held.txt"), await editor.text("held.txt")]).toEqual(["old\n", "new\nmine"]);
});
