import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import { realPath } from "../../storage/real-path.ts";
import type { DataKind, StorageView } from "./views.ts";

/** Made again when they are needed. The model lists are not here: they hold the user's exclusions. */
const CACHES = ["history", "mcp", "quirks"];

/** A folder that is not named counts as a record, which is never cleared. */
function kindOf(folder: string): DataKind {
  if (CACHES.includes(folder)) return "caches";
  if (["trash", "deleted", "recovered"].includes(folder)) return "recovery";
  return folder === "chats" ? "chats" : "records";
}

export async function storageView(): Promise<StorageView> {
  const folder = dataFolder();
  const bytes = { chats: 0, records: 0, recovery: 0, caches: 0 };
  for (const name of await namesIn(folder)) bytes[kindOf(name)] += await sizeOf(join(folder, name));
  return { folder, bytes };
}

/** All that is in the data folder, less the settings if both XDG folders are the same. */
export async function dataNames(): Promise<string[]> {
  const settings =
    realPath(dataFolder()) === realPath(configFolder()) ? ["config.json", "skills", "templates"] : [];
  return (await namesIn(dataFolder())).filter((name) => !settings.includes(name));
}

export function clearCaches(): Promise<void> {
  return clearData(CACHES);
}

export async function clearData(names: readonly string[]): Promise<void> {
  for (const name of names) await rm(join(dataFolder(), name), { recursive: true, force: true });
}

/** Links are not followed. What vanishes meanwhile, as a run's temp files do, counts for nothing. */
export async function sizeOf(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const sizes = await Promise.all((await namesIn(path)).map((name) => sizeOf(join(path, name))));
  return sizes.reduce((sum, size) => sum + size, 0);
}

export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
