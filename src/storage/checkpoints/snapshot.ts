import { basename, dirname, join } from "node:path";
import { getObject } from "./objects.ts";
import { ABSENT, type Change, isSame, type Version } from "./versions.ts";

export interface Folder {
  readonly mode: number;
  /** Of its own status and that of `names`. Empty if they could change again without moving it. */
  readonly stamp: string;
  /** The entries of its listing. */
  readonly names: readonly string[];
  readonly subfolders: readonly string[];
  readonly rules: string;
  /** The hash of its `Listing`, which is read only when something has changed. */
  readonly listing: string;
}

/** Every folder that a checkpoint covers, by its path. */
export type Snapshot = Readonly<Record<string, Folder>>;

/** All that a folder holds but its covered subfolders, each with the stamp that it had when it was saved. */
export type Listing = Map<string, readonly [version: Version, stamp: string]>;

export function readSnapshot(hash: string): Snapshot {
  return JSON.parse(getObject(hash).toString());
}

export function readListing(folder: Folder | undefined): Listing {
  return new Map(folder ? JSON.parse(getObject(folder.listing).toString()) : []);
}

/** Undefined where the snapshot did not look. */
export function versionIn(snapshot: Snapshot, path: string): Version | undefined {
  const folder = snapshot[path];
  if (folder) return { kind: "folder", mode: folder.mode };
  if (dirname(path) === path) return undefined;
  const parent = snapshot[dirname(path)];
  if (!parent) return versionIn(snapshot, dirname(path)) && ABSENT;
  const [version] = readListing(parent).get(basename(path)) ?? [ABSENT];
  return version.kind === "skipped" ? undefined : version;
}

export function changesBetween(earlier: Snapshot, later: Snapshot): Change[] {
  const differing = [...new Set([...Object.keys(earlier), ...Object.keys(later)])].filter(
    (path) => earlier[path]?.listing !== later[path]?.listing || earlier[path]?.mode !== later[path]?.mode,
  );
  const [old, fresh] = [versionsIn(earlier, differing), versionsIn(later, differing)];
  // What lies in a folder that one side skipped was not made or deleted: it was only not seen.
  const isUnseen = (path: string): boolean =>
    dirname(path) !== path &&
    ([old, fresh].some((side) => side.get(dirname(path))?.kind === "skipped") || isUnseen(dirname(path)));
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .map((path) => ({ path, before: old.get(path) ?? ABSENT, after: fresh.get(path) ?? ABSENT }))
    .filter(({ path, before, after }) => !isSame(before, after) && !isUnseen(path));
}

function versionsIn(snapshot: Snapshot, folders: readonly string[]): Map<string, Version> {
  const versions = new Map<string, Version>();
  for (const path of folders) {
    const folder = snapshot[path];
    if (folder) versions.set(path, { kind: "folder", mode: folder.mode });
    for (const [name, [version]] of readListing(folder)) versions.set(join(path, name), version);
  }
  return versions;
}
