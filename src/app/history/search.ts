import { dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Block, Chat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { reference } from "../../chat/references.ts";
import { showBlock } from "../../chat/show.ts";
import { escapeRegExp } from "../../common/regexp.ts";
import { type Assets, chatAssets } from "../../storage/assets.ts";
import { assetsFolder } from "../../storage/chat-folders.ts";
import { readChatTextOrEmpty } from "../../storage/disk-file.ts";
import { statsAt } from "../../storage/stats.ts";
import { readChat } from "../chat-settings.ts";
import { outputOf } from "../transcript/steps.ts";
import { blocksOf, shownTurns } from "../transcript/turn-view.ts";
import { isListed, titleOf } from "./facts.ts";
import { findMatchingChats } from "./find.ts";
import type { Hit } from "./view.ts";

/** Reading this many chats costs less than another pass of ripgrep. */
const FEW_CHATS = 50;
const EXCERPT = { before: 30, after: 90 };
/** What a file may hold in another spelling: any sign, and the first letter of an escaped link. */
const ESCAPABLE = /[^\p{L}\p{N}\P{ASCII}]|a(?=ttached)/giu;

interface Searched {
  readonly roots: readonly string[];
  /** Other folders of the product's own chats. */
  readonly moreOwn?: readonly string[];
  readonly assetsPath: string;
}

interface Patterns {
  readonly phrase: RegExp;
  /** The longest first. */
  readonly words: readonly RegExp[];
}

/** The turns that hold every word of the query, in any letter case. The newest chats come first. */
export async function searchChats(searched: Searched, query: string, limit: number): Promise<Hit[]> {
  const typed = query.match(/[^\s\p{Cc}]+/gu) ?? [];
  const words = typed.toSorted((a, b) => b.length - a.length);
  const patterns = { phrase: patternOf(typed), words: words.map((word) => patternOf([word])) };
  const hits: Hit[] = [];
  for (const path of await candidates(searched, words)) {
    if (hits.length >= limit) break;
    await setImmediate();
    hits.push(...hitsIn(path, searched.assetsPath, patterns).slice(0, limit - hits.length));
  }
  return hits;
}

function patternOf(words: readonly string[]): RegExp {
  return new RegExp(words.map(escapeRegExp).join("\\s+"), "iu");
}

/** Ripgrep tells which files may match. It reads them as stored, so only parsing tells which do. */
async function candidates(
  { roots, moreOwn = [], assetsPath }: Searched,
  words: readonly string[],
): Promise<string[]> {
  let paths: string[] | undefined;
  for (const word of words) {
    if (paths && paths.length <= FEW_CHATS) break;
    const holding = new Set(await findMatchingChats(roots, moreOwn, assetsPath, storedPattern(word)));
    paths = paths?.filter((path) => holding.has(path)) ?? [...holding];
  }
  const dated = (paths ?? []).map((path) => ({ path, changed: statsAt(path)?.mtimeMs ?? 0 }));
  return dated.sort((a, b) => b.changed - a.changed).map(({ path }) => path);
}

/** A sign may be stored as a reference, or with a backslash in a JSON value; a marker gains a `%`. */
function storedPattern(word: string): string {
  return word.replace(ESCAPABLE, (sign) => {
    const code = sign.charCodeAt(0).toString(16);
    const plain = `${/["\\]/.test(sign) ? "\\\\?" : ""}\\x${code}${sign === "%" ? "+" : ""}`;
    return `(?:${plain}|${reference(sign.toUpperCase())}|\\\\u00${code})`;
  });
}

function hitsIn(path: string, assetsPath: string, { phrase, words: patterns }: Patterns): Hit[] {
  const text = readChatTextOrEmpty(path);
  const whole = readChat(text);
  const chat = splitQueue(whole).active;
  const [first] = patterns;
  if (!first || !isListed(path, chat)) return [];
  const assets = chatAssets(dirname(path), assetsFolder(path, assetsPath));
  const title = titleOf(chat);
  const lineOf = lineCounter(chat, whole.length - text.length);
  return shownTurns(chat).flatMap((turn, index): Hit | [] => {
    const said = blocksOf(turn).map((block) => ({ block, words: wordsOf(block, assets) }));
    if (!patterns.every((pattern) => said.some(({ words }) => pattern.test(words)))) return [];
    const shown = said.some(({ words }) => phrase.test(words)) ? phrase : first;
    const { block, words } = said.find(({ words }) => shown.test(words)) ?? { block: turn.block, words: "" };
    const line = lineOf(block, Math.max(0, block.raw.search(shown)));
    return { path, title, turn: index, line, role: block.role, excerpt: excerptOf(words, shown) };
  });
}

function wordsOf(block: Block, assets: Assets): string {
  if (block.role === "tool_execute") return outputOf(block, assets).text;
  const { text, thinking = "", calls } = showBlock(block);
  return [text, thinking, ...calls.flatMap((call) => [call.name, ...leavesOf(call.arguments)])].join("\n");
}

function leavesOf(value: unknown): string[] {
  return typeof value === "object" && value ? Object.values(value).flatMap(leavesOf) : [`${value}`];
}

/** For blocks in their order. `added` is the length of a marker that the file itself lacks. */
function lineCounter({ head, blocks }: Chat, added: number): (block: Block, offset: number) => number {
  const linesIn = (text: string): number => text.match(/\r\n|\n|\r/g)?.length ?? 0;
  let line = linesIn(head) + (added > 0 ? 0 : 1);
  let next = 0;
  return (block, offset) => {
    for (; next < blocks.length && blocks[next] !== block; next++) line += linesIn(blocks[next]?.raw ?? "");
    return line + linesIn(block.raw.slice(0, offset));
  };
}

function excerptOf(text: string, pattern: RegExp): Hit["excerpt"] {
  const { 0: match = "", index = 0 } = pattern.exec(text) ?? { index: 0, 0: "" };
  const [start, end] = [index - EXCERPT.before, index + match.length + EXCERPT.after];
  const flat = (part: string): string => part.replace(/\s+/g, " ").replace(/\p{Cs}/gu, "");
  return [
    (start > 0 ? "…" : "") + flat(text.slice(Math.max(0, start), index)).trimStart(),
    flat(match),
    flat(text.slice(index + match.length, end)).trimEnd() + (end < text.trimEnd().length ? "…" : ""),
  ];
}
