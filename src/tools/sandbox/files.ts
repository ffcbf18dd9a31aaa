import { chmodSync, type Dirent, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { isInsideAny } from "../../common/paths.ts";
import { dataFolder } from "../../storage/folders.ts";
import { makePrivateFolder, writePrivateFile } from "../../storage/private-files.ts";
import { realPath } from "../../storage/real-path.ts";
import { statsAt } from "../../storage/stats.ts";

// A command may have left anything in the workspace, so to the sandbox a path that fails is a path that is absent.

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function resolved(path: string): string {
  return attempt(() => realPath(path)) ?? path;
}

/** Follows the user's own link, but not one that a command could have made to get at its target. */
export function resolvedOutside(roots: readonly string[], path: string): string {
  return isInsideAny(roots, path) ? path : resolved(path);
}

export function entriesOf(folder: string): Dirent[] | undefined {
  return attempt(() => readdirSync(folder, { withFileTypes: true }));
}

export function ensureFolder(path: string): void {
  attempt(() => makePrivateFolder(path));
}

const SMALL_BYTES = 4_000_000;

/** Reads only a small regular file: never through a link, and never a pipe that would block. */
export function smallFile(path: string): Buffer | undefined {
  const stat = statsAt(path);
  return stat?.isFile() && stat.size < SMALL_BYTES ? attempt(() => readFileSync(path)) : undefined;
}

/** Where no command can swap a file for a link to something else. What lies there lapses in time. */
export function storeFolder(): string {
  return join(resolved(dataFolder()), "sandbox");
}

/** A file with this content. */
export function standIn(content: string | Buffer, executable = false): string {
  const path = join(storeFolder(), sha256(content).slice(0, 32) + (executable ? "x" : ""));
  if (existsSync(path)) return path;
  writePrivateFile(path, content);
  if (executable) chmodSync(path, 0o700);
  return path;
}
