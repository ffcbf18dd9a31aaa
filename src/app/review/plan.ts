import { foldersAbove } from "../../common/paths.ts";
import type { RunChange } from "../../storage/checkpoints/ledger.ts";
import { skippedMoves } from "../../storage/checkpoints/moves.ts";
import { getObject, unlessGone } from "../../storage/checkpoints/objects.ts";
import {
  ABSENT,
  type Change,
  idOf,
  isSame,
  type SkipReason,
  type Version,
  versionAt,
} from "../../storage/checkpoints/versions.ts";
import { byPath, type History, revert } from "./changes.ts";
import { type Editing, unsavedVersionAt } from "./editor-files.ts";

/** A file that cannot be put back. `unsaved`: it is open with unsaved changes. `buffer`: the change is in those. */
export interface Obstacle {
  readonly path: string;
  readonly why: SkipReason | "unsaved" | "buffer" | "gone";
}

export interface Step extends Change {
  /** The user has edited the file too, and those edits stay. */
  readonly merged: boolean;
  /** It takes back what happened while a command ran, which another program may have done. */
  readonly unsure: boolean;
}

/** What it takes to undo some changes. Each `before` is what the file holds now. */
export interface FilePlan {
  readonly steps: readonly Step[];
  /** These would discard an edit of the user's. */
  readonly conflicts: readonly Change[];
  readonly obstacles: readonly Obstacle[];
}

type Planned =
  | { readonly kind: "step"; readonly step: Step }
  | { readonly kind: "conflict"; readonly change: Change }
  | { readonly kind: "obstacle"; readonly why: Obstacle["why"] };

/** `history` is oldest first. Whatever lies between two changes, or after the last, is the user's. */
export async function planFiles(history: readonly RunChange[], host: Editing): Promise<FilePlan> {
  const withOrigins = history.flatMap((change) =>
    change.from ? [change, { path: change.from, before: change.after, after: ABSENT }] : change,
  );
  const histories = byPath(withOrigins);
  const steps = movesBack(histories);
  // What a moved folder holds goes along, wherever the folder has been.
  const ids = new Set(steps.map(({ after }) => idOf(after)));
  const moving = new Set(steps.flatMap(({ path, from = path }) => [path, from]));
  for (const { path, after } of history) if (idOf(after) && ids.has(idOf(after))) moving.add(path);
  const conflicts: Change[] = [];
  const obstacles: Obstacle[] = [];
  for (const [path, changes] of [...histories].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (moving.size > 0 && [path, ...foldersAbove(path)].some((place) => moving.has(place))) continue;
    const planned = await planFile(changes, host);
    if (planned?.kind === "step") steps.push(planned.step);
    if (planned?.kind === "conflict") conflicts.push(planned.change);
    if (planned?.kind === "obstacle") obstacles.push({ path, why: planned.why });
  }
  return { steps, conflicts, obstacles };
}

/** Undefined when there is nothing left to take back. */
async function planFile(changes: History, host: Editing): Promise<Planned | undefined> {
  const [{ path, before: first }] = changes;
  const wasUnsaved = changes.every(({ unsaved }) => unsaved);
  const inEditor = wasUnsaved ? await unsavedVersionAt(host, path) : undefined;
  const current = inEditor ?? versionAt(path);
  if (isSame(current, first)) return undefined;
  const versions = [...changes.flatMap(({ before, after }) => [before, after]), current];
  const skipped = versions.find((version) => version.kind === "skipped");
  if (skipped) return { kind: "obstacle", why: skipped.why };
  if (!inEditor && host.editor?.unsavedText(path) !== undefined) return { kind: "obstacle", why: "unsaved" };

  const after = changes.reduceRight<Version | undefined>(
    (now, change) => (change.mixed ? undefined : now && revert(change, now)),
    current,
  );
  const isDone = after !== undefined && isSame(after, current);
  // A terminal cannot see whether an editor still holds it.
  if (wasUnsaved && isDone && !host.editor) return { kind: "obstacle", why: "buffer" };
  if ("hash" in first && !unlessGone(() => getObject(first.hash))) return { kind: "obstacle", why: "gone" };
  if (isDone) return undefined;
  const change = { path, before: current, after: after ?? first, unsaved: inEditor && true };
  if (!after) return { kind: "conflict", change };
  const unsure = changes.some(({ during }) => during);
  return { kind: "step", step: { ...change, merged: !isSame(after, first), unsure } };
}

/** Nothing that was skipped has a copy, but what was only moved can go back to a name that is still free. */
function movesBack(histories: ReadonlyMap<string, History>): Step[] {
  const moves = skippedMoves([...histories.values()].map(([first]) => first));
  return [...moves].flatMap(([from, { path, before, during }]) =>
    histories.get(from)?.[0].before.kind === "absent" && versionAt(path).kind === "absent"
      ? { path, from, before: ABSENT, after: before, merged: false, unsure: during !== undefined }
      : [],
  );
}
