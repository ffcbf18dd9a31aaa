// A thread loads this too, so it imports nothing else of the product.
import { hash } from "node:crypto";
import { lstatSync, type Stats } from "node:fs";
import type { Folder } from "./snapshot.ts";

/** What the threads know of each folder. Whoever turns `open` into `taken` checks it. */
export const FOLDER_STATES = { open: 0, taken: 1, same: 2, changed: 3 } as const;

/** One stamp for the status of all these. None is kept, which spares the collector. */
export function jointStamp<T>(entries: readonly T[], statusOf: (entry: T) => Stats | undefined): string {
  const numbers = new Float64Array(entries.length * 4);
  let at = 0;
  for (const entry of entries) {
    const stats = statusOf(entry);
    numbers[at++] = stats?.ctimeMs ?? 0;
    numbers[at++] = stats?.mtimeMs ?? 0;
    numbers[at++] = stats?.size ?? 0;
    numbers[at++] = stats?.ino ?? 0;
  }
  return hash("sha1", Buffer.from(numbers.buffer), "base64");
}

/** Whether a folder and its entries still have the stamp on record. Never with a name that is not UTF-8. */
export function hasStamp(path: string, { names, stamp }: Folder): boolean {
  const options = { throwIfNoEntry: false };
  try {
    // Each folder less on the way saves a look-up. The folder's own status would tell if the way led elsewhere.
    const [cwd, whole] = [`${process.cwd()}/`, `${path}/`];
    const route = whole.startsWith(cwd) ? whole.slice(cwd.length) : whole;
    return stamp === jointStamp(["", ...names], (name) => lstatSync(name ? route + name : path, options));
  } catch {
    return false;
  }
}
