import type { Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { dataFolder } from "../../storage/folders.ts";
import { readIfPresent, writePrivateFile } from "../../storage/private-files.ts";
import { statsAt } from "../../storage/stats.ts";
import type { ChatFacts } from "./facts.ts";

const FORMAT = 4;

/** What a chat held when its file had this `version`. */
export interface IndexedChat extends ChatFacts {
  readonly path: string;
  readonly version: number;
  readonly changed: number;
}

/** As last written, with no look at the files. One that is missing or damaged is empty. */
export function readIndex(name: string): IndexedChat[] {
  try {
    const { format, chats } = JSON.parse(`${readIfPresent(indexPath(name))}`);
    return format === FORMAT && Array.isArray(chats) ? chats : [];
  } catch {
    return [];
  }
}

/** The chats at these paths, of which only the new and changed ones are read. */
export async function refreshIndex(name: string, finding: Promise<string[]>): Promise<IndexedChat[]> {
  const indexed = readIndex(name);
  const [paths, known] = await Promise.all([finding, unchanged(indexed)]);
  const chats: IndexedChat[] = [];
  for (const path of paths) {
    const chat = known.get(path) ?? (await indexChat(path));
    if (chat) chats.push(chat);
  }
  // One that could not be read is tried again next time.
  const readable = chats.filter(({ problem }) => !problem);
  const isSame = readable.length === indexed.length && readable.every(({ path }) => known.has(path));
  if (!isSame) writeIndex(name, readable);
  return chats;
}

async function unchanged(indexed: readonly IndexedChat[]): Promise<Map<string, IndexedChat>> {
  const known = new Map<string, IndexedChat>();
  let count = 0;
  for (const chat of indexed) {
    // The search for files goes on in its own process, but stalls when nobody reads its pipe.
    if (count++ % 500 === 0) await setImmediate();
    if (versionOf(statsAt(chat.path)) === chat.version) known.set(chat.path, chat);
  }
  return known;
}

async function indexChat(path: string): Promise<IndexedChat | undefined> {
  // A first listing reads every chat, and the editor's other work goes on between them.
  await setImmediate();
  const { readFacts } = await import("./facts.ts");
  const stats = statsAt(path);
  return stats && { path, version: versionOf(stats), changed: stats.mtimeMs, ...readFacts(path) };
}

/** No program can set a file's change time, and the size tells apart two writes in one tick of the clock. */
function versionOf(stats: Stats | undefined): number {
  return stats ? Math.round(stats.ctimeMs * 1000) + stats.size : Number.NaN;
}

function writeIndex(name: string, chats: readonly IndexedChat[]): void {
  try {
    writePrivateFile(indexPath(name), JSON.stringify({ format: FORMAT, chats }), { fsync: false });
  } catch {
    // On a full or read-only disk the list is still right, only slower.
  }
}

function indexPath(name: string): string {
  return join(dataFolder(), "history", `${name}.txt`);
}
