import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { readHead } from "../../chat/preamble.ts";
import { messageOf } from "../../common/failure.ts";
import { sha256 } from "../../common/hash.ts";
import { readChatText } from "../../storage/disk-file.ts";
import { dataFolder } from "../../storage/folders.ts";
import { readIfPresent, writePrivateFile } from "../../storage/private-files.ts";
import { readChat } from "../chat-settings.ts";
import { hasFlag, isDelegated, isSlimmable, titleOf, usageOf } from "./facts.ts";
import type { TotalUsage } from "./listed-chat.ts";

/** Part of the checksum, so that a cache of another shape counts as damaged. */
const SHAPE = "1";

/** What a chat held when its file had this `version`. A flag is absent when false, to keep the cache small. */
export interface Facts {
  readonly path: string;
  readonly version: number;
  readonly changed: number;
  readonly title: string;
  readonly usage: readonly [input: number, cached: number, output: number, reasoning: number, cost?: number];
  readonly pinned?: true;
  readonly archived?: true;
  readonly delegated?: true;
  readonly slimmable?: true;
  /** Its preamble has a fault, below which a flag may stand unread. */
  readonly doubtful?: true;
  readonly problem?: string;
}

export function usageIn({ usage: [input, cached, output, reasoning, cost] }: Facts): TotalUsage {
  return { input, cached, output, reasoning, ...(cost !== undefined && { cost }) };
}

/** As they were when last looked at. */
export function cachedFacts(name: string): Facts[] {
  return readCache(cachePath(name));
}

/** Reads only the chats that have changed since the cache of this name was written. */
export async function factsOf(name: string, finding: Promise<readonly string[]>): Promise<Facts[]> {
  const file = cachePath(name);
  const cached = readCache(file);
  // Checked while the search for files goes on in its own process.
  const current = new Map<string, Facts>();
  for (const facts of cached)
    if (versionOf(statOf(facts.path)) === facts.version) current.set(facts.path, facts);
  const all: Facts[] = [];
  let kept = 0;
  for (const path of await finding) {
    const known = current.get(path);
    const facts = known ?? (await readFacts(path));
    if (known) kept++;
    if (facts) all.push(facts);
  }
  const sound = all.filter(({ problem }) => !problem);
  if (kept !== cached.length || kept !== sound.length) writeCache(file, sound);
  return all;
}

async function readFacts(path: string): Promise<Facts | undefined> {
  // A first listing reads every chat, and the editor's other work goes on between them.
  await setImmediate();
  const stats = statOf(path);
  if (!stats) return undefined;
  const file = { path, version: versionOf(stats), changed: stats.mtimeMs };
  try {
    const chat = readChat(readChatText(path));
    const { input, cached, output, reasoning, cost } = usageOf(chat);
    return {
      ...file,
      title: titleOf(chat),
      usage:
        cost === undefined ? [input, cached, output, reasoning] : [input, cached, output, reasoning, cost],
      pinned: hasFlag(chat, "pinned") || undefined,
      archived: hasFlag(chat, "archived") || undefined,
      delegated: isDelegated(chat) || undefined,
      slimmable: isSlimmable(chat) || undefined,
      doubtful: readHead(chat.head).fault ? true : undefined,
    };
  } catch (error) {
    return { ...file, title: "", usage: [0, 0, 0, 0], problem: messageOf(error) };
  }
}

/** No program can set a file's change time, and the size tells apart two writes in one tick of the clock. */
function versionOf(stats: Stats | undefined): number {
  return stats ? Math.round(stats.ctimeMs * 1000) + stats.size : Number.NaN;
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function cachePath(name: string): string {
  return join(dataFolder(), "history", `${name}.txt`);
}

/** A checksum, a line end and JSON. Checking a sum is far quicker than checking ten thousand shapes. */
function readCache(file: string): Facts[] {
  try {
    const bytes = readIfPresent(file) ?? Buffer.of();
    const end = bytes.indexOf("\n");
    const json = bytes.subarray(end + 1);
    return bytes.toString("latin1", 0, end) === SHAPE + sha256(json) ? JSON.parse(json.toString()) : [];
  } catch {
    return [];
  }
}

function writeCache(file: string, facts: readonly Facts[]): void {
  const json = Buffer.from(JSON.stringify(facts));
  try {
    writePrivateFile(file, `${SHAPE}${sha256(json)}\n${json}`);
  } catch {
    // On a full or read-only disk the list is still right, only slower.
  }
}
