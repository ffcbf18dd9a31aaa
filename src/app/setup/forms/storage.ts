import { join } from "node:path";
import { clearData, namesIn, sizeOf } from "../../../storage/data-folder.ts";
import { dataFolder } from "../../../storage/folders.ts";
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

export function clearCaches(): Promise<void> {
  return clearData(CACHES);
}
