import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { objectPath } from "./objects.ts";
import type { Base, Folder } from "./snapshot.ts";
import { FOLDER_STATES, hasStamp } from "./stamps.ts";

/** A thread takes as long to start as about this many files take to check. */
const FILES_PER_THREAD = 12_000;
const MOST_THREADS = 3;

export interface StampCheck {
  readonly holds: typeof hasStamp;
  stop(): void;
}

/** Other threads check the folders of a large workspace from the last, while this one asks from the first. */
export function checkStamps(base: Base | undefined): StampCheck {
  const { open, taken, same, changed } = FOLDER_STATES;
  const folders = Object.values(base?.snapshot ?? {});
  const indexes = new Map(folders.map((folder, index) => [folder, index]));
  const states = new Int8Array(new SharedArrayBuffer(folders.length));
  const files = folders.reduce((sum, { names }) => sum + names.length, 0);
  const threads = Math.min(Math.floor(files / FILES_PER_THREAD), availableParallelism() - 1, MOST_THREADS);
  for (let count = 0; base && count < threads; count++) {
    const options = { execArgv: [], workerData: { file: objectPath(base.hash), states } };
    // Whatever a thread leaves undone, this one does.
    new Worker(join(import.meta.dirname, "stamp-thread.js"), options).on("error", () => {}).unref();
  }
  return {
    holds(path: string, folder: Folder): boolean {
      const index = indexes.get(folder);
      const state = index === undefined ? open : Atomics.compareExchange(states, index, open, taken);
      return state === same || (state !== changed && hasStamp(path, folder));
    },
    stop: () => void states.fill(taken),
  };
}
