import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { codeOf, Failure, messageOf } from "../common/failure.ts";
import { isJsonObject, type Json, type JsonObject } from "../common/json.ts";
import { stateFolder } from "./chat-folders.ts";
import { sleepSync } from "./held-files.ts";
import { readRecord, writePrivateFile } from "./private-files.ts";
import { strings } from "./strings.ts";

const CHECK_MS = 500;
const HEARTBEAT_SECONDS = 5;
const STALE_SECONDS = 15;
/** How long a process may take between two system calls before it counts as killed between them. */
const MOMENT_MS = 1000;
/** It has created the lock, and is about to write its name. */
const ARRIVING = {};

/** `asked`: someone wants to take over. `lost`: someone has, while this process was suspended. */
export type Displacement = "asked" | "lost";

/** Takes the lock that chat.md uses too, and returns what frees it. */
export function lockChat(chatPath: string, onDisplaced?: (how: Displacement) => void): () => void {
  const path = lockPath(chatPath);
  const mine = { owner: "chatmd-agent", pid: process.pid, host: hostname(), startedAt: now() };
  let beat = 0;
  const write = (flag: "wx" | "r+"): void => {
    beat = now();
    writeFileSync(path, JSON.stringify({ ...mine, heartbeat: beat }), { flag });
  };
  const isMine = (holder: Json | undefined): boolean =>
    isJsonObject(holder) && holder.pid === mine.pid && holder.startedAt === mine.startedAt;
  const check = (): void => {
    const holder = readRecord(path);
    // It may have been swept away, as by `git clean`.
    if (holder === undefined) write("wx");
    else if (!isMine(holder)) onDisplaced?.("lost");
    else if (isMine(readRecord(requestPath(chatPath)))) onDisplaced?.("asked");
    // Written in place and at the same length, so that a reader never finds it empty.
    if (isMine(holder) && now() - beat >= HEARTBEAT_SECONDS) write("r+");
  };

  try {
    while (!isNew(() => write("wx"))) makeWay(chatPath);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(strings.cannotUse(chatPath, messageOf(error)));
  }
  const checks = setInterval(() => quietly(check), CHECK_MS).unref();
  return () => {
    clearInterval(checks);
    quietly(() => isMine(readRecord(path)) && rmSync(path));
  };
}

/** Whether a run, in any process, holds the chat. */
export function isLocked(chatPath: string): boolean {
  return liveHolder(lockPath(chatPath)) !== undefined;
}

/** Asks whoever holds the chat now to stop. Returns what withdraws the request. */
export function askHolderToStop(chatPath: string): () => void {
  writePrivateFile(requestPath(chatPath), JSON.stringify(liveHolder(lockPath(chatPath)) ?? {}));
  return () => rmSync(requestPath(chatPath), { force: true });
}

export function lockPath(chatPath: string): string {
  return join(dirname(chatPath), `.${basename(chatPath)}.lock`);
}

/** Where a rewrite is made ready. The name is fixed, so that what a crash leaves there can be cleared up. */
export function rewritePath(chatPath: string): string {
  return join(dirname(chatPath), `.${basename(chatPath)}.rewrite`);
}

function requestPath(chatPath: string): string {
  return join(stateFolder(chatPath), "take-over.json");
}

/** Clears up after a dead holder. One process at a time does, or the second would remove the first's new lock. */
function makeWay(chatPath: string): void {
  const path = lockPath(chatPath);
  const turn = `${path}.freeing`;
  const holder = liveHolder(path);
  if (holder && holder !== ARRIVING)
    throw new Failure(strings.locked(chatPath, `${holder.pid ?? "?"}`, `${holder.host ?? "?"}`));
  if (holder || !isNew(() => mkdirSync(turn))) {
    if (!isFresh(statSync(turn, { throwIfNoEntry: false })?.mtimeMs ?? Date.now())) remove(turn);
    sleepSync(10);
    return;
  }
  try {
    if (liveHolder(path)) return;
    rmSync(rewritePath(chatPath), { force: true });
    rmSync(path, { force: true });
  } finally {
    remove(turn);
  }
}

function liveHolder(path: string): JsonObject | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  if (stats.size === 0 && isFresh(stats.mtimeMs)) return ARRIVING;
  const holder = readRecord(path);
  if (!isJsonObject(holder) || typeof holder.heartbeat !== "number") return undefined;
  const dead = holder.host === hostname() && !isAlive(Number(holder.pid));
  return dead || Math.abs(now() - holder.heartbeat) > STALE_SECONDS ? undefined : holder;
}

function isFresh(time: number): boolean {
  return Math.abs(Date.now() - time) < MOMENT_MS;
}

function isNew(create: () => void): boolean {
  try {
    create();
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

function quietly(action: () => unknown): void {
  try {
    action();
  } catch {
    // A write to the chat meets the same fault and reports it, and a lock that stays behind lapses.
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function now(): number {
  return Math.floor(Date.now() / 1000);
}
