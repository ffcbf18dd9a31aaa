import { lstatSync, type Stats } from "node:fs";

/** Of the entry itself, not of what a link leads to. Undefined when it cannot be had, whatever the reason. */
export function statsAt(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Differs after each write, and stays through a rename. */
export function versionOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

/** Differs after any change, also of the mode, and even if a program sets the file's time back. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): string {
  return `${ctimeMs} ${mtimeMs} ${size} ${ino}`;
}

export function stampAt(path: string): string {
  const stats = statsAt(path);
  return stats ? stampOf(stats) : "none";
}
