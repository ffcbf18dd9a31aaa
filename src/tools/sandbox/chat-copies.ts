import { randomUUID } from "node:crypto";
import { constants, copyFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { isLocked } from "../../storage/lock.ts";
import { statsAt } from "../../storage/stats.ts";
import { attempt, ensureFolder } from "./files.ts";

/** A chat as a command found it. */
export interface Copy {
  readonly chat: string;
  readonly version: string;
  read(): Buffer;
  /** The part that stays when the chat is only continued. The default is all of it. */
  readonly settled?: Buffer;
  /** Some command's watch has dealt with its loss. */
  isKept?: boolean;
}

const CALL_END = "</cmd:tool_call>";
/** Of each chat. A command that is still running, in any process, may need an older one. */
const MOST_COPIES = 4;

const latestCopies = new Map<string, Copy & { readonly path: string }>();

/** Each version is copied once, and its copy lapses with the sandbox's other files. */
export function copyAtRest(chat: string, store: string): Copy | undefined {
  const version = versionOf(chat);
  const latest = latestCopies.get(chat);
  if (latest && latest.version === version && existsSync(latest.path)) return latest;
  if (!version || isLocked(chat)) return undefined;
  const folder = join(store, sha256(chat).slice(0, 32));
  const path = join(folder, version);
  if (!existsSync(path)) addCopy(chat, folder, path);
  const read = (): Buffer =>
    readFileSync(existsSync(path) ? path : (copiesIn(folder).find((later) => later > path) ?? path));
  const copy = { chat, version, path, read };
  latestCopies.set(chat, copy);
  return copy;
}

/** A copy that the next one only continues gives way to it, and whoever needs it reads that one. */
function addCopy(chat: string, folder: string, path: string): void {
  ensureFolder(folder);
  const older = copiesIn(folder).filter((other) => other !== path);
  // A kill must not leave half a copy under its name.
  const partial = `${folder}-${randomUUID()}`;
  copyFileSync(chat, partial, constants.COPYFILE_FICLONE);
  renameSync(partial, path);
  const previous = older.at(-1);
  const isContinued = previous && attempt(() => startsWith(readFileSync(path), readFileSync(previous)));
  for (const spare of isContinued ? [previous] : older.slice(0, 1 - MOST_COPIES))
    attempt(() => rmSync(spare));
}

/** Oldest first. */
function copiesIn(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
}

/** It differs at each command, so it stays in memory. Below its last call lie the queue and what a person types. */
export function copyOfRunning(chat: string): Copy | undefined {
  const version = versionOf(chat);
  if (!version) return undefined;
  const bytes = readFileSync(chat);
  return { chat, version, read: () => bytes, settled: bytes.subarray(0, bytes.lastIndexOf(CALL_END) + 1) };
}

/** A chat that has only been continued has lost nothing. */
export function isRewritten({ chat, version, read, settled }: Copy): boolean {
  const now = versionOf(chat);
  return now !== version && (!now || !startsWith(readFileSync(chat), settled ?? read()));
}

function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}

/** A later one sorts later. */
function versionOf(chat: string): string | undefined {
  const stats = statsAt(chat);
  return stats?.isFile() ? `${stats.ctimeMs.toFixed(4).padStart(20, "0")}-${stats.size}` : undefined;
}
