import { mkdtempSync, renameSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { codeOf } from "../../common/failure.ts";
import { dataFolder } from "../../storage/folders.ts";
import { makePrivateFolder } from "../../storage/private-files.ts";

/** A free place in the trash that keeps the name of `path`. */
export function placeInTrash(path: string): string {
  const trash = join(dataFolder(), "trash");
  makePrivateFolder(trash);
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  return join(mkdtempSync(join(trash, `${time}-`)), basename(path));
}

/** Works across disks too, where the original goes only once the copy is whole. */
export async function move(from: string, to: string): Promise<void> {
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await rm(from, { recursive: true });
  }
}
