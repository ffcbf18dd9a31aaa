import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { ownChatsFolder, timeStampedName } from "../storage/chat-folders.ts";
import { writePrivateFile } from "../storage/private-files.ts";
import { remembered, workspaceKey } from "../storage/workspace-record.ts";
import { withDefaultSkills } from "./skills/selection.ts";

const FILE_NAME = "chat.chat.md";

/** Starts a chat in the data folder, and returns its path. */
export function createOwnChat(roots: readonly string[], text: string): string {
  const path = join(ownChatsIn(roots), `chat-${timeStampedName()}`, FILE_NAME);
  writePrivateFile(path, withDefaultSkills(roots, text));
  return path;
}

/** The one that was changed last, of those started in this workspace. */
export function latestOwnChat(roots: readonly string[]): string | undefined {
  const folder = ownChatsIn(roots);
  if (!statSync(folder, { throwIfNoEntry: false })) return undefined;
  const chats = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name, FILE_NAME);
    const stats = entry.isDirectory() ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stats ? { path, changed: stats.mtimeMs } : [];
  });
  return chats.sort((a, b) => b.changed - a.changed)[0]?.path;
}

/** With those of the roots that a window had before these. */
export function ownChatFolders(roots: readonly string[]): string[] {
  return [ownChatsIn(roots), ...Object.keys(remembered(roots, "inherited").all())];
}

/** Holds a folder for each chat that was started in this workspace. */
export function ownChatsIn(roots: readonly string[]): string {
  return join(ownChatsFolder(), `${basename(roots[0] ?? "") || "none"}-${workspaceKey(roots).slice(0, 8)}`);
}
