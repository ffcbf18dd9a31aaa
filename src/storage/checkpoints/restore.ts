import { chmodSync, mkdirSync, renameSync, rmdirSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { codeOf, Failure, messageOf } from "../../common/failure.ts";
import { realPath } from "../real-path.ts";
import { statsAt } from "../stats.ts";
import { getObject } from "./objects.ts";
import { isReal, onDisk } from "./raw-names.ts";
import { restoreFile } from "./restore-file.ts";
import { strings } from "./strings.ts";
import { type Change, identityOf, isSame, versionAt } from "./versions.ts";

const OWNER_ALL = 0o700;

/** Makes each change whose path still holds its `before`. Returns why the others were not made, by path. */
export function applyChanges(changes: readonly Change[]): Map<string, string> {
  const faults = new Map<string, string>();
  const downwards = changes.toSorted((a, b) => a.path.length - b.path.length);
  const upwards = downwards.toReversed();
  const forEach = (order: readonly Change[], action: (change: Change) => void): void => {
    for (const change of order) {
      try {
        if (!faults.has(change.path)) action(change);
      } catch (error) {
        faults.set(change.path, messageOf(error));
      }
    }
  };
  forEach(downwards, prepare);
  forEach(upwards, remove);
  const leaving = new Set(changes.flatMap(({ path, after }) => (after.kind === "absent" ? path : [])));
  forEach(downwards, (change) => create(change, leaving));
  // Last, since a folder's mode may forbid filling it.
  forEach(upwards, ({ path, after }) => after.kind === "folder" && chmodSync(onDisk(path), after.mode));
  if (!changes.some(({ from }) => from)) return faults;
  // A folder may be empty only now that something has moved out of it.
  const stayed = changes.filter(
    ({ path, before, after }) =>
      before.kind === "folder" && after.kind !== "folder" && isSame(versionAt(path), before),
  );
  for (const { path } of stayed) faults.delete(path);
  return new Map([...faults, ...applyChanges(stayed)]);
}

/** On Windows a link takes a privilege, but a junction to a folder does not. */
export function makeLink(target: Buffer | string, path: string): void {
  const isJunction =
    process.platform === "win32" &&
    isAbsolute(`${target}`) &&
    statSync(target, { throwIfNoEntry: false })?.isFile() !== true;
  symlinkSync(target, onDisk(path), isJunction ? "junction" : undefined);
}

function prepare({ path, before, after }: Change): void {
  if (!isSame(versionAt(path), before)) throw new Failure(strings.changedMeanwhile);
  // Nothing is removed until its copy, and what replaces it, are known to be sound.
  for (const version of [before, after]) if ("hash" in version) getObject(version.hash);
  if (before.kind === "folder") chmodSync(onDisk(path), before.mode | OWNER_ALL);
}

function remove({ path, before, after }: Change): void {
  if (before.kind === "link" || (before.kind === "file" && after.kind !== "file")) unlinkSync(onDisk(path));
  if (before.kind !== "folder" || after.kind === "folder") return;
  try {
    rmdirSync(onDisk(path));
  } catch (error) {
    chmodSync(onDisk(path), before.mode);
    if (codeOf(error) !== "ENOTEMPTY") throw error;
    // A folder stays for the sake of what else it holds.
    if (after.kind !== "absent") throw new Failure(strings.folderInPlace);
  }
}

function create({ path, before, after, from }: Change, leaving: ReadonlySet<string>): void {
  if (after.kind === "absent") return;
  if (!isReal(dirname(path))) throw new Failure(strings.behindLink);
  // Where letter case does not count, this name may lead to a file or folder that is spelled otherwise.
  const occupant = before.kind === "absent" ? statsAt(onDisk(path)) : undefined;
  if (occupant && after.kind === "skipped" && identityOf(occupant) === after.id) return;
  if (occupant?.isDirectory() && after.kind === "folder") {
    if (!isReal(path) && leaving.has(realPath(path))) renameSync(realPath(path), path);
  } else if (occupant) throw new Failure(strings.nameTaken);
  mkdirSync(onDisk(after.kind === "folder" ? path : dirname(path)), { recursive: true });
  if (from) renameSync(onDisk(from), onDisk(path));
  if (after.kind === "link") makeLink(getObject(after.hash), path);
  if (after.kind === "file") restoreFile(path, before, after);
}
