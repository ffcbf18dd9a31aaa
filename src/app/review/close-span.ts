import { isChatPath } from "../../chat/typing.ts";
import { isInside } from "../../common/paths.ts";
import {
  type Pending,
  readLedger,
  readOpenSpan,
  removeOpenSpan,
  type Span,
  writeLedger,
} from "../../storage/checkpoints/ledger.ts";
import { takeCheckpoint } from "../../storage/checkpoints/scan.ts";
import { changesBetween, readSnapshot } from "../../storage/checkpoints/snapshot.ts";
import { type Change, isSame, versionAt } from "../../storage/checkpoints/versions.ts";
import { withChanges } from "./pending.ts";
import { aligned } from "./user-turns.ts";

interface Closing {
  /** Whether somebody else edited this file meanwhile. Only the run itself can tell: after a crash it is absent. */
  readonly isMixed?: (path: string) => boolean;
  readonly warn?: (error: unknown) => void;
}

/** Compares what the open span saved with the disk, and moves the difference to the ledger. */
export async function closeSpan(state: string, { isMixed, warn }: Closing = {}): Promise<Change[]> {
  const crashed = !isMixed;
  const entries = readOpenSpan(state);
  const start = entries.find((entry) => "start" in entry)?.start;
  if (!start) return [];
  const hash = entries.find((entry) => "checkpoint" in entry)?.checkpoint;
  const found = new Map<string, Change>();
  let flaw: Span["flaw"] = hash === null ? "failed" : crashed ? "crashed" : undefined;
  try {
    for (const change of hash ? await changesSince(start.roots, hash) : []) found.set(change.path, change);
  } catch (error) {
    flaw = "failed";
    warn?.(error);
  }
  for (const { path, before } of entries.filter((entry) => "path" in entry)) {
    const after = versionAt(path);
    // Of an ignored folder, only the scan can tell that what it holds is not covered.
    const scanned = found.get(path);
    const kinds = [before, after, scanned?.before, scanned?.after].map((version) => version?.kind);
    if (!kinds.includes("folder") || !kinds.slice(2).includes("skipped"))
      found.set(path, { path, before, after });
  }
  const changes = [...found.values()]
    .filter(
      ({ path, before, after }) =>
        !isSame(before, after) && !isChatPath(path) && !start.leftOut.some((place) => isInside(place, path)),
    )
    .map((change): Pending => (isMixed?.(change.path) ? { ...change, mixed: true } : change));

  const ledger = aligned(readLedger(state), start.turns);
  // A crash may have come between the two writes below.
  if (ledger.spans.at(-1)?.id !== start.id) {
    const spans = [...ledger.spans, { id: start.id, turn: start.turns.length / 2, changes, flaw }];
    const pending = withChanges(
      ledger.pending,
      crashed ? changes.map((change) => ({ ...change, mixed: true })) : changes,
    );
    writeLedger(state, { ...ledger, roots: start.roots, spans, pending });
  }
  removeOpenSpan(state);
  return changes;
}

async function changesSince(roots: readonly string[], hash: string): Promise<Change[]> {
  const since = { snapshot: readSnapshot(hash), hash };
  return changesBetween(since.snapshot, (await takeCheckpoint(roots, { since })).snapshot);
}
