import type { Pending } from "../../storage/checkpoints/ledger.ts";
import { getObject, putObject, unlessGone } from "../../storage/checkpoints/objects.ts";
import {
  type Change,
  isSame,
  type SkipReason,
  type Version,
  versionAt,
} from "../../storage/checkpoints/versions.ts";
import type { Host } from "../host.ts";
import { bytesOf, linesOf, merge } from "./lines.ts";

/** A file that cannot be put back. `unsaved`: it is open with unsaved changes. */
export interface Obstacle {
  readonly path: string;
  readonly why: SkipReason | "unsaved" | "gone";
}

/** What it takes to undo some changes. Each `before` is what the file holds now. */
export interface FilePlan {
  /** `merged`: the user has edited the file too, and those edits stay. */
  readonly steps: readonly (Change & { readonly merged?: boolean })[];
  /** These would discard an edit of the user's. */
  readonly conflicts: readonly Change[];
  readonly obstacles: readonly Obstacle[];
}

/** `history` is oldest first. Whatever lies between two changes, or after the last, is the user's. */
export function planFiles(history: readonly Pending[], { editor }: Pick<Host, "editor">): FilePlan {
  const byPath = new Map<string, [Pending, ...Pending[]]>();
  for (const change of history) {
    const earlier = byPath.get(change.path);
    if (earlier) earlier.push(change);
    else byPath.set(change.path, [change]);
  }
  const steps: FilePlan["steps"][number][] = [];
  const conflicts: Change[] = [];
  const obstacles: Obstacle[] = [];
  for (const [path, changes] of [...byPath].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const first = changes[0].before;
    const current = versionAt(path);
    if (isSame(current, first)) continue;
    const versions = [...changes.flatMap(({ before, after }) => [before, after]), current];
    const why =
      versions.find((version) => version.kind === "skipped")?.why ??
      (editor?.unsavedText(path) === undefined ? undefined : "unsaved") ??
      ("hash" in first && !unlessGone(() => getObject(first.hash)) ? "gone" : undefined);
    if (why) {
      obstacles.push({ path, why });
      continue;
    }
    const after = changes.reduceRight<Version | undefined>(
      (now, change) => (change.mixed ? undefined : now && without(change, now)),
      current,
    );
    if (!after) conflicts.push({ path, before: current, after: first });
    else if (!isSame(after, current))
      steps.push({ path, before: current, after, merged: !isSame(after, first) });
  }
  return { steps, conflicts, obstacles };
}

/** `current` less this change, with what was done to it since. Undefined if the two cannot be told apart. */
export function without({ before, after }: Change, current: Version): Version | undefined {
  if (isSame(current, after) || isSame(current, before)) return before;
  if (before.kind !== "file" || after.kind !== "file" || current.kind !== "file") return undefined;
  const mode = current.mode === after.mode ? before.mode : current.mode;
  if (current.hash === after.hash) return { ...before, mode };
  if (before.hash === after.hash) return { ...current, mode };
  const [base, one, other] = [after, before, current].map(({ hash }) =>
    unlessGone(() => linesOf(getObject(hash))),
  );
  const merged = base && one && other && merge(base, one, other);
  return merged && { kind: "file", hash: putObject(bytesOf(merged)), mode };
}
