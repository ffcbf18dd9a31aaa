import { basename, dirname, join } from "node:path";
import { foldersAbove } from "../../common/paths.ts";
import { keepMovedSkipped } from "./moves.ts";
import { getObject, putObject } from "./objects.ts";
import { ABSENT, type Change, isSame, type Version, versionAt } from "./versions.ts";

export interface Folder {
  readonly mode: number;
  /** Of its own status and that of `names`. Empty if they could change again without moving it. */
  readonly stamp: string;
  /** The entries of its listing. */
  readonly names: readonly string[];
  readonly subfolders: readonly string[];
  readonly rules: string;
  /** Only of a root: the key of the rules that it inherits. */
  readonly above?: string;
  /** Only of a root or the top of a checkout: the stamp of the index that `matched` holds for, here and below. */
  readonly index?: string;
  /** The entries that the rules match, if any, and whether git tracks each. */
  readonly matched?: readonly (readonly [name: string, isTracked: boolean])[];
  /** The hash of its `Listing`, which is read only when something has changed. */
  readonly listing: string;
}

/** Every folder that a checkpoint covers, by its path. */
export type Snapshot = Readonly<Record<string, Folder>>;

/** All that a folder holds but its covered subfolders, each with the stamp that it had when it was saved. */
export type Listing = Map<string, readonly [version: Version, stamp: string]>;

/** A snapshot that is stored whole. */
export interface Base {
  readonly hash: string;
  readonly snapshot: Snapshot;
}

/** A snapshot that is stored as the folders in which it differs from its base. */
export interface Checkpoint extends Base {
  readonly base: Base;
}

type Patch = { readonly base: string; readonly patch: Record<string, Folder | null> };

/** The share of its folders that may differ before a snapshot becomes the next base. */
const MOST_DRIFT = 0.05;

export function storeCheckpoint(snapshot: Snapshot, base: Base | undefined): Checkpoint {
  const paths = [...new Set([...Object.keys(snapshot), ...Object.keys(base?.snapshot ?? {})])];
  const differing = paths.filter((path) => snapshot[path] !== base?.snapshot[path]);
  if (!base || differing.length > paths.length * MOST_DRIFT) {
    const hash = putObject(JSON.stringify(snapshot));
    return { snapshot, hash, base: { snapshot, hash } };
  }
  const patch = Object.fromEntries(differing.map((path) => [path, snapshot[path] ?? null]));
  return { snapshot, hash: putObject(JSON.stringify({ base: base.hash, patch } satisfies Patch)), base };
}

export function readCheckpoint(hash: string): Checkpoint {
  const stored = JSON.parse(getObject(hash).toString());
  if (!stored.patch) return { snapshot: stored, hash, base: { snapshot: stored, hash } };
  const { base } = readCheckpoint(stored.base);
  const folders = Object.entries({ ...base.snapshot, ...(stored as Patch).patch });
  return {
    snapshot: Object.fromEntries(folders.flatMap(([path, it]) => (it ? [[path, it]] : []))),
    hash,
    base,
  };
}

export function readListing(folder: Folder | undefined): Listing {
  return new Map(folder ? JSON.parse(getObject(folder.listing).toString()) : []);
}

/** Returns what finds a path's version, or undefined where the snapshot did not look. */
export function versionsOf(snapshot: Snapshot): (path: string) => Version | undefined {
  const listings = new Map<Folder, Listing>();
  return function versionOf(path): Version | undefined {
    const folder = snapshot[path];
    if (folder) return { kind: "folder", mode: folder.mode };
    if (dirname(path) === path) return undefined;
    const parent = snapshot[dirname(path)];
    if (!parent) return versionOf(dirname(path)) && ABSENT;
    const listing = listings.get(parent) ?? readListing(parent);
    listings.set(parent, listing);
    const [version] = listing.get(basename(path)) ?? [ABSENT];
    return version.kind === "skipped" ? undefined : version;
  };
}

export function changesBetween(earlier: Snapshot, later: Snapshot): Change[] {
  const differing = [...new Set([...Object.keys(earlier), ...Object.keys(later)])].filter(
    (path) => earlier[path]?.listing !== later[path]?.listing || earlier[path]?.mode !== later[path]?.mode,
  );
  const [old, fresh] = [versionsIn(earlier, differing), versionsIn(later, differing)];
  // What lies in a folder that one side skipped was not made or deleted: it was only not seen.
  const isUnseen = (path: string): boolean =>
    foldersAbove(path).some((folder) => [old, fresh].some((side) => side.get(folder)?.kind === "skipped"));
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .map((path) => ({ path, before: old.get(path) ?? ABSENT, after: fresh.get(path) ?? ABSENT }))
    .filter(({ path, before, after }) => !isSame(before, after) && !isUnseen(path));
}

/** What a scan found, corrected for the paths of which a later version is `known`. */
export function correctedChanges(scanned: readonly Change[], known: ReadonlyMap<string, Version>): Change[] {
  const found = new Map(scanned.map((change) => [change.path, change]));
  for (const [path, before] of known) {
    const [seen, after] = [found.get(path), versionAt(path)];
    // Of an ignored folder, only the scan can tell that what it holds is not covered.
    const isSkipped = seen?.before.kind === "skipped" || seen?.after.kind === "skipped";
    if (!isSkipped || (before.kind !== "folder" && after.kind !== "folder"))
      found.set(path, { path, before, after });
  }
  return keepMovedSkipped([...found.values()].filter(({ before, after }) => !isSame(before, after)));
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
