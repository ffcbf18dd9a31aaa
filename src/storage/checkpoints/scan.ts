import { hash } from "node:crypto";
import { accessSync, constants, readdirSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { setImmediate as yieldToHost } from "node:timers/promises";
import { Failure } from "../../common/failure.ts";
import { configFolder, dataFolder } from "../folders.ts";
import { readIfPresent, writePrivateFile } from "../private-files.ts";
import { realPath } from "../real-path.ts";
import { workspaceKey } from "../workspace-record.ts";
import { isIgnored, type Rules, rulesIn, rulesText } from "./ignore-rules.ts";
import { checkpointsFolder, putObject, unlessGone } from "./objects.ts";
import { type Folder, type Listing, readListing, readSnapshot, type Snapshot } from "./snapshot.ts";
import { strings } from "./strings.ts";
import { isLarge, modeOf, saveVersion, skipped, stampOf, statsAt } from "./versions.ts";

const MOST_FILES = 300_000;
const MOST_GB = 2;
const BUSY_MS = 25;
const CHAT_PARTS = /\.chat\.md(?:\.lock)?$|^cmdassets$/i;

export interface Checkpoint {
  readonly snapshot: Snapshot;
  /** Of the snapshot as an object. */
  readonly hash: string;
}

interface Visit {
  readonly path: string;
  readonly inherited?: Rules;
  /** A rule above it has changed. */
  readonly rulesChanged?: boolean;
}

/** A folder that has changed: its listing so far, and the files that must still be saved. */
interface Listed extends Omit<Folder, "listing"> {
  readonly entries: Listing;
  readonly unsaved: ReadonlyMap<string, Stats>;
}

interface Scan {
  readonly began: number;
  readonly known: Snapshot;
  /** Whatever `known` covers stays covered, even if it is ignored by now. */
  readonly closing: boolean;
  readonly leftOut: ReadonlySet<string>;
}

/**
 * Saves the roots as they are now. After the first time, a file that has not changed costs one `lstat`.
 * `since` is the checkpoint that this one will be compared with.
 */
export async function takeCheckpoint(
  realRoots: readonly string[],
  { since, signal }: { readonly since?: Checkpoint; readonly signal?: AbortSignal } = {},
): Promise<Checkpoint> {
  const pointer = join(checkpointsFolder(), "latest", workspaceKey(realRoots));
  const known = (since ?? latestAt(pointer))?.snapshot ?? {};
  // A root inside another has a visit of its own.
  const leftOut = new Set([...realRoots, realPath(dataFolder()), realPath(configFolder())]);
  const scan = { began: Date.now(), known, closing: since !== undefined, leftOut };
  let rested = performance.now();
  const rest = async (): Promise<void> => {
    await yieldToHost(undefined, { signal });
    rested = performance.now();
  };

  // Everything is counted before anything is copied, so a workspace that is too large costs no disk.
  const found = new Map<string, Folder | Listed>();
  const visits: Visit[] = realRoots.map((path) => ({ path }));
  let [files, bytes] = [0, 0];
  for (const visit of visits) {
    const stats = statsAt(visit.path);
    if (!stats?.isDirectory()) continue;
    const folder = unchanged(scan, visit, stats) ?? list(scan, visit, stats);
    found.set(visit.path, folder);
    const inherited = rulesIn(visit.path, folder.rules, visit.inherited);
    const rulesChanged = visit.rulesChanged || folder.rules !== known[visit.path]?.rules;
    for (const name of folder.subfolders)
      visits.push({ path: join(visit.path, name), inherited, rulesChanged });
    files += folder.names.length + 1;
    if ("unsaved" in folder)
      for (const file of folder.unsaved.values()) bytes += isLarge(file) ? 0 : file.size;
    if (files > MOST_FILES || bytes > MOST_GB * 2 ** 30)
      throw new Failure(strings.tooMuch(MOST_FILES, MOST_GB));
    if (performance.now() - rested > BUSY_MS) await rest();
  }

  const snapshot: Record<string, Folder> = {};
  for (const [path, folder] of found) {
    if (!("unsaved" in folder)) {
      snapshot[path] = folder;
      continue;
    }
    const { entries, unsaved, ...kept } = folder;
    for (const [name, stats] of unsaved) {
      entries.set(name, [saveVersion(join(path, name), stats), isSettled(scan, stats) ? stampOf(stats) : ""]);
      if (performance.now() - rested > BUSY_MS) await rest();
    }
    snapshot[path] = { ...kept, listing: putObject(JSON.stringify([...entries])) };
  }
  const stored = putObject(JSON.stringify(snapshot));
  if (readIfPresent(pointer)?.toString() !== stored) writePrivateFile(pointer, stored);
  return { snapshot, hash: stored };
}

function latestAt(pointer: string): Checkpoint | undefined {
  const stored = readIfPresent(pointer)?.toString();
  return stored ? unlessGone(() => ({ snapshot: readSnapshot(stored), hash: stored })) : undefined;
}

/** Adding, removing or renaming an entry moves its folder's change time, so this needs no listing. */
function unchanged({ known }: Scan, { path, rulesChanged }: Visit, own: Stats): Folder | undefined {
  const folder = known[path];
  if (!folder?.stamp || rulesChanged || rulesText(path, folder.names) !== folder.rules) return undefined;
  const stats = folder.names.map((name) => statsAt(path + sep + name));
  const isSame = jointStamp([own, ...stats]) === folder.stamp;
  return isSame && folder.subfolders.every((name) => mayList(path + sep + name)) ? folder : undefined;
}

function list(scan: Scan, { path, inherited }: Visit, own: Stats): Listed {
  const all = readdirSync(path);
  const text = rulesText(path, all);
  const rules = rulesIn(path, text, inherited);
  const old: Listing = unlessGone(() => readListing(scan.known[path])) ?? new Map();
  const entries: Listing = new Map();
  const unsaved = new Map<string, Stats>();
  const subfolders: string[] = [];
  const watched = new Map<string, Stats | undefined>();
  let isUsual = true;
  for (const name of all) {
    const child = join(path, name);
    if (CHAT_PARTS.test(name) || scan.leftOut.has(child)) continue;
    const stats = statsAt(child);
    const isFolder = stats?.isDirectory() === true;
    const before = old.get(name);
    const ignored = name !== ".git" && isIgnored(rules, child, isFolder);
    const stays = ignored && scan.closing && (before ? before[0].kind !== "skipped" : child in scan.known);
    if (stays) isUsual = false;
    if (name === ".git") entries.set(name, [skipped("repository"), ""]);
    else if (ignored && !stays) entries.set(name, [skipped("ignored", stats), ""]);
    else if (!stats || (isFolder && !mayList(child))) entries.set(name, [skipped("unreadable"), ""]);
    else if (isFolder) subfolders.push(name);
    else if (before?.[1] === stampOf(stats)) entries.set(name, before);
    else unsaved.set(name, stats);
    if (subfolders.at(-1) !== name) watched.set(name, stats);
  }
  const stats = [own, ...watched.values()];
  const stamp = isUsual && stats.every((each) => !each || isSettled(scan, each)) ? jointStamp(stats) : "";
  return { mode: modeOf(own), stamp, names: [...watched.keys()], subfolders, rules: text, entries, unsaved };
}

function mayList(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Clocks of file systems tick in steps, and a second change within one step would leave the same stamp. */
function isSettled({ began }: Scan, { ctimeMs }: Stats): boolean {
  return began - ctimeMs > (ctimeMs % 1000 === 0 ? 2100 : 20);
}

function jointStamp(all: readonly (Stats | undefined)[]): string {
  const numbers = new Float64Array(all.length * 4);
  let at = 0;
  for (const stats of all) {
    numbers[at++] = stats?.ctimeMs ?? 0;
    numbers[at++] = stats?.mtimeMs ?? 0;
    numbers[at++] = stats?.size ?? 0;
    numbers[at++] = stats?.ino ?? 0;
  }
  return hash("sha1", Buffer.from(numbers.buffer), "base64");
}
