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

export function writeChatRoots(chatPath: string, roots: readonly string[]): void {
  writePrivateFile(recordOf(chatPath), JSON.stringify(roots), { fsync: false });
}

export function forgetChatRoots(chatPath: string): void {
  const record = recordOf(chatPath);
  if (existsSync(record)) rmSync(record);
}

function recordOf(chatPath: string): string {
  return join(stateFolder(realPath(chatPath)), "roots.json");
}
