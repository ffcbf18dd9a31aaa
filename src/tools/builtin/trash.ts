import { mkdtempSync, renameSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { codeOf, Failure, messageOf } from "../../common/failure.ts";
import { dataFolder } from "../../storage/folders.ts";
import { whenFree } from "../../storage/held-files.ts";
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
    await whenFree(() => renameSync(from, to));
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await rm(from, { recursive: true, maxRetries: 3 }).catch((fault) => {
      throw new Failure(`A whole copy is at ${to}, but some of the original remains: ${messageOf(fault)}`);
    });
  }
}
