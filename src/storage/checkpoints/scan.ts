import { accessSync, constants, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { setImmediate as yieldToHost } from "node:timers/promises";
import { codeOf, Failure } from "../../common/failure.ts";
import { checkoutOf, type GitIndex } from "../checkout.ts";
import { configFolder, dataFolder } from "../folders.ts";
import { readIfPresent, writePrivateFile } from "../private-files.ts";
import { realPath } from "../real-path.ts";
import { stampOf, statsAt } from "../stats.ts";
import { workspaceKey } from "../workspace-record.ts";
import {
  isIgnored,
  type Rules,
  rulesAbove,
  rulesIn,
  rulesKey,
  rulesText,
  startsRepository,
} from "./ignore-rules.ts";
import { checkpointsFolder, putObject, unlessGone } from "./objects.ts";
import { onDisk, rawNamesIn } from "./raw-names.ts";
import {
  type Checkpoint,
  type Folder,
  type Listing,
  readCheckpoint,
  readListing,
  type Snapshot,
  storeCheckpoint,
} from "./snapshot.ts";
import { checkStamps, type StampCheck } from "./stamp-check.ts";
import { jointStamp } from "./stamps.ts";
import { strings } from "./strings.ts";
import { isLarge, modeOf, saveVersion, skipped } from "./versions.ts";

const MOST_FILES = 300_000;
const MOST_GB = 2;
const BUSY_MS = 25;
const CHAT_PARTS = /\.chat\.md(?:\.lock)?$|^cmdassets$/i;

interface Checkout {
  /** Its top, or the root if that lies below it. */
  readonly start: string;
  readonly index: GitIndex;
  readonly indexChanged: boolean;
}

interface Visit {
  readonly path: string;
  readonly inherited?: Rules;
  readonly above?: Folder["above"];
  readonly checkout?: Checkout;
  /** A rule above it has changed. */
  readonly rulesChanged?: boolean;
}

/** Its listing so far, and the files that must still be saved. */
interface ChangedFolder extends Omit<Folder, "listing"> {
  readonly entries: Listing;
  readonly toSave: ReadonlyMap<string, Stats>;
}

interface Scan {
  readonly began: number;
  readonly known: Snapshot;
  /** Whatever `known` covers stays covered, even if it is ignored by now. */
  readonly keepsCover: boolean;
  readonly leftOut: ReadonlySet<string>;
  readonly stamps: StampCheck;
  indexOf(checkout: string): GitIndex | undefined;
  /** Lets the host work, if it has waited long enough. */
  yieldIfBusy(): Promise<void> | undefined;
}

interface ScanOptions {
  /** The checkpoint that this one will be compared with. */
  readonly since?: Checkpoint;
  readonly signal?: AbortSignal;
  /** As in git, the rules do not ignore what is tracked. */
  readonly indexOf?: (checkout: string, roots: readonly string[]) => GitIndex;
}

/** Saves the roots as they are now. After the first time, a file that has not changed costs one `lstat`. */
export async function takeCheckpoint(
  realRoots: readonly string[],
  { since, signal, indexOf }: ScanOptions,
): Promise<Checkpoint> {
  const pointer = join(checkpointsFolder(), "latest", workspaceKey(realRoots));
  const latest = readIfPresent(pointer)?.toString();
  const last = since ?? (latest ? unlessGone(() => readCheckpoint(latest)) : undefined);
  let lastYield = performance.now();
  const scan: Scan = {
    began: Date.now(),
    stamps: checkStamps(last?.base),
    indexOf: (checkout) => indexOf?.(checkout, realRoots),
    known: last?.snapshot ?? {},
    keepsCover: since !== undefined,
    // A root inside another has a visit of its own.
    leftOut: new Set([...realRoots, realPath(dataFolder()), realPath(configFolder())]),
    yieldIfBusy(): Promise<void> | undefined {
      if (performance.now() - lastYield < BUSY_MS) return undefined;
      return yieldToHost(undefined, { signal }).then(() => {
        lastYield = performance.now();
      });
    },
  };
  // Everything is counted before anything is copied, so a workspace that is too large costs no disk.
  const found = await findFolders(scan, realRoots).finally(scan.stamps.stop);
  const snapshot: Record<string, Folder> = {};
  for (const [path, folder] of found)
    snapshot[path] = "toSave" in folder ? await saveFiles(scan, path, folder) : folder;
  const checkpoint = storeCheckpoint(snapshot, last?.base);
  writePrivateFile(pointer, checkpoint.hash, { fsync: false });
  return checkpoint;
}

async function findFolders(
  scan: Scan,
  roots: readonly string[],
): Promise<Map<string, Folder | ChangedFolder>> {
  const found = new Map<string, Folder | ChangedFolder>();
  const visits: Visit[] = roots.map((path) => {
    const inherited = rulesAbove(path);
    const above = rulesKey(inherited);
    const top = checkoutOf(path);
    const checkout = top === undefined ? undefined : checkoutAt(scan, path, top);
    return { path, inherited, above, checkout, rulesChanged: above !== scan.known[path]?.above };
  });
  let [files, bytes] = [0, 0];
  for (const visit of visits) {
    const known = scan.known[visit.path];
    const knownCheckout = known && checkoutIn(scan, visit, known.rules);
    const mayHold = !knownCheckout?.indexChanged || (await tracksTheSame(knownCheckout, visit.path, known));
    const folder = (mayHold && knownIfUnchanged(scan, visit)) || (await listFolder(scan, visit));
    if (!folder) continue;
    found.set(visit.path, folder);
    const inherited = rulesIn(visit.path, folder.rules, visit.inherited);
    const rulesChanged = visit.rulesChanged || folder.rules !== known?.rules;
    const checkout = folder === known ? knownCheckout : checkoutIn(scan, visit, folder.rules);
    for (const name of folder.subfolders)
      visits.push({ path: join(visit.path, name), inherited, checkout, rulesChanged });
    files += folder.names.length + 1;
    if ("toSave" in folder) for (const file of folder.toSave.values()) bytes += isLarge(file) ? 0 : file.size;
    if (files > MOST_FILES || bytes > MOST_GB * 2 ** 30)
      throw new Failure(strings.tooMuch(MOST_FILES, MOST_GB));
    await scan.yieldIfBusy();
  }
  return found;
}

async function saveFiles(
  scan: Scan,
  path: string,
  { entries, toSave, ...kept }: ChangedFolder,
): Promise<Folder> {
  for (const [name, stats] of toSave) {
    entries.set(name, [saveVersion(join(path, name), stats), isSettled(scan, stats) ? stampOf(stats) : ""]);
    await scan.yieldIfBusy();
  }
  return { ...kept, listing: putObject(JSON.stringify([...entries])) };
}

function checkoutAt(scan: Scan, start: string, top = start): Checkout | undefined {
  const index = scan.indexOf(top);
  return index && { start, index, indexChanged: index.stamp !== scan.known[start]?.index };
}

/** For the entries of a folder with these rules. */
function checkoutIn(scan: Scan, { path, checkout }: Visit, rules: string): Checkout | undefined {
  return startsRepository(rules) ? checkoutAt(scan, path) : checkout;
}

/** Every `git add` changes the index, and hardly any changes which ignored entries are tracked. */
async function tracksTheSame({ start, index }: Checkout, path: string, known?: Folder): Promise<boolean> {
  // This folder records the new stamp.
  if (path === start) return false;
  if (!known?.matched) return true;
  const tracked = await index.tracked();
  return known.matched.every(([name, wasTracked]) => tracked.has(path + sep + name) === wasTracked);
}

/** Adding, removing or renaming an entry moves its folder's change time, so this needs no listing. */
function knownIfUnchanged({ known, stamps }: Scan, { path, rulesChanged }: Visit): Folder | undefined {
  const folder = known[path];
  if (!folder?.stamp || rulesChanged) return undefined;
  // Of all sources of rules, only `.git/info/exclude` can change without moving the stamp.
  if (startsRepository(folder.rules) && rulesText(path, folder.names) !== folder.rules) return undefined;
  const holds = stamps.holds(path, folder) && folder.subfolders.every((name) => mayList(path + sep + name));
  return holds ? folder : undefined;
}

async function listFolder(scan: Scan, visit: Visit): Promise<ChangedFolder | undefined> {
  const { path, inherited, above } = visit;
  const own = statsAt(onDisk(path));
  const all = own?.isDirectory() && namesIn(path);
  if (!own || !all) return undefined;
  const text = rulesText(path, all);
  const rules = rulesIn(path, text, inherited);
  const known = scan.known[path];
  const old: Listing = unlessGone(() => readListing(known)) ?? new Map();
  const entries: Listing = new Map();
  const toSave = new Map<string, Stats>();
  const subfolders: string[] = [];
  const watched = new Map<string, Stats | undefined>();
  const checkout = checkoutIn(scan, visit, text);
  // Most runs need not ask git.
  const holds = checkout?.indexChanged === false && !visit.rulesChanged && text === known?.rules;
  const answers = new Map(holds ? known?.matched : []);
  const matched: [string, boolean][] = [];
  let followsRules = true;
  for (const name of all) {
    const child = join(path, name);
    if (CHAT_PARTS.test(name) || scan.leftOut.has(child)) continue;
    const stats = statsAt(onDisk(child));
    const isFolder = stats?.isDirectory() === true;
    const before = old.get(name);
    const isMatched = name !== ".git" && isIgnored(rules, child, isFolder);
    const ignored = isMatched && !(answers.get(name) ?? (await checkout?.index.tracked())?.has(child));
    if (isMatched) matched.push([name, !ignored]);
    const staysCovered =
      ignored && scan.keepsCover && (before ? before[0].kind !== "skipped" : child in scan.known);
    // The next scan may drop that cover, so it must list this folder again.
    if (staysCovered) followsRules = false;
    if (name === ".git") entries.set(name, [skipped("repository", stats), ""]);
    else if (ignored && !staysCovered) entries.set(name, [skipped("ignored", stats), ""]);
    else if (!stats || (isFolder && !mayList(child))) entries.set(name, [skipped("unreadable"), ""]);
    else if (isFolder) subfolders.push(name);
    else if (before?.[1] === stampOf(stats)) entries.set(name, before);
    else toSave.set(name, stats);
    if (subfolders.at(-1) !== name) watched.set(name, stats);
  }
  const stats = [own, ...watched.values()];
  const isStampable = followsRules && stats.every((each) => !each || isSettled(scan, each));
  const stamp = isStampable ? jointStamp(stats, (each) => each) : "";
  return {
    mode: modeOf(own),
    stamp,
    names: [...watched.keys()],
    subfolders,
    rules: text,
    above,
    index: checkout?.start === path ? checkout.index.stamp : undefined,
    matched: matched.length > 0 ? matched : undefined,
    entries,
    toSave,
  };
}

/** A command that is still running may remove a folder at any moment. */
function namesIn(folder: string): string[] | undefined {
  try {
    return rawNamesIn(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function mayList(folder: string): boolean {
  try {
    accessSync(onDisk(folder), constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Clocks of file systems tick in steps, and a second change within one step would leave the same stamp. */
function isSettled({ began }: Scan, { ctimeMs }: Stats): boolean {
  return began - ctimeMs > (ctimeMs % 1000 === 0 ? 2100 : 20);
}
