import { constants, renameSync, rmSync, type Stats, statSync } from "node:fs";
import { access, copyFile, open } from "node:fs/promises";
import { codeOf, Failure } from "../common/failure.ts";
import { oneAtATime } from "../common/one-at-a-time.ts";
import { stateFolder } from "./chat-folders.ts";
import { recordStateOwner, recoveryCopyOf } from "./chat-state.ts";
import { mayBeHeld, whenFree } from "./held-files.ts";
import { rewritePath } from "./lock.ts";
import { makePrivateFolder } from "./private-files.ts";
import { strings } from "./strings.ts";

/** Two rewrites of one chat would keep taking the ready file from each other. */
const inTurn = oneAtATime();

/**
 * Replaces a chat atomically, without holding up the stream while the disk syncs, and gives the new file's
 * stats. Undefined, with nothing changed, when someone else has written to it or has begun to.
 */
export function rewrite(
  path: string,
  bytes: Buffer,
  old: Stats,
  isUnchanged: () => boolean,
): Promise<Stats | undefined> {
  return inTurn(async () => {
    // Replacing a file takes only the right to write to its folder.
    await access(path, constants.W_OK);
    // A full data folder must not keep a chat that lies elsewhere from being saved.
    await keepRecoveryCopy(path).catch(() => {});
    return replace(path, bytes, old, isUnchanged);
  });
}

async function replace(
  path: string,
  bytes: Buffer,
  old: Stats,
  isUnchanged: () => boolean,
): Promise<Stats | undefined> {
  const ready = rewritePath(path);
  rmSync(ready, { force: true });
  // Another process, such as a window that sets the chat's mode, may put its own half-written file there.
  const isOurs = (): boolean => statSync(ready, { throwIfNoEntry: false })?.size === bytes.length;
  try {
    const stats = await writeLike(old, ready, bytes);
    const isReplaced = await whenFree(() => {
      if (!isUnchanged() || !isOurs()) return false;
      renameSync(ready, path);
      return true;
    }).catch((error: unknown) => {
      throw mayBeHeld(error) ? new Failure(strings.chatHeld(path)) : error;
    });
    if (isReplaced) return stats;
    if (isOurs()) rmSync(ready, { force: true });
  } catch (error) {
    if (codeOf(error) === "EEXIST") return undefined;
    rmSync(ready, { force: true });
    throw error;
  }
  return undefined;
}

async function writeLike({ mode, uid, gid }: Stats, path: string, bytes: Buffer): Promise<Stats> {
  const file = await open(path, "wx", mode);
  try {
    await file.writeFile(bytes);
    // Not every disk knows owners and modes, and only root may give a file away.
    await file.chown(uid, gid).catch(() => {});
    await file.chmod(mode).catch(() => {});
    await file.sync();
    return await file.stat();
  } finally {
    await file.close();
  }
}

async function keepRecoveryCopy(path: string): Promise<void> {
  makePrivateFolder(stateFolder(path));
  await copyFile(path, recoveryCopyOf(path), constants.COPYFILE_FICLONE);
  recordStateOwner(path);
}
