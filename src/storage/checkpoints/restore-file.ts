import { chmodSync, closeSync, lstatSync, openSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { writeAtomically } from "../held-files.ts";
import { overwrite } from "../overwrite.ts";
import { getObject } from "./objects.ts";
import { onDisk } from "./raw-names.ts";
import { type FileVersion, linksOf, modeOf, type Version } from "./versions.ts";

const OWNER_WRITES = 0o200;

/** `before` is what lay there, and is gone by now unless it is a file. */
export function restoreFile(path: string, before: Version, after: FileVersion): void {
  const place = onDisk(path);
  if (before.kind !== "file" || !restoreInPlace(place, before, after)) replace(place, after);
  // Only its owner may set a file's mode, even to the one that it has.
  if (modeOf(lstatSync(place)) !== after.mode) chmodSync(place, after.mode);
}

/** False where a rename, which no crash can cut short, loses nothing or is the only way. */
function restoreInPlace(place: string | Buffer, before: FileVersion, after: FileVersion): boolean {
  const stats = lstatSync(place);
  // Links that are newer than `after`, such as pnpm's to its store, must not get its content or mode.
  if (stats.nlink > 1 && linksOf(stats) !== after.linked) return false;
  if (!isOwn(stats) && before.mode !== after.mode) return false;
  if (before.hash === after.hash) return true;
  if (stats.nlink <= 1 && isOwn(stats)) return false;
  const [old, fresh] = [getObject(before.hash), getObject(after.hash)];
  if (isOwn(stats)) chmodSync(place, before.mode | OWNER_WRITES);
  if (!mayWrite(place)) return false;
  overwrite(place, old, fresh);
  return true;
}

function replace(place: string | Buffer, { hash, mode }: FileVersion): void {
  const bytes = getObject(hash);
  if (typeof place === "string") writeAtomically(place, bytes, { mode, fsync: false });
  else {
    // The library takes no path in bytes.
    rmSync(place, { force: true });
    writeFileSync(place, bytes, { mode, flag: "wx" });
  }
}

/** Root may set any file's mode, and its rename keeps the owner. */
function isOwn({ uid }: Stats): boolean {
  return [0, uid].includes(process.getuid?.() ?? 0);
}

function mayWrite(place: string | Buffer): boolean {
  try {
    closeSync(openSync(place, "r+"));
    return true;
  } catch {
    return false;
  }
}
