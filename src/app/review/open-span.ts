import { isChatPath } from "../../common/chat-path.ts";
import { isInside } from "../../common/paths.ts";
import {
  type OpenSpanEntry,
  type RunChange,
  readLedger,
  readOpenSpan,
  removeOpenSpan,
  type Span,
  type SpanStart,
  writeLedger,
} from "../../storage/checkpoints/ledger.ts";
import { takeCheckpoint } from "../../storage/checkpoints/scan.ts";
import { changesBetween, correctedChanges, readCheckpoint } from "../../storage/checkpoints/snapshot.ts";
import type { Version } from "../../storage/checkpoints/versions.ts";
import { gitIndex } from "../../tools/sandbox/git-index.ts";
import { addToPending, joinConsecutive } from "./changes.ts";
import { isWrittenOutside, movedInVersion } from "./file-times.ts";
import { earliestHeads } from "./heads.ts";
import { renumberSpans } from "./user-turns.ts";

/** What a crash kept a run from recording. */
interface Remainder {
  readonly changes: readonly RunChange[];
  readonly flaw?: Span["flaw"];
}

export function isLeftOut(leftOut: readonly string[], path: string): boolean {
  return isChatPath(path) || leftOut.some((place) => isInside(place, path));
}

/** Moves the changes of the open span to the ledger, and returns them. */
export function closeSpan(state: string, remainder: Remainder = { changes: [] }): RunChange[] {
  const entries = readOpenSpan(state);
  const start = entries.find((entry) => "start" in entry)?.start;
  if (!start) return [];
  const isOwn = ({ path }: RunChange): boolean => !isLeftOut(start.leftOut, path);
  const recorded = joinConsecutive(
    entries.flatMap((entry) => ("changes" in entry ? entry.changes : [])),
  ).filter(isOwn);
  const late = remainder.changes.filter(isOwn);
  const changes = [...recorded, ...late];
  const hasFailed = entries.some((entry) => "checkpoint" in entry && entry.checkpoint === null);
  const span = {
    id: start.id,
    turn: start.turns.length / 2,
    changes,
    flaw: hasFailed ? "failed" : remainder.flaw,
    heads: earliestHeads(entries.filter((entry) => "heads" in entry)),
  } as const;
  const ledger = renumberSpans(readLedger(state), start.turns);
  // A crash may have come between the two writes below.
  if (ledger.spans.at(-1)?.id !== start.id) {
    const pending = addToPending(ledger.pending, [
      ...recorded,
      ...late.map((each) => ({ ...each, mixed: true })),
    ]);
    writeLedger(state, { ...ledger, roots: start.roots, spans: [...ledger.spans, span], pending });
  }
  removeOpenSpan(state);
  return changes;
}

/** Closes the span that a crash left open, if there is one. */
export async function recoverSpan(state: string): Promise<void> {
  const entries = readOpenSpan(state);
  const start = entries.find((entry) => "start" in entry)?.start;
  if (!start) return;
  const settled = entries.findLastIndex((entry) => "start" in entry || ("idle" in entry && entry.idle));
  const unfinished = entries.slice(settled + 1);
  closeSpan(state, unfinished.length > 0 ? await remainderOf(unfinished, start) : undefined);
}

async function remainderOf(
  entries: readonly OpenSpanEntry[],
  { roots, began = 0 }: SpanStart,
): Promise<Remainder> {
  const known = new Map<string, Version>();
  for (const entry of entries) {
    if ("path" in entry && !known.has(entry.path)) known.set(entry.path, entry.before);
    if ("changes" in entry)
      for (const { path, after, unsaved } of entry.changes) if (!unsaved) known.set(path, after);
  }
  const hash = entries.find((entry) => "checkpoint" in entry)?.checkpoint;
  const scanned = hash ? await changesSince(roots, hash).catch(() => undefined) : [];
  // Of a call that never ended, nothing tells the writes from those that anyone has made since.
  const last = entries.at(-1);
  const periods = last && "ended" in last ? [{ began: 0, ended: last.ended }] : [];
  const changes = correctedChanges(scanned ?? [], known).map(
    (change): RunChange => ({
      ...change,
      during: "command",
      mixed: isWrittenOutside(change.path, 0, periods),
      movedIn: movedInVersion(change, began),
    }),
  );
  return { changes, flaw: scanned ? "crashed" : "failed" };
}

async function changesSince(roots: readonly string[], hash: string): Promise<RunChange[]> {
  const since = readCheckpoint(hash);
  return changesBetween(since.snapshot, (await takeCheckpoint(roots, { since, indexOf: gitIndex })).snapshot);
}
