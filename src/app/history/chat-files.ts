import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isChatPath } from "../../common/chat-path.ts";
import { ownChatsFolder, stateFolder } from "../../storage/chat-folders.ts";
import { recordStateOwner } from "../../storage/chat-state.ts";
import { realPath } from "../../storage/real-path.ts";
import { move } from "../../tools/builtin/trash.ts";

/** Whether the product started it, and keeps it in the data folder. */
export function isOwn(realChatPath: string): boolean {
  return dirname(dirname(dirname(realChatPath))) === realPath(ownChatsFolder());
}

/** What goes when the chat goes: its folder, if that is its own and no branch shares it. Else only its file. */
export function fileOrFolderOf(realChatPath: string): string {
  const folder = dirname(realChatPath);
  const isOther = (name: string): boolean => isChatPath(name) && name !== basename(realChatPath);
  return isOwn(realChatPath) && !readdirSync(folder).some(isOther) ? folder : realChatPath;
}

/** What the chats in one of the product's folders share: all but those chats and their locks. */
export function sharedIn(folder: string): string[] {
  return readdirSync(folder).filter((name) => !/\.chat\.md(?:\.lock)?$/i.test(name));
}

/** The journal, snapshots and checkpoints follow a chat that has moved. Both paths are real. */
export async function moveState(from: string, to: string): Promise<void> {
  await replaceWith(stateFolder(from), stateFolder(to));
  recordStateOwner(to);
}

/** What lies at `to` is left from a chat that is gone. */
export async function replaceWith(from: string, to: string): Promise<void> {
  if (from === to || !existsSync(from)) return;
  rmSync(to, { recursive: true, force: true });
  await move(from, to);
}
