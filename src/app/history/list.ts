import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { codeOf, messageOf } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { ownChatsFolder } from "../../storage/chat-folders.ts";
import { readChatText } from "../../storage/disk-file.ts";
import { isLocked } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { readChat } from "../chat-settings.ts";
import { isDelegated, titleOf, usageOf } from "./facts.ts";
import { cachedFacts, cacheFacts, type Facts } from "./facts-cache.ts";
import { findChats } from "./find.ts";
import type { ListedChat } from "./listed-chat.ts";

const UNUSED = { input: 0, cached: 0, output: 0, reasoning: 0 };

/** The workspace's chats, newest first. Only those that changed since the last listing are read. */
export async function listChats(roots: readonly string[]): Promise<ListedChat[]> {
  const cached = cachedFacts(roots);
  const known = new Map<string, Facts>();
  const ownFolder = realPath(ownChatsFolder());
  const chats: ListedChat[] = [];
  for (const path of await findChats(roots)) {
    const chat = { path, own: isInside(ownFolder, path), title: "", running: false, usage: UNUSED };
    let changed = 0;
    try {
      const stats = statSync(path);
      changed = stats.mtimeMs;
      const kept = cached.get(path);
      const isCurrent = kept?.size === stats.size && kept.changed === changed;
      const facts = isCurrent ? kept : { size: stats.size, changed, ...(await readFacts(path)) };
      known.set(path, facts);
      if (facts.delegated) continue;
      chats.push({ ...chat, changed, title: facts.title, usage: facts.usage, running: isLocked(path) });
    } catch (error) {
      if (codeOf(error) !== "ENOENT") chats.push({ ...chat, changed, problem: messageOf(error) });
    }
  }
  if (known.size !== cached.size || [...known].some(([path, facts]) => cached.get(path) !== facts))
    cacheFacts(roots, known);
  return chats.sort((a, b) => b.changed - a.changed);
}

async function readFacts(path: string): Promise<Omit<Facts, "size" | "changed">> {
  // A first listing reads every chat, and the editor's other work goes on between them.
  await setImmediate();
  const chat = readChat(readChatText(path));
  return { title: titleOf(chat), usage: usageOf(chat), delegated: isDelegated(chat) };
}
