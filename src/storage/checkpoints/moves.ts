import { foldersAbove } from "../../common/paths.ts";
import { statsAt } from "../stats.ts";
import { onDisk } from "./raw-names.ts";
import { type Change, identityOf, idOf } from "./versions.ts";

/** What was skipped under its old name is the only copy, and must not pass for something that a call made. */
export function keepMovedSkipped(changes: readonly Change[]): Change[] {
  const moved = skippedMoves(changes);
  return changes
    .filter(({ path }) => moved.size === 0 || !foldersAbove(path).some((folder) => moved.has(folder)))
    .map((change) => ({ ...change, after: moved.get(change.path)?.before ?? change.after }));
}

/** The changes whose `before` was skipped and now lies at another of these paths, by that path. */
export function skippedMoves<T extends Change>(changes: readonly T[]): Map<string, T> {
  const lost = new Map(changes.filter(({ before }) => idOf(before)).map((it) => [idOf(it.before), it]));
  const moves = new Map<string, T>();
  for (const { path } of lost.size > 0 ? changes : []) {
    const origin = lost.get(identityOf(statsAt(onDisk(path))));
    if (origin && origin.path !== path) moves.set(path, origin);
  }
  return moves;
}
