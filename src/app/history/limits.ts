import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { editBetween } from "../../chat/edit.ts";
import { parseChat } from "../../chat/parse.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { Failure, SettingsFailure } from "../../common/failure.ts";
import { foldersAbove, isInside } from "../../common/paths.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { DAY_MS } from "../../storage/chat-state.ts";
import { sizeOf } from "../../storage/data-folder.ts";
import { editOnDisk, readChatText } from "../../storage/disk-file.ts";
import { dataFolder } from "../../storage/folders.ts";
import { isLocked } from "../../storage/lock.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";
import { snapshotsUsedBy } from "../../storage/snapshots.ts";
import { statsAt } from "../../storage/stats.ts";
import { THINKING_MAP } from "../../storage/thinking-map.ts";
import { chatLinks } from "../branches/links.ts";
import { ownChatsIn } from "../own-chats.ts";
import { isOwn, sharedIn } from "./chat-files.ts";
import { type IndexedChat, refreshIndex } from "./chat-index.ts";
import { findOwnChats } from "./find.ts";
import { slimText } from "./slim.ts";
import { assetsAnywhere, hasStoredName, storedFiles } from "./stored-files.ts";
import { strings } from "./strings.ts";
import type { HistoryLimits } from "./view.ts";
import { withChatLock } from "./with-lock.ts";

const positive = v.optional(v.pipe(v.number(), v.finite(), v.gtValue(0)));
const limitsSchema = v.object({ budgetMB: positive, retentionDays: positive });

/** The chats in one folder: a chat and its branches. They share their assets, and so their fate. */
export interface Family {
  readonly folder: string;
  readonly chats: readonly IndexedChat[];
  readonly used: number;
  readonly bytes: number;
}

interface Removals {
  readonly evicted: readonly Family[];
  readonly slimmed: readonly Family[];
}

/** They are no setting, so that neither a workspace nor a stray edit can set them past the preview. */
function limitsPath(): string {
  return join(dataFolder(), "limits.json");
}

export function historyLimits(): HistoryLimits {
  const read = v.safeParse(limitsSchema, readRecord(limitsPath()));
  return read.success ? read.output : {};
}

export function saveLimits(limits: HistoryLimits): void {
  writePrivateFile(limitsPath(), JSON.stringify(limits));
}

/** What these limits would remove now, from the product's own chats of every workspace. It changes nothing. */
export async function planRemovals(limits: HistoryLimits): Promise<Removals> {
  if (!v.is(limitsSchema, limits)) throw new SettingsFailure(strings.badLimit);
  const { budgetMB = Infinity, retentionDays = Infinity } = limits;
  if (budgetMB === Infinity && retentionDays === Infinity) return { evicted: [], slimmed: [] };
  const all = await readFamilies();
  let excess = all.reduce((sum, { bytes }) => sum + bytes, 0) - budgetMB * 1e6;
  const evicted: Family[] = [];
  const slimmed: Family[] = [];
  for (const family of all.filter(({ chats }) => !chats.some(isSpared)).sort((a, b) => a.used - b.used)) {
    const isOld = Date.now() - family.used > retentionDays * DAY_MS;
    if (excess > 0) evicted.push(family);
    else if (isOld && family.chats.some(({ slimmable }) => slimmable)) slimmed.push(family);
    excess -= family.bytes;
  }
  return { evicted, slimmed };
}

/** A chat that was used, pinned or branched since the plan was made is left alone. */
export async function applyRemovals({ evicted, slimmed }: Removals): Promise<void> {
  for (const family of evicted) await ifUnchanged(family, () => evict(family));
  for (const family of slimmed) await ifUnchanged(family, () => slim(family));
}

function isSpared({ path, pinned, archived, badPreamble, problem }: IndexedChat): boolean {
  return Boolean(pinned ?? archived ?? badPreamble ?? problem) || isLocked(path);
}

async function readFamilies(): Promise<Family[]> {
  const byFolder = new Map<string, IndexedChat[]>();
  for (const facts of await refreshIndex("own", findOwnChats())) {
    const folder = dirname(facts.path);
    if (isOwn(facts.path)) byFolder.set(folder, [...(byFolder.get(folder) ?? []), facts]);
  }
  const all: Family[] = [];
  for (const [folder, chats] of byFolder) {
    const states = chats.map(({ path }) => stateFolder(path));
    const sizes = await Promise.all(
      [folder, ...states, ...new Set(states.flatMap(snapshotsUsedBy))].map(sizeOf),
    );
    const used = Math.max(...chats.map(({ changed }) => changed));
    all.push({ folder, chats, used, bytes: sizes.reduce((sum, size) => sum + size) });
  }
  return all;
}

async function ifUnchanged({ folder, chats }: Family, action: () => unknown): Promise<void> {
  const isSame = (): boolean =>
    readdirSync(folder).filter(isChatPath).length === chats.length &&
    chats.every(({ path, changed }) => statsAt(path)?.mtimeMs === changed);
  const underAllLocks = chats.reduce(
    (inner, { path }) =>
      () =>
        withChatLock(path, inner),
    (): unknown => isSame() && action(),
  );
  try {
    await underAllLocks();
  } catch (error) {
    // It has begun to run, or is gone.
    if (!(error instanceof Failure)) throw error;
  }
}

function evict(family: Family): void {
  for (const path of storedOnlyFor(family)) remove(path);
  for (const { path } of family.chats) remove(stateFolder(path));
  remove(family.folder);
}

async function slim(family: Family): Promise<void> {
  const { folder, chats } = family;
  const slimmed = (text: string): string => slimText(parseChat(text), assetsAnywhere(folder));
  const stored = storedOnlyFor(family);
  for (const { path } of chats.filter(({ slimmable }) => slimmable)) {
    const { atime, mtimeMs } = statSync(path);
    await editOnDisk(path, (text) => editBetween(text, slimmed(text)));
    // Slimming is no use of the chat.
    utimesSync(path, atime, mtimeMs / 1000);
    remove(stateFolder(path));
  }
  const paths = chats.map(({ path }) => path);
  const needed = storedFiles(paths);
  for (const path of stored) if (!needed.has(path)) remove(path);
  if (paths.map(readChatText).some((text) => slimmed(text) !== text)) return;
  // A file beside the chats, such as an export, is the user's.
  const isAsset = (path: string): boolean =>
    hasStoredName(path) || path.endsWith(THINKING_MAP) || statsAt(path)?.isDirectory() === true;
  for (const name of sharedIn(folder)) if (isAsset(join(folder, name))) remove(join(folder, name));
}

/** Outside its folder, a file is shared too with any branch that has been moved or deleted. */
function storedOnlyFor({ folder, chats }: Family): string[] {
  const paths = chats.map(({ path }) => path);
  const hasAllBranches = paths.every((path) => {
    const chat = parseChat(readChatText(path));
    // A chat that was handed off begins with a summary, and shares nothing with its source.
    const branches = chatLinks(path, chat).filter(
      ({ block }) => block > 0 || chat.blocks[0]?.role !== "summary",
    );
    return branches.every((branch) => paths.includes(branch.path));
  });
  return [...storedFiles(paths)].filter(
    (path) => isInside(folder, path) || (hasAllBranches && !isInWorkspace(path)),
  );
}

/** Workspaces are not on record by name, so one is known by its chats or its repository. */
function isInWorkspace(path: string): boolean {
  return foldersAbove(path).some(
    (folder) => existsSync(ownChatsIn([folder])) || existsSync(join(folder, ".git")),
  );
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
