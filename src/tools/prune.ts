import { lstatSync, utimesSync, writeFileSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { DAY_MS } from "../storage/chat-state.ts";
import { dataFolder } from "../storage/folders.ts";
import { makePrivateFolder } from "../storage/private-files.ts";

/** In each entry of `folder`, what lies at `route` goes when it has not changed for `days`. */
const LIFETIMES = [
  { folder: "state", route: "temp", days: 7 },
  { folder: "state", route: "previous.md", days: 30 },
  { folder: "sandbox", route: "", days: 30 },
  { folder: "seen", route: "", days: 30 },
];
const KEPT_LOGS = 20;

/** Makes a chat's temp folder, and marks it as in use. */
export function useTempFolder(folder: string): void {
  makePrivateFolder(folder);
  utimesSync(folder, new Date(), new Date());
  void pruneCaches();
}

/** Removes what the tools keep in the data folder and no longer need. It looks once a day, and never fails. */
export async function pruneCaches(): Promise<void> {
  const data = dataFolder();
  const stamp = join(data, "pruned");
  try {
    if (Date.now() - (lstatSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return;
    writeFileSync(stamp, "", { mode: 0o600 });
  } catch {
    return;
  }
  for (const { folder, route, days } of LIFETIMES)
    for (const { path, time } of await datedEntries(join(data, folder), route))
      if (Date.now() - time > days * DAY_MS) await removeQuietly(path);
}

/** Keeps the latest logs of long output, since a chat in daily use never loses its temp folder. */
export async function pruneLogs(tempFolder: string): Promise<void> {
  const logs = (await datedEntries(tempFolder)).filter(({ path }) => /[\\/]output-\w{8}\.log$/.test(path));
  for (const { path } of logs.sort((a, b) => b.time - a.time).slice(KEPT_LOGS)) await removeQuietly(path);
}

export async function datedEntries(folder: string, route = ""): Promise<{ path: string; time: number }[]> {
  const entries = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name, route);
    const stat = await lstat(path).catch(() => undefined);
    if (stat) entries.push({ path, time: stat.mtimeMs });
  }
  return entries;
}

export function removeQuietly(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true }).catch(() => {});
}
