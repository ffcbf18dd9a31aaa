import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { withLf } from "../../common/line-ends.ts";
import { printable } from "./result-text.ts";
import type { TextFile } from "./text-file.ts";

export function unifiedDiff(file: TextFile, text: string): string {
  const [before, after] = [printable(withLf(file.text)), printable(withLf(text))];
  const names = [file.source.kind === "absent" ? "/dev/null" : file.shown, file.shown] as const;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: 2000 };
  const patch = createTwoFilesPatch(...names, before, after, undefined, undefined, options);
  if (patch !== undefined) return patch;
  // The smallest diff of a rewrite takes quadratic time, and is no easier to read than all out, all in.
  const [out, into] = [prefixedLines("-", before), prefixedLines("+", after)];
  const hunk = `@@ -${out.length && 1},${out.length} +${into.length && 1},${into.length} @@`;
  return [`--- ${names[0]}`, `+++ ${names[1]}`, hunk, ...out, ...into, ""].join("\n");
}

function prefixedLines(sign: string, text: string): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  return lines.map((line) => sign + line);
}
