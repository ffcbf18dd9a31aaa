import { join } from "node:path";
import * as v from "valibot";
import { dataFolder } from "../../storage/folders.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";
import { workspaceKey } from "../../storage/workspace-record.ts";

const factsSchema = v.object({
  size: v.number(),
  changed: v.number(),
  title: v.string(),
  delegated: v.boolean(),
  usage: v.object({
    input: v.number(),
    cached: v.number(),
    output: v.number(),
    reasoning: v.number(),
    cost: v.optional(v.number()),
  }),
});

/** What a chat held when its file had this size and time. */
export type Facts = v.InferOutput<typeof factsSchema>;

function cachePath(roots: readonly string[]): string {
  return join(dataFolder(), "history", `${workspaceKey(roots)}.json`);
}

/** By path. Empty when the cache is missing or damaged. */
export function cachedFacts(roots: readonly string[]): Map<string, Facts> {
  try {
    return new Map(v.parse(v.array(v.tuple([v.string(), factsSchema])), readRecord(cachePath(roots))));
  } catch {
    return new Map();
  }
}

export function cacheFacts(roots: readonly string[], facts: ReadonlyMap<string, Facts>): void {
  try {
    writePrivateFile(cachePath(roots), JSON.stringify([...facts]));
  } catch {
    // On a full or read-only disk the list is still right, only slower.
  }
}
