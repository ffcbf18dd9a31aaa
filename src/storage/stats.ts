import { lstatSync, type Stats } from "node:fs";

/** Of the entry itself, not of what a link leads to. Undefined when it cannot be had, whatever the reason. */
export function statsAt(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
