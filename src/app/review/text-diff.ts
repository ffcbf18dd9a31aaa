import { getObject, unlessGone } from "../../storage/checkpoints/objects.ts";
import { type Change, isFileChange, type Version } from "../../storage/checkpoints/versions.ts";
import { type Hunk, hunksBetween, type Lines, linesOf } from "./lines.ts";

interface TextDiff {
  readonly old: Lines;
  readonly hunks: Hunk[];
}

interface LineCounts {
  readonly added: number;
  readonly removed: number;
}

/** Undefined for a binary file, and for one whose copy is gone. */
export function linesIn(version: Version): Lines | undefined {
  return "hash" in version ? unlessGone(() => linesOf(getObject(version.hash))) : [];
}

export function textDiff({ before, after }: Change): TextDiff | undefined {
  const [old, fresh] = [before, after].map(linesIn);
  return old && fresh && { old, hunks: hunksBetween(old, fresh) };
}

export function lineCounts(change: Change): LineCounts | undefined {
  const diff = textDiff(change);
  return diff && countLines(diff.hunks);
}

export function totals(changes: readonly Change[]): LineCounts & { readonly files: number } {
  const files = changes.filter(isFileChange);
  return { files: files.length, ...countLines(files.flatMap((change) => textDiff(change)?.hunks ?? [])) };
}

function countLines(hunks: readonly Hunk[]): LineCounts {
  return {
    added: hunks.reduce((sum, { insert }) => sum + insert.length, 0),
    removed: hunks.reduce((sum, { from, to }) => sum + to - from, 0),
  };
}
