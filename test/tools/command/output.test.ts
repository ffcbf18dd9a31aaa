import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createCleaner } from "../../../src/tools/command/clean.ts";
import { createOutput } from "../../../src/tools/command/output.ts";
import { RESULT_LIMIT_BYTES } from "../../../src/tools/tool.ts";
import { scratchFolder } from "../../support/scratch.ts";

function cleaned(chunks) {
  const cleaner = createCleaner();
  return chunks.map((chunk) => cleaner.write(chunk)).join("") + cleaner.end();
}

const PIECES = [
  ["\x1b[1;31mred\x1b[0m", "red"],
  ["\x1b[38;2;255;0;0mrgb", "rgb"],
  ["\x1b[2K\x1b[?25l", ""],
  ["\x1b(Bplain", "plain"],
  ["\x1b]0;a 标题\x07", ""],
  ["\x1b]8;;https://example.com/a%20b\x1b\\link\x1b]8;;\x1b\\", "link"],
  ["line\r\n", "line\n"],
  ["10%\r99%", "10%\n99%"],
  ["a\0b", "a\ufffdb"],
  ["\t你好🙂", "\t你好🙂"],
];

test("terminal output becomes the same plain text wherever it is cut", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES)), fc.integer({ min: 1, max: 40 }), (pieces, size) => {
      const chunks =
        pieces
          .map(([raw]) => raw)
          .join("")
          .match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
      expect(cleaned(chunks)).toBe(pieces.map(([, plain]) => plain).join(""));
    }),
    { seed: 1 },
  );
});

test("no control character but tab and newline is left", () => {
  const unit = fc.constantFrom(..."\x1b\x9b\x07\0\r\n\x7f[];0m\\a");
  fc.assert(
    fc.property(fc.array(fc.string({ unit })), (chunks) => {
      expect(cleaned(chunks).replace(/[\t\n]/g, "")).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

test("a result is bounded in bytes, and is the output's own start and end", () => {
  const folder = scratchFolder();
  const chunk = fc
    .tuple(fc.constantFrom("a", "你", "🙂", "line\n"), fc.integer({ min: 1, max: 30_000 }))
    .map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(chunk, { maxLength: 6 }), (chunks) => {
      const output = createOutput(folder);
      for (const text of chunks) output.add(text);
      const [result, whole] = [output.close(), chunks.join("")];
      const [start, end = ""] = result.split(/\n\[[\d,]+ bytes cut.*\]\n/);
      expect(Buffer.byteLength(result)).toBeLessThan(RESULT_LIMIT_BYTES);
      expect(end === "" ? whole === start : whole.startsWith(start) && whole.endsWith(end)).toBe(true);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a log that cannot be written costs only the log", () => {
  const output = createOutput(join(scratchFolder(), "gone"));
  output.add(`${"line\n".repeat(20_000)}END`);
  expect(output.close()).toMatch(/bytes cut. To see the rest, filter.*END$/s);
});
