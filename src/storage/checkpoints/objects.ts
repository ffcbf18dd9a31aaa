import { existsSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "../../common/failure.ts";
import { sha256 } from "../../common/hash.ts";
import { dataFolder } from "../folders.ts";
import { whenFreeSync } from "../held-files.ts";
import { makePrivateFolder, readIfPresent } from "../private-files.ts";
import { strings } from "./strings.ts";

export function checkpointsFolder(): string {
  return join(dataFolder(), "checkpoints");
}

export function objectPath(hash: string): string {
  return join(checkpointsFolder(), "objects", hash.slice(0, 2), hash.slice(2));
}

/** Stores these bytes once for all chats, and returns their hash. */
export function putObject(data: Buffer | string): string {
  const hash = sha256(data);
  const path = objectPath(hash);
  // The size tells one that a loss of power left empty. The time keeps pruning away until a record names it.
  if (statSync(path, { throwIfNoEntry: false })?.size === Buffer.byteLength(data)) {
    utimesSync(path, new Date(), new Date());
    return hash;
  }
  const unfinished = `${path}.${process.pid}`;
  if (!existsSync(dirname(path))) makePrivateFolder(dirname(path));
  writeFileSync(unfinished, data, { mode: 0o600 });
  whenFreeSync(() => renameSync(unfinished, path));
  return hash;
}

class ObjectGone extends Failure {}

export function getObject(hash: string): Buffer {
  const bytes = readIfPresent(objectPath(hash));
  if (bytes && sha256(bytes) === hash) return bytes;
  // Otherwise a damaged one would stand in for every later copy of those bytes.
  if (bytes) rmSync(objectPath(hash), { force: true });
  throw new ObjectGone(strings.objectGone);
}

/** What `read` gives, unless it needs an object that is missing or damaged. */
export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ObjectGone) return undefined;
    throw error;
  }
}
