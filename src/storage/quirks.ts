import { join } from "node:path";
import { sha256 } from "../common/hash.ts";
import { isJsonObject } from "../common/json.ts";
import { dataFolder } from "./folders.ts";
import { readRecord, writePrivateFile } from "./private-files.ts";

// Endpoints get upgraded and restarted with other flags, so a refusal is tested again after a while.
const KEPT_MS = 7 * 24 * 3600 * 1000;

/** What one model at one endpoint has refused, with the time that it did. */
export function storedQuirks(identity: string): { has(quirk: string): boolean; add(quirk: string): void } {
  const path = join(dataFolder(), "quirks", `${sha256(identity).slice(0, 24)}.json`);
  const record = readRecord(path);
  const entries = Object.entries(isJsonObject(record) ? record : {});
  const times = new Map(entries.filter(([, time]) => Date.now() - Number(time) < KEPT_MS));
  return {
    has: (quirk) => times.has(quirk),
    add(quirk): void {
      times.set(quirk, Date.now());
      writePrivateFile(path, JSON.stringify(Object.fromEntries(times)));
    },
  };
}
