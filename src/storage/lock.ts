import { rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { codeOf, Failure, messageOf } from "../common/failure.ts";
import { isJsonObject, type JsonObject } from "../common/json.ts";
import { readRecord } from "./private-files.ts";
import { strings } from "./strings.ts";

const HEARTBEAT_SECONDS = 5;
const STALE_SECONDS = 15;

/** Takes the lock that chat.md uses too, and returns what frees it. */
export function lockChat(chatPath: string): () => void {
  const path = lockPath(chatPath);
  const mine = { owner: "chatmd-agent", pid: process.pid, host: hostname(), startedAt: now() };
  const write = (flag: "wx" | "r+"): void =>
    writeFileSync(path, JSON.stringify({ ...mine, heartbeat: now() }), { flag });
  const isMine = (): boolean => {
    const holder = readRecord(path);
    return isJsonObject(holder) && holder.pid === mine.pid && holder.startedAt === mine.startedAt;
  };

  for (let taken = false; !taken; ) {
    try {
      write("wx");
      taken = true;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw new Failure(strings.cannotUse(chatPath, messageOf(error)));
      const holder = liveHolder(path);
      if (holder)
        throw new Failure(strings.locked(chatPath, `${holder.pid ?? "?"}`, `${holder.host ?? "?"}`));
      rmSync(path, { force: true });
    }
  }

  const heartbeat = setInterval(() => {
    try {
      // Written in place and at the same length, so that a reader never finds it empty.
      if (isMine()) write("r+");
    } catch {
      // The next write to the chat meets the same fault, and reports it.
    }
  }, HEARTBEAT_SECONDS * 1000).unref();
  return () => {
    clearInterval(heartbeat);
    if (isMine()) rmSync(path, { force: true });
  };
}

/** Whether a run, in any process, holds the chat. */
export function isLocked(chatPath: string): boolean {
  return liveHolder(lockPath(chatPath)) !== undefined;
}

function lockPath(chatPath: string): string {
  return join(dirname(chatPath), `.${basename(chatPath)}.lock`);
}

function liveHolder(path: string): JsonObject | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  // Its holder has created it and is about to write.
  if (stats.size === 0 && Date.now() - stats.mtimeMs < 1000) return {};
  const holder = readRecord(path);
  if (!isJsonObject(holder) || typeof holder.heartbeat !== "number") return undefined;
  const dead = holder.host === hostname() && !isAlive(Number(holder.pid));
  return dead || Math.abs(now() - holder.heartbeat) > STALE_SECONDS ? undefined : holder;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function now(): number {
  return Math.floor(Date.now() / 1000);
}
