import fs from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { replaceIn } from "../../../src/tools/builtin/replace.ts";
import { writeFiles } from "../../support/scratch.ts";
import { callsOn, context, memoryEditor, project } from "./harness.ts";

describe("an edit keeps what it was not asked to change", () => {
  test.each([
    ["CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nB", "a\r\nB\r\nc\r\n"],
    ["CRLF on added lines", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
    ["CRLF when a match begins with it", "a\r\nb\r\nc", "\nb", "", "a\r\nc"],
    ["LF when the model sends CRLF", "a\nb\n", "a\r\nb", "a\r\nB", "a\nB\n"],
    ["CR", "a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r"],
    ["mixed ends", "a\r\nb\nc\r\nd\n", "a\nb\nc\n", "a\nB\nc\n", "a\r\nB\nc\r\nd\n"],
    ["mixed ends around a new line", "a\r\nb\nc\r\n", "a\nb\nc\n", "a\nx\nb\nc\n", "a\r\nx\r\nb\nc\r\n"],
    ["one byte order mark", "\ufeffx=1\n", "x=1", "x=2", "\ufeffx=2\n"],
    ["no final newline", "one\ntwo", "one", "ONE", "ONE\ntwo"],
    ["tabs", "if ok {\n\trun()\n}\n", "run()", "go()", "if ok {\n\tgo()\n}\n"],
  ])("%s", async (_, before, oldText, newText, after) => {
    const p = project({ f: before });
    await p.edit("f", oldText, newText);
    expect(p.text("f")).toBe(after);
  });

  test("a replacement changes only its match, whatever the line ends", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r\n", "🙂", "$&") });
    const lf = (value: string) => value.replaceAll("\r\n", "\n");
    const property = fc.property(text, text, text, text, (head, middle, tail, insert) => {
      const old_text = lf(`<${middle}>`);
      const before = `${head}<${middle}>${tail}`;
      const after = replaceIn(before, { old_text, new_text: insert }).text;
      expect(lf(after)).toBe(lf(head + insert + tail));
      expect(after.startsWith(head) && after.endsWith(tail)).toBe(true);
      expect(replaceIn(before, { old_text, new_text: old_text }).text).toBe(before);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test("symbolic links, hard links and mode bits", async () => {
    const p = project({ "real.txt": "one long line\n" });
    fs.chmodSync(join(p.root, "real.txt"), 0o751);
    fs.symlinkSync("real.txt", join(p.root, "link.txt"));
    fs.linkSync(join(p.root, "real.txt"), join(p.root, "hard.txt"));
    await p.edit("link.txt", "one", "two");
    expect(p.text("real.txt")).toBe("two long line\n");
    await p.call("write_file", { path: "link.txt", content: "three\n" });
    expect(fs.readlinkSync(join(p.root, "link.txt"))).toBe("real.txt");
    expect([p.text("real.txt"), p.text("hard.txt")]).toEqual(["three\n", "three\n"]);
    expect(fs.statSync(join(p.root, "real.txt")).mode & 0o777).toBe(0o751);
  });
});

describe("matching", () => {
  test("replacement patterns are plain text", async () => {
    const p = project({ once: "X\n", all: "X X\n" });
    const text = "$& $$ $1 $'";
    await p.edit("once", "X", text);
    expect(await p.edit("all", "X", text, { replace_all: true })).toContain("2 replacements");
    expect([p.text("once"), p.text("all")]).toEqual([`${text}\n`, `${text} ${text}\n`]);
  });

  test.each([
    ["    run()", "    go()"],
    ["if ok {\n    run()\n}", "if ok {\n    go()\n}"],
    ["run()", "run()\n    go()"],
  ])("spaces for a tab are refused with a note: %j", async (old_text, new_text) => {
    const p = project({ f: "if ok {\n\trun()\n}\n" });
    expect(await p.refusal("edit_file", { path: "f", old_text, new_text })).toContain("indents with tabs");
    expect(p.text("f")).toBe("if ok {\n\trun()\n}\n");
  });

  test("indentation can be mixed on purpose", async () => {
    const p = project({ f: "\ts := ``\n" });
    await p.edit("f", "``", "`\n  a: 1`", { allow_mixed_indent: true });
    expect(p.text("f")).toBe("\ts := `\n  a: 1`\n");
  });

  test("a miss quotes the nearest lines", async () => {
    const p = project({
      f: "function sub(a, b) {\n  return a - b;\n}\nfunction add(a, b) {\n  return a + b;\n}\n",
    });
    const old_text = "function add(x, b) {\n  return x + b;";
    expect(await p.refusal("edit_file", { path: "f", old_text, new_text: "" })).toContain(
      "lines 4-5:\nfunction add(a, b) {\n  return a + b;",
    );
  });

  test.each([
    ["f", "     2\t    x = 1\n     3\t    y = 2", "start with line numbers"],
    ["f", "2:    x = 1", "start with line numbers"],
    ["f", "x = 1\\n    y = 2", "a literal \\n"],
    ["f", 'red = "␛[31m"', "control character \\u001b"],
    ["f", "x = 3", "The nearest text"],
    ["new", "", "To create it, use write_file"],
  ])("a miss in %s of %j names its cause", async (path, old_text, cause) => {
    const p = project({ f: 'def f():\n    x = 1\n    y = 2\n    red = "\x1b[31m"\n' });
    const refusal = await p.refusal("edit_file", { path, old_text, new_text: "z" });
    expect(refusal).toContain(cause);
    expect(refusal).not.toContain("indents");
  });

  test("several matches, overlapping ones too, are refused with their lines", async () => {
    const p = project({ f: "x\ny\nx\naaa" });
    expect(await p.refusal("edit_file", { path: "f", old_text: "x", new_text: "" })).toContain("lines 1, 3");
    expect(await p.refusal("edit_file", { path: "f", old_text: "aa", new_text: "" })).toContain("2 places");
  });

  test("a file of one repeated character causes no blow-up", async () => {
    const p = project({ f: "a".repeat(5e6) });
    const refusal = (more) => p.refusal("edit_file", { path: "f", ...more });
    expect(await refusal({ old_text: "a".repeat(1e6), new_text: "b" })).toContain("100 or more places");
    expect(await refusal({ old_text: "aaaa", new_text: "b".repeat(1000), replace_all: true })).toContain(
      "over 10000000 bytes",
    );
  });

  test("several edits apply in order, all or none", async () => {
    const p = project({ f: "a b b\n" });
    const input = { path: "f", old_text: "a", new_text: "b" };
    const miss = [{ old_text: "z", new_text: "" }];
    expect(await p.refusal("edit_file", { ...input, more_edits: miss })).toContain("edit 2 of 2");
    expect(p.text("f")).toBe("a b b\n");
    await p.call("edit_file", {
      ...input,
      more_edits: [{ old_text: "b", new_text: "c", replace_all: true }],
    });
    expect(p.text("f")).toBe("c c c\n");
  });
});

describe("write_file", () => {
  test("creates a file byte for byte, with its folders", async () => {
    const p = project();
    const content = "# Use\r\n\n```sh\nnpm test\n```\n# %% user\n你好🙂 ";
    const { changedFiles } = await p.run("write_file", { path: "docs/new/README.md", content });
    expect(p.text("docs/new/README.md")).toBe(content);
    expect(changedFiles).toEqual([join(p.root, "docs/new/README.md")]);
  });

  test("keeps the byte order mark and line ends of the file that it replaces", async () => {
    const p = project({ crlf: "\ufeffa\r\n", mixed: "a\r\nb\nc\r\n" });
    await p.call("write_file", { path: "crlf", content: "\ufeffx\ny\n" });
    await p.call("write_file", { path: "mixed", content: "b\nc\nd\n" });
    expect([p.text("crlf"), p.text("mixed")]).toEqual(["\ufeffx\r\ny\r\n", "b\nc\r\nd\r\n"]);
  });

  test("makes no file in place of a folder", async () => {
    expect(await project().refusal("write_file", { path: "src/", content: "" })).toContain("names a folder");
  });

  test("keeps a copy of a file that the model never read", async () => {
    const p = project({ f: "precious" });
    const copy = (await p.call("write_file", { path: "f", content: "new" })).split("kept at ")[1] ?? "";
    expect(fs.readFileSync(copy, "utf8")).toBe("precious");
    expect(await p.call("write_file", { path: "f", content: "newer" })).toBe("Overwrote f: 1 → 1 line.");
  });

  test("what the file system refuses reaches the model", async () => {
    const p = project({ f: "" });
    expect(await p.refusal("write_file", { path: "f/below", content: "" })).toMatch(/ENOTDIR|EEXIST/);
  });
});

describe("a file that was read in part", () => {
  const write = { path: "f", content: "new\n" };

  test.each([
    ["a limit", "a\nb\nc\nd\n", { limit: 3 }, 4],
    ["an offset", "a\nb\n", { offset: 2 }, 1],
    ["an offset past its end", "a\n", { offset: 9 }, 1],
    ["the size limit", "123456789\n".repeat(6000), {}, 4901],
    ["one long line", "a".repeat(60_000), {}, "1 column=49001"],
  ])("because of %s is not overwritten, in a later process either", async (_, f, range, next) => {
    const p = project({ f });
    await p.call("read_file", { path: "f", ...range });
    expect(await callsOn(p.workspace).refusal("write_file", write)).toContain(`read on from offset=${next}.`);
    expect(p.text("f")).toBe(f);
  });

  test("counts as read once its parts are, in any order and around an edit or a rename", async () => {
    const p = project({ old: "a\r\nb\r\nc\r\nd\r\ne\r\n" });
    await p.call("read_file", { path: "old", offset: 3, limit: 1 });
    await p.edit("old", "c", "c1\nc2");
    await p.call("rename_file", { from: "old", to: "f" });
    await p.call("read_file", { path: "f", offset: 5 });
    expect(await p.refusal("write_file", write)).toContain("only part");
    await p.call("read_file", { path: "f", limit: 2 });
    await p.call("read_file", { path: "f", limit: 1 });
    expect(await p.call("write_file", write)).toBe("Overwrote f: 6 → 1 line.");
  });

  test.each([
    { old_text: "a", new_text: "first", more_edits: [{ old_text: "z\n", new_text: "" }] },
    { old_text: "x", new_text: "longer", replace_all: true },
  ])("keeps its unread middle through an edit of both ends: %j", async (edit) => {
    const p = project({ f: "ax\r\nb\r\nc\r\nxz\r\n" });
    await p.call("read_file", { path: "f", limit: 1 });
    await p.call("read_file", { path: "f", offset: 4 });
    await p.call("edit_file", { path: "f", ...edit });
    expect(await p.refusal("write_file", write)).toContain("offset=2.");
    await p.call("read_file", { path: "f", offset: 2, limit: 1 });
    expect(await p.refusal("write_file", write)).toContain("offset=3.");
    await p.call("read_file", { path: "f", offset: 3, limit: 1 });
    expect(await p.call("write_file", write)).toMatch(/^Overwrote/);
  });

  test("does not keep the parts of an earlier version", async () => {
    const p = project({ f: "a\nb\n" });
    await p.call("read_file", { path: "f" });
    writeFiles(p.root, { f: "a\ntheirs\n" });
    await p.call("read_file", { path: "f", limit: 1 });
    expect(await p.refusal("write_file", write)).toContain("offset=2.");
  });
});

describe("a placeholder comment", () => {
  const f = "function f() {\n  work();\n}\n".repeat(20);

  test.each([
    "// ... rest of the file unchanged ...",
    "    # ... existing code ...",
    "/* … other routes … */",
    "{/* ... existing content */}",
    "<!-- Rest of the file remains the same -->",
    "// rest of your code goes here",
    "-- existing code...",
    "// Other methods remain unchanged",
    "// ... (unchanged)",
    "// ... existing fields",
    "# ... rest of the method body",
    "// ... 其余代码保持不变 ...",
  ])("is refused in place of text: %s", async (comment) => {
    const p = project({ f });
    const content = `start();\n${comment}\n`;
    expect(await p.refusal("write_file", { path: "f", content })).toContain(`"${comment.trim()}"`);
    expect(await p.refusal("edit_file", { path: "f", old_text: f, new_text: content })).toContain("lost");
    expect(p.text("f")).toBe(f);
  });

  test.each([
    "// Existing code relies on this order.",
    "// existing users are migrated later...",
    "// ...other threads may hold the lock",
    "# The rest of the file is parsed lazily",
    "// unchanged",
    "# Other tests",
    "# Keep existing content unchanged",
    "// Other files are unchanged.",
    "// The original content stays the same.",
    "const { a, ...rest } = existing;",
    'log("... existing code ...");',
  ])("is not seen in %s", async (line) => {
    expect(await project({ f }).call("write_file", { path: "f", content: line })).toMatch(/^Overwrote/);
  });

  test("is refused in a file that grows, unless the old lines are still there", async () => {
    const old_text = "  save(x);\n  notify(x);\n";
    const guard = '  if (!x) throw new Error("x is required");\n  // ... existing code ...\n';
    const p = project({ f: `save(x);\nnotify(x);\nfunction f(x) {\n${old_text}}\n` });
    expect(await p.refusal("edit_file", { path: "f", old_text, new_text: guard })).toContain("lost");
    expect(await p.edit("f", old_text, `${guard}    save(x);\n    notify(x);\n`)).toMatch(/^Edited/);
  });

  test("may be added where nothing is lost, and may then stay", async () => {
    const p = project({ f: "a\nb\n" });
    const comment = "# ... existing code ...\n";
    await p.call("write_file", { path: "new", content: comment });
    await p.edit("f", "b\n", `${comment}b\n`);
    await p.edit("f", "a\n", "");
    expect([p.text("new"), p.text("f")]).toEqual([comment, `${comment}b\n`]);
  });
});

describe("somebody else's changes", () => {
  test("are not overwritten, in a later process or after an edit either, until they are read", async () => {
    const p = project({ f: "a\n" });
    await p.call("read_file", { path: "f" });
    writeFiles(p.root, { f: "a\ntheirs\n" });
    const later = callsOn(p.workspace);
    const write = { path: "f", content: "mine\n" };
    expect(await later.refusal("write_file", write)).toContain("changed since you read it");
    await later.refusal("edit_file", { path: "f", old_text: "e", new_text: "E", replace_all: true });
    await later.edit("f", "a", "A");
    await later.refusal("write_file", write);
    expect(p.text("f")).toBe("A\ntheirs\n");
    await later.call("read_file", { path: "f" });
    await later.edit("f", "A", "B");
    await later.call("write_file", write);
    expect(p.text("f")).toBe("mine\n");
  });

  test.each([
    ["edit_file", { path: "f", old_text: "a", new_text: "b" }],
    ["write_file", { path: "f", content: "b" }],
    ["write_file", { path: "new", content: "b" }],
  ])("made during an approval stop %s %j", async (name, input) => {
    const p = project({ f: "a" });
    const call = await p.prepare(name, input);
    await call.preview?.();
    writeFiles(p.root, { [input.path]: "a theirs" });
    await expect(call.run(context)).rejects.toThrow("changed while this call was waiting");
    expect(p.text(input.path)).toBe("a theirs");
  });

  test("in an unsaved buffer are read and kept, also through a link", async () => {
    const editor = memoryEditor();
    const p = project({ f: "one\n" }, () => ({ editor: editor.port }));
    fs.symlinkSync("f", join(p.root, "link"));
    editor.buffers.set(join(p.root, "f"), "one\nunsaved\n");
    expect(await p.refusal("write_file", { path: "f", content: "" })).toContain("unsaved changes");
    expect(await p.edit("link", "one", "ONE")).toContain("unsaved editor buffer");
    expect(await p.call("read_file", { path: "f" })).toContain("ONE\nunsaved\n");
    expect(p.text("f")).toBe("one\n");
  });

  test("typed during an approval are kept", async () => {
    const editor = memoryEditor();
    const p = project({ f: "one\n" }, () => ({ editor: editor.port }));
    const call = await p.prepare("edit_file", { path: "f", old_text: "one", new_text: "ONE" });
    await call.preview?.();
    editor.buffers.set(join(p.root, "f"), "one\ntyped\n");
    await expect(call.run(context)).rejects.toThrow("changed while");
    expect(p.text("f")).toBe("one\n");
  });
});

test.each([3, 3000])("the preview of %i changed lines is a patch, and changes nothing", async (length) => {
  const lines = (word: string) => Array.from({ length }, (_, n) => `${word} ${n}\n`).join("");
  const p = project({ f: lines("old") });
  const preview = await (await p.prepare("write_file", { path: "f", content: lines("new") })).preview?.();
  expect(applyPatch(p.text("f"), preview?.text ?? "")).toBe(lines("new"));
});
