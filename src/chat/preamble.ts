import { withLineEnds } from "./blocks.ts";
import type { Edit } from "./edit.ts";
import { blockMarker } from "./markers.ts";
import { type Chat, parseChat } from "./parse.ts";

/** `line` counts from 1. */
export interface PreambleEntry {
  readonly key: string;
  readonly value: string;
  readonly line: number;
}

interface Preamble {
  readonly entries: readonly PreambleEntry[];
  /** The first line that is neither a setting, a comment nor a title. */
  readonly fault?: { readonly line: number; readonly kind: "text" | "quote" };
}

type IsKnownKey = (key: string) => boolean;

interface Line {
  /** Trimmed. Empty in front matter. */
  readonly text: string;
  readonly setting?: { readonly key: string; readonly spelled: string };
  readonly start: number;
  readonly end: number;
}

const FRONT_MATTER =
  /^\s*(?:---[ \t]*[\r\n].*?[\r\n](?:---|\.\.\.)|\+\+\+[ \t]*[\r\n].*?[\r\n]\+\+\+)[ \t]*(?=[\r\n]|$)/s;
const ENTRY = /^([A-Za-z_][\w.-]*)\s*=\s*(.*)$/s;
/** However it is spelled, since passing over it would offer tools that someone meant to withhold. */
const STRICT_MODE = /^mode\s*[:：=]\s*["']?(plan|chat)["']?(?:\s+#.*)?$/i;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '"': '"', "'": "'", "“": "”", "‘": "’" };

export function readHead(head: string): Preamble {
  const entries: PreambleEntry[] = [];
  const lines = meaningfulLines(head);
  const first = lines.findIndex(({ text }) => text !== "");
  let inComment = false;
  for (const [index, { text, setting }] of lines.entries()) {
    const line = index + 1;
    if (inComment || text.startsWith("<!--")) inComment = !text.endsWith("-->");
    else if (setting) {
      const value = unquote(setting.spelled);
      if (value === undefined) return { entries, fault: { line, kind: "quote" } };
      entries.push({ key: setting.key, value, line });
    } else if (!isDecoration(text) && !isTitle(text, index === first, lines[index + 1]?.text))
      return { entries, fault: { line, kind: "text" } };
  }
  return { entries };
}

/** Text that stands above no marker, or above a reply, is a user turn: this edit gives it its marker. */
export function missingUserMarker(chat: Chat, isKnownKey: IsKnownKey): Edit | undefined {
  const role = chat.blocks[0]?.role;
  if (role !== undefined && (role !== "assistant" || !readHead(chat.head).fault)) return undefined;
  let from: number | undefined;
  for (const { text, setting, start } of meaningfulLines(chat.head)) {
    if (setting && isKnownKey(setting.key)) from = undefined;
    else if (text !== "") {
      from ??= start;
      if (!text.startsWith("#")) break;
    }
  }
  return from === undefined ? undefined : { from, to: from, insert: withLineEnds(chat, blockMarker("user")) };
}

export function setPreambleValue(text: string, key: string, value: string): Edit {
  const chat = parseChat(text);
  const oneLine = value.replace(/\s+/g, " ");
  const entry = `${key}=${oneLine.includes('"') ? `'${oneLine.replaceAll("'", "’")}'` : `"${oneLine}"`}`;
  const lines = meaningfulLines(chat.head);
  const { entries, fault } = readHead(chat.head);
  const current = lines[(entries.findLast((entry) => entry.key === key)?.line ?? 0) - 1];
  if (current?.text) return { from: current.start, to: current.end, insert: entry };
  const firstIndex = lines.findIndex(({ text }) => text !== "");
  const [first, second] = [lines[firstIndex], lines[firstIndex + 1]];
  // A plain title is one only while it comes first.
  if (first && chat.blocks.length > 0 && !fault && isPlainTitle(first, second))
    return { from: first.end, to: first.end, insert: withLineEnds(chat, `\n\n${entry}`) };
  const from = first?.start ?? chat.head.length;
  const above = from === 0 || /[\r\n]/.test(text[from - 1] ?? "") ? "" : "\n";
  const below = first?.setting ? "\n" : "\n\n";
  return { from, to: from, insert: withLineEnds(chat, above + entry + below) };
}

function meaningfulLines(head: string): Line[] {
  const skipped = FRONT_MATTER.exec(head)?.[0].length ?? 0;
  return Array.from(head.matchAll(/([^\r\n]*)(?:\r\n|\n|\r|$)/g), ({ 1: line = "", index: start }) => {
    const text = start < skipped ? "" : line.trim();
    // In front matter, an indented line belongs to another key.
    const [, mode] = STRICT_MODE.exec(text || line.trimEnd()) ?? [];
    const [, key, spelled = ""] = mode ? ["", "mode", mode] : (ENTRY.exec(text) ?? []);
    return { text, setting: key ? { key, spelled } : undefined, start, end: start + line.length };
  });
}

function unquote(spelled: string): string | undefined {
  const closing = CLOSING_QUOTES[spelled[0] ?? ""];
  if (!closing) return spelled.split("#", 1)[0]?.trim();
  const withoutComment = spelled.slice(0, spelled.indexOf(closing, 1) + 1);
  const quoted = /^\s*#/.test(spelled.slice(withoutComment.length)) ? withoutComment : spelled;
  return quoted.length > 1 && quoted.endsWith(closing) ? quoted.slice(1, -1) : undefined;
}

function isDecoration(line: string): boolean {
  return line === "" || line.startsWith("#") || UNDERLINE.test(line);
}

function isPlainTitle({ text, setting }: Line, below: Line | undefined): boolean {
  return !setting && !isDecoration(text) && !text.startsWith("<!--") && !UNDERLINE.test(below?.text ?? "");
}

/** A sentence or a mistyped setting is no title: dropping it in silence would lose what someone meant. */
function isTitle(line: string, isFirst: boolean, below: string | undefined): boolean {
  if (UNDERLINE.test(below ?? "")) return true;
  return isFirst && line.length <= 80 && !/^[a-z=]|[.?!。？！]$/.test(line);
}
