import { existsSync } from "node:fs";
import { join } from "node:path";
import { deletedChatsFolder } from "../../storage/chat-folders.ts";
import { DAY_MS, ownerOfState } from "../../storage/chat-state.ts";
import { dataFolder } from "../../storage/folders.ts";
import { snapshotsUsedBy } from "../../storage/snapshots.ts";
import { datedEntries, removeQuietly } from "../../tools/prune.ts";
import { applyRemovals, historyLimits, planRemovals } from "./limits.ts";

/** A chat may be on another branch, or on a disk that is not plugged in. */
const GRACE_MS = 30 * DAY_MS;
/** A snapshot is written just before the index that names it. */
const YOUNG_SNAPSHOT_MS = 60_000;

/** Applies the limits that the user has set, and prunes what no chat needs. A run never fails for its sake. */
export async function upkeep(): Promise<void> {
  try {
    await applyRemovals(await planRemovals(historyLimits()));
    await pruneOrphans();
  } catch {
    // It is tried again tomorrow.
  }
}

/** The state of chats that are gone, and the snapshots that no state names. */
export async function pruneOrphans(): Promise<void> {
  const states = join(dataFolder(), "state");
  for (const { path } of await datedEntries(states)) {
    const owner = ownerOfState(path);
    if (owner === undefined || existsSync(owner)) continue;
    const lastUse = Math.max(...(await datedEntries(path)).map(({ time }) => time));
    if (Date.now() - lastUse > GRACE_MS) await removeQuietly(path);
  }
  const kept = [...(await datedEntries(states)), ...(await datedEntries(deletedChatsFolder(), "state"))];
  const used = new Set(kept.flatMap(({ path }) => snapshotsUsedBy(path)));
  for (const { path, time } of await datedEntries(join(dataFolder(), "snapshots")))
    if (!used.has(path) && Date.now() - time > YOUNG_SNAPSHOT_MS) await removeQuietly(path);
}
