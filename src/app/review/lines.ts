import { diffArrays } from "diff";

/** The smallest diff of a rewrite takes quadratic time, and is no easier to read than all out, all in. */
const MOST_EDITS = 2000;

/** With their line ends, a character for each byte, so that any encoding comes back exactly. */
export type Lines = readonly string[];

/** Replaces the old lines `from` to `to`, counted from 0, with `insert`, which lands at `at`. */
export interface Hunk {
  readonly from: number;
  readonly to: number;
  readonly at: number;
  readonly insert: Lines;
}

/** Undefined for a binary file. */
export function linesOf(bytes: Buffer): Lines | undefined {
  return bytes.includes(0) ? undefined : (bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []);
}

export function bytesOf(lines: Lines): Buffer {
  return Buffer.from(lines.join(""), "latin1");
}

export function hunksBetween(old: Lines, fresh: Lines): Hunk[] {
  const hasBoth = old.length > 0 && fresh.length > 0;
  const parts = hasBoth ? diffArrays([...old], [...fresh], { maxEditLength: MOST_EDITS }) : undefined;
  if (!parts) return old.length + fresh.length > 0 ? [{ from: 0, to: old.length, at: 0, insert: fresh }] : [];
  const hunks: Hunk[] = [];
  let [from, at] = [0, 0];
  for (const { added, removed, count } of parts) {
    const [to, end] = [added ? from : from + count, removed ? at : at + count];
    if (added || removed) {
      const start = (hunks.at(-1)?.to === from && hunks.pop()) || { from, at };
      hunks.push({ from: start.from, to, at: start.at, insert: fresh.slice(start.at, end) });
    }
    [from, at] = [to, end];
  }
  return hunks;
}

/** The hunks are in order, and do not overlap. */
export function applyHunks(old: Lines, hunks: readonly Hunk[]): Lines {
  const pieces = hunks.flatMap(({ from, insert }, index) => [
    old.slice(hunks[index - 1]?.to ?? 0, from),
    insert,
  ]);
  return [...pieces, old.slice(hunks.at(-1)?.to ?? 0)].flat();
}

/** Both sides' changes to `base`. Undefined where they touch, since then neither can be had alone. */
export function merge(base: Lines, one: Lines, other: Lines): Lines | undefined {
  const hunks: Hunk[] = [];
  const all = [...hunksBetween(base, one), ...hunksBetween(base, other)];
  for (const hunk of all.sort((a, b) => a.from - b.from)) {
    const last = hunks.at(-1);
    if (!last || hunk.from > last.to) hunks.push(hunk);
    else if (last.from !== hunk.from || last.to !== hunk.to || last.insert.join("") !== hunk.insert.join(""))
      return undefined;
  }
  return applyHunks(base, hunks);
}
