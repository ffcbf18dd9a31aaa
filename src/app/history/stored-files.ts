import { basename, dirname } from "node:path";
import { bodyOf } from "../../chat/body.ts";
import { type Block, parseChat } from "../../chat/parse.ts";
import { readResult } from "../../chat/results.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { resolveLink } from "../../common/paths.ts";
import { type Assets, chatAssets } from "../../storage/assets.ts";
import { readChatTextOrEmpty } from "../../storage/disk-file.ts";
import { realPath } from "../../storage/real-path.ts";

// The limits hold for the chats of every workspace and every time, whatever `assetsPath` was there and then.
// So what a run stored is known by its name.

const STORED_NAME = /^(?:tool-result|task)-\d{8}-\d{6}-\w{6}\.(?:\w+|chat\.md)$/;

export function hasStoredName(path: string): boolean {
  return STORED_NAME.test(basename(path));
}

/** The long results, images and sub-tasks of these chats, and of those sub-tasks. */
export function storedFiles(chatPaths: readonly string[]): Set<string> {
  const files = new Set(chatPaths);
  for (const file of files) {
    const { blocks } = parseChat(isChatPath(file) ? readChatTextOrEmpty(file) : "");
    for (const target of blocks.flatMap(targetsIn).filter(hasStoredName))
      files.add(resolveLink(dirname(file), target));
  }
  for (const path of chatPaths) files.delete(path);
  return files;
}

/** Reads what lies in the chat's own folder, and what its runs stored elsewhere. */
export function assetsAnywhere(folder: string): Assets {
  const own = chatAssets(folder, folder);
  const holding = (target: string): Assets =>
    chatAssets(folder, realPath(dirname(resolveLink(folder, target))));
  return { ...own, read: (target) => (hasStoredName(target) ? holding(target) : own).read(target) };
}

function targetsIn(block: Block): string[] {
  if (block.role !== "tool_execute") return [];
  const { chat } = bodyOf(block).note;
  const links = readResult(block).pieces.flatMap((piece) => (piece.type === "link" ? piece.target : []));
  return typeof chat === "string" ? [...links, chat] : links;
}
