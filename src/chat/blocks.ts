import { hasImageName } from "../common/media.ts";
import { bodyOf, guardBodyStart, isBlank, tidy } from "./body.ts";
import type { Edit } from "./edit.ts";
import { escapeLinks, linkTo } from "./links.ts";
import { blockMarker, type Role } from "./markers.ts";
import { type Note, noteLine, splitNotes } from "./notes.ts";
import { type Block, blockStart, type Chat, lineEndOf } from "./parse.ts";
import { encodeReferences } from "./references.ts";

/** Fills a `tool_execute` block whose call waits, since chat.md would run an empty one unasked. */
export const WAITING_NOTE = noteLine({ waiting: true });

/** A message that quotes a merge conflict must not make the chat look as if it had one. */
const CONFLICT_OPENING = /^<(?=<{6}(?: |$))/gm;

function attachmentLink(path: string): string {
  const name = path.split(/[\\/]/).at(-1) ?? path;
  return `${hasImageName(name) ? "!" : ""}${linkTo(path, name)}`;
}

/** The body of a user block that holds `text` literally, and brings in only the files in `attachments`. */
export function userBody(text: string, attachments: readonly string[] = [], note: Note = {}): string {
  const spelled = guardBodyStart(escapeLinks(encodeReferences(text, CONFLICT_OPENING)));
  const lines = [spelled, attachments.map(attachmentLink).join("\n")].filter((part) => part !== "");
  const fields = { ...note, exact: tidy(spelled) !== spelled || undefined };
  return `${lines.join("\n\n")}\n${noteLine(fields)}`;
}

export function userBlock(text: string, note?: Note): string {
  return blockMarker("user") + userBody(text, [], note);
}

export function summaryBlock(text: string, note: Note): string {
  return blockMarker("summary") + userBody(text, [], note);
}

/**
 * The edit that ends the file with a block of this role, and with `body`. An empty last block of that role
 * is used; an empty last user block, which only invites typing, gives way.
 */
export function appendBlock(chat: Chat, role: Role, body = ""): Edit {
  const last = chat.blocks.at(-1);
  const atEnd = (from: number, insert: string): Edit => ({
    from,
    to: chat.length,
    insert: withLineEnds(chat, insert + body),
  });
  if (last && isBlank(last)) {
    const start = blockStart(chat, chat.blocks.length - 1);
    if (last.role === role && bodyOf(last).note.waiting) return atEnd(start + last.bodyStart, "");
    if (last.role === role && isEmpty(last)) return atEnd(chat.length, /[\r\n]$/.test(last.raw) ? "" : "\n");
    if (last.role === "user") return atEnd(start, blockMarker(role));
  }
  return atEnd(chat.length, gapAfter(last?.raw ?? chat.head) + blockMarker(role));
}

/** The edit that removes what follows a reply's last word, its note too, so that the reply can go on. */
export function reopenReply(chat: Chat, index: number, reply: Block): Edit {
  const { above, below } = splitNotes(reply.raw.slice(reply.bodyStart));
  const kept = below.trimEnd();
  // Spaces after the last word stay: they may be where the next word goes.
  const spaces = /^[ \t]*/.exec(above.slice(above.trimEnd().length))?.[0] ?? "";
  const length = bodyOf(reply).exact || kept !== "" ? above.length : above.trimEnd().length + spaces.length;
  return { from: blockStart(chat, index) + reply.bodyStart + length, to: chat.length, insert: kept };
}

/** Not even a note. */
export function isEmpty(block: Block): boolean {
  return isBlank(block) && Object.keys(bodyOf(block).note).length === 0;
}

export function withLineEnds(chat: Chat, text: string): string {
  const lineEnd = lineEndOf(chat);
  return lineEnd === "\n" ? text : text.replaceAll("\n", lineEnd);
}

/** What it takes to leave one blank line below `text`. */
function gapAfter(text: string): string {
  if (text === "") return "";
  const lineEnds = text.slice(text.trimEnd().length).match(/\r\n|\n|\r/g)?.length ?? 0;
  return "\n".repeat(Math.max(/[\r\n]$/.test(text) ? 0 : 1, 2 - lineEnds));
}
