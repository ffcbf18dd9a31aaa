import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { excerpt } from "../../../src/tools/builtin/excerpt.ts";
import { RESULT_LIMIT_BYTES } from "../../../src/tools/tool.ts";
import { project } from "./harness.ts";

test("a range says where to go on, and where the file ends", async () => {
  const p = project({ f: "a\nb\nc\nd\n", empty: "" });
  expect(await p.call("read_file", { path: "f", offset: 2, limit: 2 })).toBe(
    "b\nc\n\n[Showing lines 2-3 of 4. For more, use offset=4.]",
  );
  expect(await p.call("read_file", { path: "f", offset: 4, limit: 9 })).toBe("d\n");
  expect(await p.call("read_file", { path: "f", offset: 9 })).toContain("ends on line 4");
  expect(await p.call("read_file", { path: "empty" })).toContain("empty");
});

test.each([
  ["many lines", "line 你好\n".repeat(20_000)],
  ["one long line", `short\n${"a🙂你".repeat(30_000)}\nlast`],
  ["one long ASCII line", "a".repeat(120_000)],
])("following the notes yields all of a file with %s, in bounded parts", async (_, content) => {
  const p = project({ f: content });
  let whole = "";
  for (let range: object | undefined = {}; range; ) {
    const part = await p.call("read_file", { path: "f", ...range });
    expect(Buffer.byteLength(part)).toBeLessThanOrEqual(RESULT_LIMIT_BYTES);
    const note = /\n\[[^\n]*offset=(\d+)(?: column=(\d+))?\.\]$/.exec(part);
    whole += part.slice(0, note?.index);
    range = note ? { offset: Number(note[1]), column: Number(note[2] ?? 1) } : undefined;
  }
  expect(whole).toBe(content);
});

test("an excerpt does not depend on how its text was split", async () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r") }));
  const count = fc.integer({ min: 1, max: 6 });
  const range = fc.record({ offset: count, limit: count, column: count });
  const property = fc.asyncProperty(pieces, range, async (pieces, range) => {
    expect(await excerpt(pieces, range)).toEqual(await excerpt([pieces.join("")], range));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a range comes from a file too large for any string", async () => {
  const line = `${"好".repeat(40)}\r\n`;
  const p = project({ f: `${line.repeat(20_000)}wanted\r\nnext\r\n` });
  fs.truncateSync(join(p.root, "f"), 3e9);
  expect(await p.call("read_file", { path: "f", offset: 20_000, limit: 2 })).toBe(
    `${"好".repeat(40)}\nwanted\n\n[Showing lines 20000-20001. For more, use offset=20002.]`,
  );
  expect(await p.refusal("edit_file", { path: "f", old_text: "wanted", new_text: "" })).toContain("too many");
});

test.each([5e6, 12e6])("a binary file of %i bytes gives a short notice", async (size) => {
  const p = project({ f: Buffer.alloc(size, Buffer.from([0, 0x1b, 0x5b, 0x32, 0x4a, 0xff, 7])) });
  expect(await p.refusal("read_file", { path: "f" })).toBe(
    `f is a binary file of ${size} bytes. It cannot be read or changed as text.`,
  );
});

test("control characters in a text file are shown as symbols", async () => {
  const p = project({ log: `${"plain text\n".repeat(9)}\x1b[31mred\x07\x9b\n` });
  expect(await p.call("read_file", { path: "log", offset: 10 })).toMatch(/^␛\[31mred␇\ufffd\n\n\[Control/);
  expect(await p.call("search_files", { query: "red" })).toBe("log:10:␛[31mred␇\ufffd");
});

test("an image is known by its content, and one too large to send is refused", async () => {
  const jpeg = Buffer.from([0xff, 0xd8, 0xff, 0xe0, 0, 16]);
  const p = project({ "a.png": jpeg, "big.jpg": Buffer.concat([jpeg], 4e6) });
  expect((await p.run("read_file", { path: "a.png" })).content).toEqual([
    { type: "image", mediaType: "image/jpeg", base64: jpeg.toString("base64") },
  ]);
  expect(await p.refusal("read_file", { path: "big.jpg" })).toContain("smaller copy");
});

test("a missing file and a folder each point to list_files", async () => {
  const p = project({ "src/a": "" });
  expect(await p.refusal("read_file", { path: "b" })).toMatch(/does not exist.*list_files/);
  expect(await p.refusal("read_file", { path: "src" })).toMatch(/is a folder.*list_files/);
});

test.skipIf(process.platform === "win32")("no tool waits on a named pipe", async () => {
  const p = project({ ".vscode/other": "", f: "x" });
  execFileSync("mkfifo", [join(p.root, "pipe"), join(p.root, ".vscode/settings.json")]);
  expect(await p.refusal("read_file", { path: "pipe" })).toContain("pipe, socket or device");
  await p.refusal("write_file", { path: "pipe", content: "x" });
  await p.refusal("search_files", { path: "pipe", query: "x" });
  expect(await p.call("search_files", { query: "x" })).toBe("f:1:x");
});

test("a macOS screenshot is found under the name that a model retypes", async () => {
  const p = project({ "Shot at 1.02\u202fPM.txt": "narrow" });
  expect(await p.call("read_file", { path: "Shot at 1.02 PM.txt" })).toBe("narrow");
});
