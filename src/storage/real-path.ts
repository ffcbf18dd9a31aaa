import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf } from "../common/failure.ts";

/** Where a write to `path` would land: links and letter case are resolved even if the end does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
  }
  if (dirname(path) === path) return path;
  const folder = realPath(dirname(path));
  const candidate = join(folder, basename(path));
  const target = danglingTarget(candidate);
  return target === undefined ? candidate : realPath(resolve(folder, target));
}

function danglingTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
