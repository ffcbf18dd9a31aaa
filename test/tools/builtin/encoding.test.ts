import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { memoryEditor, project } from "./harness.ts";

const encoded = (text: string, encoding: string) => Buffer.from(iconv.encode(text, encoding));

test.each([
  ["gbk", "// 计数器\n// 初始化变量\nint n=1;\n"],
  ["big5", "// 這是一個測試程式\nint n=1;\n"],
  ["shift_jis", "// これはテストです\r\nint n=1;\r\n"],
  ["cp1251", "// Привет, это проверка\nint n=1;\n"],
  ["utf-16le", "\ufeff// 你好\nint n=1;\n"],
  ["utf-16be", "\ufeff// 你好\nint n=1;\n"],
  ["utf-16le", "// no byte order mark\nint n=1;\n"],
])("an edit keeps the encoding %s", async (encoding, text) => {
  const p = project({ f: encoded(text, encoding) });
  expect(await p.call("read_file", { path: "f" })).toBe(text.replace(/\ufeff|\r/g, ""));
  await p.edit("f", "n=1", "n=2");
  expect(p.bytes("f")).toEqual(encoded(text.replace("n=1", "n=2"), encoding));
});

const gbk = { ".vscode/settings.json": '// legacy\n{ "files.encoding": "gbk", }' };

test("files.encoding decides for ambiguous, plain ASCII and new files, but not for UTF-8", async () => {
  const p = project({ ...gbk, short: encoded("中", "gbk"), ascii: "x", utf8: "你好 x" });
  expect(await p.call("read_file", { path: "short" })).toBe("中");
  await p.edit("ascii", "x", "中");
  await p.edit("utf8", "x", "中");
  await p.call("write_file", { path: "new", content: "中" });
  expect([p.bytes("ascii"), p.bytes("new")]).toEqual([encoded("中", "gbk"), encoded("中", "gbk")]);
  expect(p.text("utf8")).toBe("你好 中");
});

test("the editor's setting is honoured", async () => {
  const editor = { ...memoryEditor().port, encodingOf: () => "cp866" };
  const p = project({ ...gbk, f: encoded("да", "cp866") }, () => ({ editor }));
  expect(await p.call("read_file", { path: "f" })).toBe("да");
});

test("a character that the encoding lacks is named, and nothing is written", async () => {
  const p = project({ ...gbk, f: "x" });
  expect(await p.refusal("edit_file", { path: "f", old_text: "x", new_text: "中🙂" })).toContain('"🙂"');
  expect(p.text("f")).toBe("x");
});

test.each([
  ["broken UTF-8", Buffer.from([0xef, 0xbb, 0xbf, 0x78, 0xff])],
  ["broken GBK", Buffer.from([0x78, 0x0a, 0xd6])],
  ["binary", Buffer.from([0x78, 0, 0, 1, 2, 0xff, 0])],
])("a %s file is never rewritten", async (_, bytes) => {
  const p = project({ ...gbk, f: bytes });
  await p.refusal("edit_file", { path: "f", old_text: "x", new_text: "y" });
  await p.refusal("write_file", { path: "f", content: "y" });
  expect(p.bytes("f")).toEqual(bytes);
});
