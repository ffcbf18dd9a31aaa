import { sep } from "node:path";
import { ownChatsFolder } from "../../storage/chat-folders.ts";
import { isLocked } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { workspaceKey } from "../../storage/workspace-record.ts";
import { type IndexedChat, readIndex, refreshIndex } from "./chat-index.ts";
import { findChats } from "./find.ts";
import type { ListedChat, Listing, ListQuery } from "./view.ts";

/** The workspace's chats, and those in the folders `moreOwn`: the pinned ones first, then the newest. */
export async function listChats(
  roots: readonly string[],
  query: ListQuery,
  moreOwn: readonly string[] = [],
): Promise<Listing> {
  const { archived = false, filter = "", limit, unchecked } = query;
  const key = workspaceKey([...roots, ...moreOwn]);
  const all = unchecked ? readIndex(key) : await refreshIndex(key, findChats(roots, moreOwn));
  const ownFolder = realPath(ownChatsFolder()) + sep;
  const folders = roots.map(realPath);
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  const searchedText = ({ title, path }: IndexedChat): string => {
    const root = folders.find((folder) => path.startsWith(folder));
    return (path.startsWith(ownFolder) ? title : `${title} ${path.slice(root?.length)}`).toLowerCase();
  };
  const chosen = all
    .filter((chat) => !chat.unlisted && Boolean(chat.archived) === archived)
    .filter((chat) => words.every((word) => searchedText(chat).includes(word)))
    .sort(inListOrder);
  const chats = chosen.slice(0, limit).map((chat) => listed(chat, chat.path.startsWith(ownFolder)));
  return { chats, total: chosen.length };
}

function inListOrder(a: IndexedChat, b: IndexedChat): number {
  return Number(!a.pinned) - Number(!b.pinned) || b.changed - a.changed || (a.path < b.path ? -1 : 1);
}

function listed(chat: IndexedChat, own: boolean): ListedChat {
  const { path, title, changed, pinned = false, archived = false, usage, problem } = chat;
  return { path, own, title, changed, running: !problem && isLocked(path), pinned, archived, usage, problem };
}
