import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { configFolder, dataFolder } from "./folders.ts";
import { realPath } from "./real-path.ts";

/** All that is in the data folder, less the settings if both XDG folders are the same. */
export async function dataNames(): Promise<string[]> {
  const settings =
    realPath(dataFolder()) === realPath(configFolder()) ? ["config.json", "skills", "templates"] : [];
  return (await namesIn(dataFolder())).filter((name) => !settings.includes(name));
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
