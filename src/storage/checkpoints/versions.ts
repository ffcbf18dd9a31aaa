import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../../common/failure.ts";
import { stampOf, statsAt } from "../stats.ts";
import { putObject } from "./objects.ts";
import { isReal, onDisk, rawNamesIn } from "./raw-names.ts";

export const FILE_LIMIT_MB = 20;

export type SkipReason = "ignored" | "large" | "unreadable" | "repository";

export interface FileVersion {
  readonly kind: "file";
  readonly hash: string;
  readonly mode: number;
  /** The identity of a file that had other hard links, and their number. It is no part of what is compared. */
  readonly linked?: string;
}

/** What lies at a path. A link's object holds its target. Of what is skipped, only a change or a move can be seen. */
export type Version =
  | { readonly kind: "absent" }
  | FileVersion
  | { readonly kind: "link"; readonly hash: string }
  | { readonly kind: "folder"; readonly mode: number }
  | { readonly kind: "skipped"; readonly why: SkipReason; readonly stamp: string; readonly id?: string };

/** `path` is absolute, and no folder in it is a link. */
export interface Change {
  readonly path: string;
  readonly before: Version;
  readonly after: Version;
  /** It is of the file's unsaved text in an editor, not of the disk. */
  readonly unsaved?: boolean;
  /** Where something skipped lies that is moved here, since there is no copy of it. */
  readonly from?: string;
}

export const ABSENT: Version = { kind: "absent" };

export function isSame(one: Version, other: Version): boolean {
  return Object.entries(one).every(
    ([key, value]) => key === "linked" || other[key as keyof Version] === value,
  );
}

/** People think in files: a folder comes and goes with what it holds. */
export function isFileChange({ before, after, from }: Change): boolean {
  return "hash" in before || "hash" in after || from !== undefined;
}

export function modeOf({ mode }: Stats): number {
  return mode & 0o7777;
}

export function skipped(why: SkipReason, stats?: Stats): Version {
  // Git writes to its folder even when it is only asked something.
  const stamp = stats && why !== "repository" ? stampOf(stats) : "";
  return { kind: "skipped", why, stamp, id: identityOf(stats) };
}

/** What a move keeps. Neither alone will do: Linux reuses a deleted file's inode, and Windows its time of birth. */
export function identityOf(stats: Stats | undefined): string | undefined {
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

export function idOf(version: Version): string | undefined {
  return version.kind === "skipped" ? version.id : undefined;
}

export function isLarge({ size }: Stats): boolean {
  return size > FILE_LIMIT_MB * 2 ** 20;
}

/** Saves what lies at exactly this path: not behind a link, nor under a name in another letter case. */
export function versionAt(path: string): Version {
  const stats = statsAt(onDisk(path));
  return stats && isSpelledExactly(path, stats) ? saveVersion(path, stats) : ABSENT;
}

function isSpelledExactly(path: string, stats: Stats): boolean {
  if (!stats.isSymbolicLink()) return isReal(path);
  const [folder, name] = [dirname(path), basename(path)];
  // Resolving a link gives its target's name. Where letter case does not count, only its folder knows its own.
  const hasOtherCase = [name.toLowerCase(), name.toUpperCase()].some(
    (it) => it !== name && statsAt(onDisk(join(folder, it))),
  );
  return isReal(folder) && (!hasOtherCase || rawNamesIn(folder).includes(name));
}

/** An editor's unsaved text, as the file would be once it is saved. */
export function unsavedVersion(path: string, bytes: Uint8Array): Version {
  const stats = statsAt(onDisk(path));
  return { kind: "file", hash: putObject(Buffer.from(bytes)), mode: stats ? modeOf(stats) : 0o644 };
}

export function saveVersion(path: string, stats: Stats): Version {
  if (stats.isDirectory()) return { kind: "folder", mode: modeOf(stats) };
  if (!stats.isFile() && !stats.isSymbolicLink()) return skipped("unreadable");
  if (isLarge(stats)) return skipped("large", stats);
  let bytes: Buffer;
  try {
    bytes = stats.isFile() ? readFileSync(onDisk(path)) : readlinkSync(onDisk(path), "buffer");
  } catch (error) {
    return codeOf(error) === "ENOENT" ? ABSENT : skipped("unreadable", stats);
  }
  const hash = putObject(bytes);
  if (!stats.isFile()) return { kind: "link", hash };
  return { kind: "file", hash, mode: modeOf(stats), linked: linksOf(stats) };
}

export function linksOf(stats: Stats): string | undefined {
  return stats.nlink > 1 ? `${identityOf(stats)} ${stats.nlink}` : undefined;
}
