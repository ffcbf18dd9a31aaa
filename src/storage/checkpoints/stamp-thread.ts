import { readFileSync } from "node:fs";
import { workerData } from "node:worker_threads";
import type { Snapshot } from "./snapshot.ts";
import { FOLDER_STATES, hasStamp } from "./stamps.ts";

const { file, states } = workerData as { file: string; states: Int8Array };
const { open, taken, same, changed } = FOLDER_STATES;
const snapshot: Snapshot = JSON.parse(readFileSync(file, "utf8"));
for (const [index, [path, folder]] of [...Object.entries(snapshot).entries()].reverse())
  if (Atomics.compareExchange(states, index, open, taken) === open)
    Atomics.store(states, index, hasStamp(path, folder) ? same : changed);
