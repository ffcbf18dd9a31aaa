import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { numbered, sh, writes } from "../review/support.ts";
import { calls, hangs, pause, reply, says } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";
import { faultsIn } from "./support/pages.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("review");
const panel = usePanel(editor);
const OLD = numbered(20);
const NEW = OLD.replace("line 3\n", "three\n").replace("line 15\n", "fifteen\nsixteen\n");

function script(folder: string) {
  editor.write({ [`${folder}/a.txt`]: OLD, [`${folder}/gone.txt`]: "gone\n" });
  editor.model.add(
    calls("read_file", { path: `${folder}/a.txt` }),
    writes(`${folder}/a.txt`, NEW),
    writes(`${folder}/new.txt`, "new\n"),
    calls("delete_file", { path: `${folder}/gone.txt` }),
    says("Done."),
  );
}

test("the sidebar lists the changes; a hunk is undone in the diff, and a rewind is taken back", async () => {
  script("one");
  await panel.send("Change it");
  await panel.answered("Done.");
  const rows = async () =>
    (await panel.texts(".changes .item")).map((row) => row.replace(/\s+/g, " ").trim());
  await eventually(rows).toEqual(["a.txt one +3 −2", "gone.txt one +0 −1", "new.txt one +1 −0"]);
  expect(await faultsIn(panel.frame)).toEqual([]);

  await panel.button("a.txt one").click();
  await editor.page.locator(".monaco-diff-editor .modified").getByText("fifteen").click();
  await editor.page.getByRole("button", { name: "Undo This Change" }).click();
  await eventually(() => editor.read("one/a.txt")).toBe(OLD.replace("line 3\n", "three\n"));
  await panel.button("Keep one/gone.txt").click();
  await eventually(rows).toEqual(["a.txt one +1 −1", "new.txt one +1 −0"]);
  await eventually(async () => (await panel.turns()).at(-1)).toContain(
    "one/a.txt (only the change at line 15)",
  );

  await panel.find(".turn").first().hover();
  await panel.button("Rewind to here").first().click();
  await editor.choose("Files and chat");
  await editor.page.getByRole("dialog").getByText("bring back one/gone.txt").waitFor();
  expect(await panel.frame.getByText("Running elsewhere").count()).toBe(0);
  await editor.click("Rewind");
  await eventually(panel.turns).toEqual(["Change it"]);
  expect([editor.read("one/a.txt"), editor.read("one/gone.txt")]).toEqual([OLD, "gone\n"]);
  await eventually(rows).toEqual([]);

  await editor.click("Undo");
  await editor.page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await eventually(rows).toEqual(["a.txt one +1 −1", "new.txt one +1 −0"]);
  await eventually(panel.turns).toContain("Done.");
});

test("the sidebar marks a change that is not saved, until it is", async () => {
  editor.write({ "dirty.txt": OLD });
  await editor.open("dirty.txt");
  await editor.type("draft");
  editor.model.add(
    calls("edit_file", { path: "dirty.txt", old_text: "line 3\n", new_text: "three\n" }),
    says("Done."),
  );
  await panel.send("Change it");
  await panel.answered("Done.");
  const mark = panel.find(".changes").getByRole("img", { name: "Not saved" });
  await mark.waitFor();
  await editor.open("dirty.txt");
  await editor.press("Control+S");
  await mark.waitFor({ state: "detached" });
});

test("the text editor offers a picker, and a rewind leaves an unsaved file alone", async () => {
  script("two");
  const chat = await editor.openChat("# %% user\nChange it\n");
  await editor.press("Shift+Enter");
  await editor.answered(chat, "Done.");
  await eventually(editor.notices).toEqual([`${chat}: 3 files changed, +4 −3`]);
  await editor.click("Review");
  const row = editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "two/new.txt" });
  await row.hover();
  await row.getByRole("button", { name: "Undo" }).click();
  await eventually(() => editor.text(chat)).toMatch(/I undid.*\n- two\/new.txt\n/);
  expect(existsSync(editor.path("two/new.txt"))).toBe(false);
  await editor.page.locator(".quick-input-title", { hasText: "2 files changed" }).waitFor();
  await editor.press("Escape");

  await editor.open("two/a.txt");
  await editor.type("typed");
  const target = { path: editor.path(chat), turn: 1 };
  await editor.inHost(
    (vscode, target) => void vscode.commands.executeCommand("chatmd.rewind", target),
    target,
  );
  await editor.choose("Files and chat");
  await editor.page.getByRole("dialog").getByText("two/a.txt (it has unsaved changes").waitFor();
  await editor.click("Rewind");
  await eventually(() => editor.read(chat)).toBe("# %% user\nChange it\n\n");
  expect([await editor.text("two/a.txt"), editor.read("two/gone.txt")]).toEqual([`${NEW}typed`, "gone\n"]);
});

test("a rewind leaves the editor on what is left of the chat", async () => {
  const turn = (name) => `# %% user\n${name}\n\n# %% assistant\n${numbered(80)}End of ${name}\n\n`;
  const chat = await editor.openChat(`${turn("first")}${turn("second")}# %% user\n`);
  await editor.start("chatmd.rewind");
  await editor.choose("2. second");
  await editor.choose("Only the chat");
  await editor.click("Rewind");
  await eventually(() => editor.read(chat)).not.toContain("End of second");
  await editor.page.locator(".view-line", { hasText: /^line.75/ }).waitFor();
});

test("a rewind keeps a save made during a command, and takes back an edit of unsaved text", async () => {
  editor.write({
    "three/saved.txt": "old\n",
    "three/unsaved.txt": `\ufeff${OLD}`,
    "three/wait.sh":
      "cd three; touch waits; while [ -e waits ]; do sleep 0.05; done; touch $(seq -f made%g 20)",
  });
  await editor.open("three/unsaved.txt");
  await editor.type("draft");
  editor.model.add(
    calls("edit_file", { path: "three/unsaved.txt", old_text: "line 3\n", new_text: "three\n" }),
    sh("sh three/wait.sh"),
    says("Done."),
  );
  const chat = await editor.openChat("# %% user\nChange it\n");
  await editor.press("Shift+Enter");
  await eventually(() => existsSync(editor.path("three/waits"))).toBe(true);
  await editor.open("three/saved.txt");
  await editor.type("typed");
  await editor.press("Control+S");
  await eventually(() => editor.read("three/saved.txt")).toContain("typed");
  await eventually(() => editor.inHost((vscode) => vscode.window.activeTextEditor.document.isDirty)).toBe(
    false,
  );
  rmSync(editor.path("three/waits"));
  await editor.answered(chat, "Done.");
  await eventually(editor.notices).toEqual([`${chat}: 21 files changed, +1 −1`]);

  const target = { path: editor.path(chat), turn: 1 };
  await editor.inHost(
    (vscode, target) => void vscode.commands.executeCommand("chatmd.rewind", target),
    target,
  );
  await editor.choose("Only the files");
  await editor.page.getByRole("dialog").getByText("restore the unsaved text of three/unsaved.txt").waitFor();
  await editor.click("Show Every File");
  await editor.page.locator(".monaco-editor").getByText("three/made9").waitFor();
  await editor.choose("Rewind");
  await eventually(() => editor.text("three/unsaved.txt")).toBe(`${OLD}draft`);
  await editor.page.getByRole("button", { name: "Undo", exact: true }).waitFor();
  expect([editor.read("three/saved.txt"), existsSync(editor.path("three/made9"))]).toEqual([
    "old\ntyped",
    false,
  ]);
});

test("a chat that is deleted and made again takes over the files that wait for review", async () => {
  editor.model.add(writes("four.txt", "4\n"), says("Done."));
  const chat = await editor.openChat("# %% user\nWrite it\n");
  await editor.press("Shift+Enter");
  await editor.answered(chat, "Done.");
  await eventually(editor.notices).toEqual([`${chat}: 1 file changed, +1 −0`]);
  await editor.inHost(async (vscode, path) => {
    const edit = new vscode.WorkspaceEdit();
    edit.deleteFile(vscode.Uri.file(path));
    edit.createFile(vscode.Uri.file(path), { contents: Buffer.from("# %% user\nWrite it\n") });
    await vscode.workspace.applyEdit(edit);
    void vscode.commands.executeCommand("chatmd.reviewChanges", { path });
  }, editor.path(chat));
  await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "four.txt" }).waitFor();
});

test.each(["finished", "cancelled"])(
  "a script's files reach its note, and one undo still takes back the last reply, once %s",
  async (end) => {
    const saved = gate();
    editor.write({ "five/make.sh": `touch five/${end}` });
    editor.model.add(
      sh("sh five/make.sh"),
      reply(pause(saved.opened), says("All made."), end === "cancelled" ? hangs() : []),
    );
    const chat = await editor.openChat("# %% user\nMake it\n");
    await editor.press("Shift+Enter");
    await eventually(() => editor.read(chat)).toContain("</tool_result>");
    await editor.asked(2);
    saved.open();
    await eventually(editor.text).toContain("All made.");
    if (end === "cancelled") await editor.execute("chatmd.cancelStreaming");
    await editor.answered(chat, "All made.");
    await eventually(() => editor.read(chat)).toContain(`files=["five/${end}"]`);
    await editor.press("Control+Z");
    await eventually(editor.text).not.toContain("All made.");
  },
);
