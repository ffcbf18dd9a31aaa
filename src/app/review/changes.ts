import type { RunChange } from "../../storage/checkpoints/ledger.ts";
import { putObject } from "../../storage/checkpoints/objects.ts";
import { type Change, isSame, type Version } from "../../storage/checkpoints/versions.ts";
import { bytesOf, merge } from "./lines.ts";
import { linesIn } from "./text-diff.ts";

/** The changes of one path, oldest first. */
export type History = [RunChange, ...RunChange[]];

export function byPath(changes: readonly RunChange[]): Map<string, History> {
  const histories = new Map<string, History>();
  for (const change of changes) {
    const earlier = histories.get(change.path);
    if (earlier) earlier.push(change);
    else histories.set(change.path, [change]);
  }
  return histories;
}

/** Joins the changes of a path between which nothing else happened to it. */
export function joinConsecutive(changes: readonly RunChange[]): RunChange[] {
  return [...byPath(changes).values()].flatMap((history) => {
    const kept: RunChange[] = [];
    for (const change of history) {
      const last = kept.at(-1);
      const follows = last && last.unsaved === change.unsaved && isSame(last.after, change.before);
      if (follows) kept[kept.length - 1] = joinTwo(last, change);
      else kept.push(change);
    }
    return kept.filter(({ before, after }) => !isSame(before, after));
  });
}

function joinTwo(earlier: RunChange, later: RunChange): RunChange {
  return {
    ...later,
    before: earlier.before,
    mixed: earlier.mixed || later.mixed,
    during: earlier.during === "background" ? earlier.during : (later.during ?? earlier.during),
    movedIn: later.movedIn ?? earlier.movedIn,
  };
}

/** Adds later changes to those that wait for review, one entry for each path. */
export function addToPending(pending: readonly RunChange[], changes: readonly RunChange[]): RunChange[] {
  const entries = new Map(pending.map((entry) => [entry.path, entry]));
  for (const change of changes) {
    const known = entries.get(change.path);
    const { during, ...joined } = known ? joinTwo(rebase(known, change.before), change) : change;
    // A server may run for as long as the person works beside it.
    entries.set(change.path, { ...joined, mixed: joined.mixed || during === "background" });
  }
  return [...entries.values()].filter(isReviewable);
}

/** The same change for a file that now holds `current`. The user's own edits go on both sides, where they can. */
export function rebase(change: RunChange, current: Version): RunChange {
  const before = revert(change, current);
  return before ? { ...change, before, after: current } : { ...change, after: current, mixed: true };
}

/** `current` less this change, with what was done to it since. Undefined if the two cannot be told apart. */
export function revert({ before, after }: Change, current: Version): Version | undefined {
  if (isSame(current, after) || isSame(current, before)) return before;
  if (before.kind !== "file" || after.kind !== "file" || current.kind !== "file") return undefined;
  const mode = current.mode === after.mode ? before.mode : current.mode;
  if (current.hash === after.hash) return { ...before, mode };
  if (before.hash === after.hash) return { ...before, hash: current.hash, mode };
  const [base, one, other] = [after, before, current].map(linesIn);
  const merged = base && one && other && merge(base, one, other);
  return merged && { ...before, hash: putObject(bytesOf(merged)), mode };
}

export function isReviewable({ before, after }: Change): boolean {
  return before.kind !== "skipped" && after.kind !== "skipped" && !isSame(before, after);
}

export function pathsOf(changes: readonly { readonly path: string }[]): Set<string> {
  return new Set(changes.map(({ path }) => path));
}
