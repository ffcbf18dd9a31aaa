// The workspace folders that a chat goes on in when the terminal names none. The chat itself cannot say.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "./chat-folders.ts";
import { readRecord, writePrivateFile } from "./private-files.ts";
import { realPath } from "./real-path.ts";

export function readChatRoots(chatPath: string): string[] | undefined {
  const roots = readRecord(recordOf(chatPath));
  return Array.isArray(roots) ? roots.map(String) : undefined;
}

/** Only several roots are kept: their names are in the chat's paths, which mean nothing in any one folder. */
export function recordChatRoots(chatPath: string, roots: readonly string[]): void {
  const record = recordOf(chatPath);
  if (roots.length > 1) writePrivateFile(record, JSON.stringify(roots), { fsync: false });
  else if (existsSync(record)) rmSync(record);
}

function recordOf(chatPath: string): string {
  return join(stateFolder(realPath(chatPath)), "roots.json");
}
