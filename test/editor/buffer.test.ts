import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { eventually, useEditor } from "./support/fixture.ts";

const editor = useEditor("buffer");

/** The port by itself, in the real extension host, so that it can be driven harder than a run does. */
beforeAll(async () => {
  const { outputFiles } = await build({
    stdin: {
      contents: 'export * from "./buffers.ts"; export * from "./buffer-file.ts";',
      resolveDir: "src/hosts/vscode/buffer",
    },
    bundle: true,
    format: "cjs",
    platform: "node",
    external: ["vscode"],
    write: false,
  });
  await editor.inHost((vscode, source) => {
    const module = {};
    const load = (id) => (id === "vscode" ? vscode : process.getBuiltinModule(id));
    new Function("module", "require", source)(module, load);
    module.exports.watchBuffers();
    globalThis.bufferFile = module.exports.bufferFile;
  }, outputFiles[0].text);
});

/** Appends words, as a run does, and keeps a copy of the text from the reported edits alone. */
const stream = (file: string, count: number) =>
  editor.inHost(
    async (vscode, path, count) => {
      const document = await vscode.workspace.openTextDocument(path);
      const chat = globalThis.bufferFile(document);
      let own = "";
      let mirror = chat.open(({ from, to, insert }, isOwn) => {
        mirror = mirror.slice(0, from) + insert + mirror.slice(to);
        if (isOwn) own += insert;
      });
      const saves = [];
      for (let word = 0; word < count; ) {
        const insert = `w${word}${word % 7 === 6 ? "  \n" : " "}`;
        if ((await chat.apply({ from: mirror.length, to: mirror.length, insert })) === "stale") continue;
        if (++word % 20 === 0) saves.push(chat.save());
      }
      await Promise.all([...saves, chat.save()]);
      globalThis.mirror = () => mirror;
      return own;
    },
    editor.path(file),
    count,
  );

const words = (count: number) =>
  Array.from({ length: count }, (_, word) => `w${word}${word % 7 === 6 ? "  \n" : " "}`).join("");

test.each(["\n", "\r\n"])(
  "reports every edit in order while a person types with two carets (%j)",
  async (eol) => {
    const file = `typing${eol.length}.md`;
    editor.write({ [file]: `one${eol}two${eol}${eol}` });
    await editor.open(file);
    await editor.inHost(async (vscode) => {
      const carets = [0, 1].map((line) => new vscode.Selection(line, 3, line, 3));
      vscode.window.activeTextEditor.selections = carets;
      await vscode.commands.executeCommand("noop");
    });
    const typed = "the quick brown fox 你好🙂 jumps over the lazy dog";
    const [own] = await Promise.all([stream(file, 120), editor.page.keyboard.type(typed, { delay: 15 })]);

    const expected = `one${typed}\ntwo${typed}\n\n${words(120)}`.replaceAll("\n", eol);
    await eventually(editor.text).toBe(expected);
    expect(await editor.inHost(() => globalThis.mirror())).toBe(expected);
    expect(own).toBe(words(120).replaceAll("\n", eol));
  },
);

test("keeps save participants out of a document that is not in view", async () => {
  await editor.set({
    "editor.formatOnSave": true,
    "files.trimTrailingWhitespace": true,
    "files.insertFinalNewline": true,
  });
  await editor.inHost((vscode) => {
    const shout = (document) => {
      globalThis.formatted = true;
      return [vscode.TextEdit.replace(document.lineAt(0).range, "REWRITTEN")];
    };
    globalThis.registered.push(
      vscode.languages.registerDocumentFormattingEditProvider("markdown", {
        provideDocumentFormattingEdits: shout,
      }),
    );
  });
  editor.write({ "hidden.md": "first  \n", "other.txt": "" });
  await editor.open("hidden.md");
  await editor.open("other.txt");
  await stream("hidden.md", 100);

  expect(await editor.inHost(() => globalThis.formatted)).toBe(true);
  expect(editor.read("hidden.md")).toBe(`first  \n${words(100)}`);
  expect(await editor.inHost(() => globalThis.mirror())).toBe(`first  \n${words(100)}`);
});
