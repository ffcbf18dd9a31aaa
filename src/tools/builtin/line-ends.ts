import { diffArrays } from "diff";
import { withLf } from "../../common/line-ends.ts";

const LINE_END = /\r\n|\r|\n/g;

/** Turns rising offsets in `withLf(text)` into offsets in `text`. */
export function offsetsIn(text: string): (offset: number) => number {
  let dropped = 0;
  let next = text.indexOf("\r\n");
  return (offset) => {
    while (next !== -1 && next < offset + dropped) {
      dropped++;
      next = text.indexOf("\r\n", next + 2);
    }
    return offset + dropped;
  };
}

/** Gives the LF text `after` the line ends of `before`: where those are mixed, each line keeps its own. */
export function withEndsOf(before: string, after: string, otherwise = "\n"): string {
  const ends = before.match(LINE_END) ?? [];
  if (new Set(ends).size <= 1) return after.replaceAll("\n", ends[0] ?? otherwise);
  const lines = after.split("\n");
  const changes = diffArrays(withLf(before).split("\n"), lines, { maxEditLength: 2000 }) ?? [
    { count: lines.length, added: false, removed: false },
  ];
  const origins: number[] = [];
  let old = 0;
  let replaced = 0;
  for (const { count, added, removed } of changes) {
    for (let line = 0; line < count && !removed; line++)
      origins.push(added ? Math.min(old - replaced + line, old - 1) : old + line);
    if (!added) old += count;
    replaced = removed ? count : 0;
  }
  let line = 0;
  return after.replace(/\n/g, () => ends[Math.max(origins[line++] ?? 0, 0)] ?? ends.at(-1) ?? otherwise);
}

/** For rising offsets, the end of the line that each is on, or else the last one in the text. */
export function lineEndsAfter(text: string): (offset: number) => string {
  const pattern = new RegExp(LINE_END);
  let end = "\n";
  let found: RegExpExecArray | null | undefined;
  return (offset) => {
    while (found !== null && (found === undefined || found.index < offset)) {
      found = pattern.exec(text);
      end = found?.[0] ?? end;
    }
    return end;
  };
}
