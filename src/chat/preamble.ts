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
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const FRONT_MATTER =
  /^\s*(?:---[ \t]*[\r\n].*?[\r\n](?:---|\.\.\.)|\+\+\+[ \t]*[\r\n].*?[\r\n]\+\+\+)[ \t]*(?=[\r\n]|$)/s;
const ENTRY = /^([A-Za-z_][\w.-]*)\s*=\s*(.*)$/s;
const UNDERLINE = /^(?:={3,}|-{3,})$/;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '"': '"', "'": "'", "“": "”", "‘": "’" };

export function readHead(head: string): Preamble {
  const entries: PreambleEntry[] = [];
  const lines = meaningfulLines(head);
  const first = lines.findIndex(({ text }) => text !== "");
  let inComment = false;
  for (const [index, { text }] of lines.entries()) {
    const line = index + 1;
    const [, key, spelled = ""] = ENTRY.exec(text) ?? [];
    if (inComment || text.startsWith("<!--")) inComment = !text.endsWith("-->");
    else if (key) {
      const value = unquote(spelled);
      if (value === undefined) return { entries, fault: { line, kind: "quote" } };
      entries.push({ key, value, line });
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
  for (const { text, start } of meaningfulLines(chat.head)) {
    if (isKnownKey(ENTRY.exec(text)?.[1] ?? "")) from = undefined;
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
  const current = lines.findLast((line) => ENTRY.exec(line.text)?.[1] === key);
  if (current) return { from: current.start, to: current.end, insert: entry };
  const first = lines.find((line) => line.text !== "");
  const from = first?.start ?? chat.head.length;
  const above = from === 0 || /[\r\n]/.test(text[from - 1] ?? "") ? "" : "\n";
  const below = first && ENTRY.test(first.text) ? "\n" : "\n\n";
  return { from, to: from, insert: withLineEnds(chat, above + entry + below) };
}

/** The head's lines, trimmed, with those of its front matter made blank. */
function meaningfulLines(head: string): Line[] {
  const skipped = FRONT_MATTER.exec(head)?.[0].length ?? 0;
  return Array.from(head.matchAll(/([^\r\n]*)(?:\r\n|\n|\r|$)/g), ({ 1: line = "", index: start }) => ({
    text: start < skipped ? "" : line.trim(),
    start,
    end: start + line.length,
  }));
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

/** A sentence or a mistyped setting is no title: dropping it in silence would lose what someone meant. */
function isTitle(line: string, isFirst: boolean, below: string | undefined): boolean {
  if (UNDERLINE.test(below ?? "")) return true;
  return isFirst && line.length <= 80 && !/^[a-z=]|[.?!。？！]$/.test(line);
}
