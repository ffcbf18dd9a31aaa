import { existsSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { calls, pause, reply, says } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";

const editor = useEditor("editing");

/** Starts a reply that stops after "First half" until the returned gate is opened. It is unsaved. */
async function halfwayThrough(text?: string) {
  const [first, rest] = [gate(), gate()];
  editor.model.add(
    reply(pause(first.opened), says("First half"), pause(rest.opened), says(", second", " half.")),
  );
  const file = await editor.openChat(text);
  await editor.press("Shift+Enter");
  await editor.asked(1);
  first.open();
  await eventually(editor.text).toContain("First half");
  return { file, finish: rest.open };
}

test("words typed right after Shift+Enter become a draft, and are not sent", async () => {
  const typed = gate();
  editor.model.add(reply(says("Go"), pause(typed.opened)));
  const file = await editor.openChat("# %% user\nHello\n\n# %% assistant\nYes?");
  // A window's first use of a command reaches it late, behind later keys. This one starts no run.
  await editor.press("Shift+Enter");
  await eventually(editor.text).toMatch(/# %% user\n$/);
  await editor.type("Hi");
  await editor.press("Shift+Enter");
  await editor.page.keyboard.type("and then some more", { delay: 30 });
  await eventually(editor.text).toMatch(/\nGo\n# %% user\n<!-- chatmd queued=draft -->\nand then some more$/);
  typed.open();
  await editor.idle();
  expect(editor.read(file)).toContain("# %% user\nHi\n\n# %% assistant\nGo\n");
  expect(editor.model.requests.map(({ body }) => body.messages.at(-1).content)).toEqual(["Hi"]);
});

describe("while a reply grows", () => {
  const words = Array.from({ length: 100 }, (_, index) => ` w${index}`);
  const slowly = words.flatMap((word) =>
    reply(
      says(word),
      pause(() => new Promise((done) => setTimeout(done, 10))),
    ),
  );

  const typeAbove = () => editor.moveCaret(1, 2).then(() => editor.type("!"));

  test("typing above it loses no key and no word, and the caret stays there", async () => {
    const moved = gate();
    editor.model.add(reply(says("Go"), pause(moved.opened), slowly));
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.text).toContain("Go");
    await editor.moveCaret(1, 2);
    moved.open();
    await editor.page.keyboard.type(", I keep typing\nup here 你好", { delay: 20 });
    await editor.answered(file, `Go${words.join("")}\n`);
    await editor.type("!");
    await eventually(editor.text).toContain("# %% user\nHi, I keep typing\nup here 你好!\n");
  });

  test("typing at its end opens a draft, and loses no key and no word", async () => {
    const typed = gate();
    editor.model.add(reply(says("Go"), slowly, pause(typed.opened)));
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.text).toContain("Go");
    await editor.page.keyboard.type("And then 你好", { delay: 20 });
    await eventually(editor.text).toMatch(/# %% user\n<!-- chatmd queued=draft -->\nAnd then 你好$/);
    typed.open();
    await editor.idle();
    expect(editor.read(file)).toContain(`\nGo${words.join("")}\n<!-- chatmd`);
    await editor.type("!");
    await eventually(editor.text).toMatch(/-->\n\n# %% user\nAnd then 你好!$/);
  });

  test.each([
    ["goes on", slowly],
    ["pauses", []],
  ])(
    "an input method's words at its end become a draft, with no stray letter, while it %s",
    async (_, more) => {
      const [began, typed] = [gate(), gate()];
      editor.model.add(reply(says("Go"), pause(began.opened), more, pause(typed.opened)));
      const input = await editor.page.context().newCDPSession(editor.page);
      const file = await editor.openChat();
      await editor.press("Shift+Enter");
      await eventually(editor.text).toContain("Go");
      began.open();
      for (const text of ["n", "ni", "ni'h", "ni'hao"]) {
        const end = text.length;
        await input.send("Input.imeSetComposition", { text, selectionStart: end, selectionEnd: end });
        await eventually(editor.text).toContain(text);
        // At a person's pace, so that the run has time to write in between.
        await editor.page.waitForTimeout(200);
      }
      await input.send("Input.insertText", { text: "你好" });
      await eventually(editor.text).toMatch(/<!-- chatmd queued=draft -->\n你好$/);
      typed.open();
      await editor.idle();
      expect(editor.read(file)).toContain(`\nGo${more.length > 0 ? words.join("") : ""}\n<!-- chatmd`);
    },
  );

  test("lines that are pasted at its end become a draft", async () => {
    const pasted = gate();
    editor.model.add(reply(says("Go"), slowly, pause(pasted.opened)));
    const file = await editor.openChat();
    await editor.page.evaluate(() => navigator.clipboard.writeText("one\n  two"));
    await editor.press("Shift+Enter");
    await eventually(editor.text).toContain("Go");
    await editor.press("Control+V");
    await eventually(editor.text).toMatch(/<!-- chatmd queued=draft -->\none\n {2}two$/);
    pasted.open();
    await editor.idle();
    expect(editor.read(file)).toContain(`\nGo${words.join("")}\n<!-- chatmd`);
  });

  test("typing inside it stops the run and keeps the edit", async () => {
    const { file } = await halfwayThrough();
    await editor.press("Control+ArrowLeft");
    await editor.type("big ");
    expect(await editor.model.requests[0].ended).toBe("closed");
    await editor.idle();
    expect(await editor.text()).toContain("First big half");
    await eventually(editor.notices).toEqual([`${file} stopped, because its reply was edited.`]);

    editor.model.add(says(" goes on."));
    await editor.click("Resume");
    await editor.answered(file, "First big half goes on.");
  });

  test("changing the chat's mode does not stop it", async () => {
    await editor.set({ "editor.formatOnSave": true });
    const { file, finish } = await halfwayThrough();
    await editor.start("chatmd.chooseMode");
    await editor.choose(/^chat$/);
    await eventually(editor.text).toContain('mode="chat"');
    finish();
    await editor.answered(file, "First half, second half.");
    expect(editor.read(file)).toMatch(/^mode="chat"\n/);
  });

  test("undo takes the reply back and stops the run", async () => {
    await halfwayThrough();
    await editor.press("Control+Z");
    expect(await editor.model.requests[0].ended).toBe("closed");
    await editor.idle();
    expect(await editor.text()).not.toContain("First");
  });

  test("the view follows it", async () => {
    editor.model.add(says(..."line\n".repeat(150).split(/(?<=\n)/), "The last line."));
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await editor.answered(file, "The last line.");
    await editor.page.locator(".view-line", { hasText: /The.last.line/ }).waitFor();
  });

  test("it goes on behind another file, whose unsaved typing stays unsaved", async () => {
    editor.write({ "other.txt": "" });
    const { file, finish } = await halfwayThrough();
    await editor.open("other.txt");
    await editor.type("mine");
    finish();
    await editor.answered(file, "First half, second half.");
    expect([await editor.text(), editor.read("other.txt")]).toEqual(["mine", ""]);

    await editor.execute("workbench.action.previousEditor");
    await editor.page
      .locator(".active-line-number", { hasText: String(editor.read(file).split("\n").length) })
      .waitFor();
    await editor.type("Next");
    await eventually(editor.text).toMatch(/# %% user\nNext$/);
  });

  test("switching its line ends keeps the text whole", async () => {
    await editor.set({ "editor.formatOnSave": true });
    const { file, finish } = await halfwayThrough();
    await editor.inHost(async (vscode) => {
      const shown = vscode.window.activeTextEditor;
      await shown.edit((edit) => edit.setEndOfLine(vscode.EndOfLine.CRLF));
      await shown.document.save();
    });
    await editor.idle();
    finish();
    editor.model.add(says(", resumed."));
    await editor.execute("chatmd.resumeStreaming");
    await editor.answered(file, "# %% assistant\r\nFirst half, resumed.\r\n");
  });

  test("it goes on when its tab is saved and closed", async () => {
    const { file, finish } = await halfwayThrough();
    await editor.execute("workbench.action.files.save");
    await editor.execute("workbench.action.closeActiveEditor");
    finish();
    await editor.answered(file, "First half, second half.");
  });

  test("it goes on when VS Code lets go of the closed document", async () => {
    const rest = gate();
    editor.model.add(reply(says("First half"), pause(rest.opened), says(", second half.")));
    editor.write({ "released.chat.md": "# %% user\nHi" });
    // A document that an extension opened is kept for minutes, unlike one that the person opened.
    await editor.inHost(
      (vscode, path) => vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path)),
      editor.path("released.chat.md"),
    );
    await editor.execute("chatmd.insertNextBlock");
    await eventually(editor.text).toContain("First half");
    await editor.execute("workbench.action.files.save");
    await editor.execute("workbench.action.closeActiveEditor");
    await eventually(() => editor.text("released.chat.md")).toBeUndefined();
    rest.open();
    await editor.answered("released.chat.md", "First half, second half.");
  });

  test("renaming the chat stops the run, and the text moves with it", async () => {
    const { file } = await halfwayThrough();
    await editor.rename(file, "renamed.chat.md");
    await editor.idle();
    expect(editor.read("renamed.chat.md")).toContain("First half");
    expect(readdirSync(editor.folder).filter((name) => name.includes(file))).toEqual([]);
  });

  test("deleting the chat in VS Code stops the run, and does not bring the file back", async () => {
    const { file } = await halfwayThrough();
    await editor.inHost((vscode, path) => {
      const edit = new vscode.WorkspaceEdit();
      edit.deleteFile(vscode.Uri.file(path));
      return vscode.workspace.applyEdit(edit);
    }, editor.path(file));
    expect(await editor.model.requests[0].ended).toBe("closed");
    expect(existsSync(editor.path(file))).toBe(false);
    expect(await editor.notices()).toEqual([]);
  });

  test("it goes on when another program only touches its file", async () => {
    const { file, finish } = await halfwayThrough();
    utimesSync(editor.path(file), new Date(), new Date());
    finish();
    await editor.answered(file, "First half, second half.");
  });

  test.each([
    ["the report of a person's save is late", "$acceptModelSaved", 3000, () => editor.press("Control+S")],
    ["the disk is slow in its own save", "remoteFilesystem", 1200, typeAbove],
  ])("it goes on when %s", async (_, sign, lagMs, startSave) => {
    const { file, finish } = await halfwayThrough();
    const before = editor.read(file);
    const endLag = await editor.lag(sign, lagMs);
    await startSave();
    await eventually(() => editor.read(file)).not.toBe(before);
    finish();
    // Longer than the product waits before it takes a write for another program's.
    await editor.page.waitForTimeout(2500);
    await endLag();
    await editor.answered(file, "First half, second half.");
    expect(await editor.notices()).toEqual([]);
  });

  test("a chat that another program deletes is written again, whole", async () => {
    const { file, finish } = await halfwayThrough();
    rmSync(editor.path(file));
    finish();
    await eventually(() => existsSync(editor.path(file))).toBe(true);
    await editor.answered(file, "First half, second half.");
  });
});

test("after the extension host is killed in mid-reply, resume goes on with no word lost or doubled", async () => {
  const { file } = await halfwayThrough();
  const killed = await editor.hostId();
  process.kill(killed, "SIGKILL");
  await editor.hostAfter(killed);
  editor.model.add(says(" and the rest."));
  await editor.open(file);
  await editor.execute("chatmd.resumeStreaming");
  await editor.answered(file, "# %% assistant\nFirst half and the rest.");
  expect(editor.read(file).match(/First/g)).toHaveLength(1);
});

describe("with a formatter, trimming and auto save all on", () => {
  const QUESTION = "# %% user\nA  \n* question\n\n\n\nends here";
  const CONTENT = "hard break  \n* star\n\n\n\n<b>end</b>\n";

  async function tidyOnSave(autoSave = "afterDelay") {
    await editor.set({
      "editor.formatOnSave": true,
      "files.trimTrailingWhitespace": true,
      "files.insertFinalNewline": true,
      "files.trimFinalNewlines": true,
      "files.autoSave": autoSave,
      "files.autoSaveDelay": 100,
    });
    await editor.inHost((vscode) => {
      const provideDocumentFormattingEdits = (document) => {
        const text = document
          .getText()
          .replace(/^\* /gm, "- ")
          .replace(/\n{3,}/g, "\n\n")
          .replace(/^</gm, "  <");
        return [vscode.TextEdit.replace(new vscode.Range(0, 0, document.lineCount, 0), text)];
      };
      globalThis.registered.push(
        vscode.languages.registerDocumentFormattingEditProvider("markdown", {
          provideDocumentFormattingEdits,
        }),
      );
    });
  }

  test.each(["in view", "behind another file"])(
    "a run %s is not disturbed, nor the chat rewritten",
    async (where) => {
      await tidyOnSave();
      const rest = gate();
      const written = `${where}.md`;
      editor.model.add(
        reply(
          says("Line one  \n* a\n\n\nand "),
          pause(rest.opened),
          says("more."),
          calls("write_file", { path: written, content: CONTENT }),
        ),
        says("Done  \nnow."),
      );
      editor.write({ "other.txt": "" });
      const file = await editor.openChat(QUESTION);
      await editor.press("Shift+Enter");
      if (where !== "in view") await editor.open("other.txt");
      await eventually(() => editor.read(file)).toContain("* a\n\n\nand");
      rest.open();
      await editor.answered(file, "Done  \nnow.");

      expect(editor.read(written)).toBe(CONTENT);
      expect(editor.read(file)).toContain(
        `${QUESTION}\n\n# %% assistant\nLine one  \n* a\n\n\nand more.\n<cmd:tool_call>`,
      );
      expect(editor.read(file)).toContain("\n* star\n\n\n\n<b>end</b>");
      expect(editor.read(file)).toMatch(/now\.\n(<!--.*-->\n)?\n# %% user\n$/);
      expect(await editor.notices()).toEqual([expect.stringContaining("1 file changed")]);
    },
  );

  test.each([
    ["Ctrl+S", () => editor.press("Control+S")],
    ["Save", () => editor.execute("workbench.action.files.save")],
    ["Save All", () => editor.execute("workbench.action.files.saveAll")],
  ])("%s keeps a chat as it was typed", async (_, save) => {
    await tidyOnSave("off");
    const file = await editor.openChat(`${QUESTION}\n`);
    await editor.type("more");
    await save();
    await eventually(() => editor.read(file)).toContain("more");
    expect(editor.read(file).trimEnd()).toBe(`${QUESTION}\nmore`);
  });

  test("any other Markdown file is still formatted", async () => {
    await tidyOnSave("off");
    await editor.openChat(QUESTION, "notes.md");
    await editor.type("!");
    await editor.press("Control+S");
    await eventually(() => editor.read("notes.md")).toBe("# %% user\nA\n- question\n\nends here!\n");
  });

  test("another extension's edit just before a save is kept", async () => {
    await tidyOnSave("off");
    const file = await editor.openChat(`${QUESTION}\n`);
    await editor.inHost(async (vscode) => {
      const shown = vscode.window.activeTextEditor;
      await shown.edit((edit) => edit.replace(new vscode.Range(1, 0, 1, 1), "One"));
      await shown.document.save();
    });
    expect(editor.read(file)).toBe(`${QUESTION.replace("A", "One")}\n`);
  });

  test.each(["off", "afterDelay"])(
    "Format Document, when asked for, stays (auto save %s)",
    async (autoSave) => {
      await tidyOnSave(autoSave);
      const file = await editor.openChat("# %% user\n* question\n\nends\nhere\n");
      await editor.execute("editor.action.formatDocument");
      if (autoSave === "off") await editor.press("Control+S");
      await eventually(() => editor.read(file)).toContain("- question");
      await editor.type("!");
      await eventually(editor.text).toMatch(/- question.*!/s);
    },
  );

  test.each(["in view", "behind another file"])(
    "a participant that comes after ours is undone too, %s",
    async (where) => {
      await tidyOnSave("off");
      await editor.inHost((vscode) => {
        const trim = [vscode.TextEdit.delete(new vscode.Range(1, 1, 1, 3))];
        globalThis.saves = [];
        globalThis.registered.push(
          vscode.workspace.onWillSaveTextDocument(({ document, waitUntil }) => {
            if (document.languageId === "markdown") waitUntil(Promise.resolve(trim));
          }),
          vscode.workspace.onDidSaveTextDocument((document) =>
            globalThis.saves.push(document.lineAt(1).text),
          ),
        );
      });
      editor.write({ "other.txt": "" });
      const file = await editor.openChat(`${QUESTION}\n`);
      await editor.moveCaret(6, 9);
      await editor.type("!");
      if (where !== "in view") await editor.open("other.txt");
      await editor.inHost(
        async (vscode, path) => (await vscode.workspace.openTextDocument(path)).save(),
        editor.path(file),
      );

      await eventually(() => editor.inHost(() => globalThis.saves)).toEqual(["A", "A  "]);
      expect(editor.read(file)).toBe(`${QUESTION}!\n`);
      await editor.open(file);
      await eventually(() =>
        editor.inHost((vscode) => vscode.window.activeTextEditor.document.languageId),
      ).toBe("markdown");
    },
  );
});
