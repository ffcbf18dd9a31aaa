import { withLineEnds } from "./blocks.ts";
import { bodyOf, isBlank } from "./body.ts";
import { findCalls } from "./calls.ts";
import type { Edit } from "./edit.ts";
import { findBlockMarkers, mayBecomeMarker } from "./markers.ts";
import { hasNote } from "./notes.ts";
import { type Block, blockStart, type Chat, parseChat } from "./parse.ts";
import { isSlot, splitQueue } from "./queue.ts";
import { DRAFT_OPENING } from "./queue-edits.ts";
import { readReply } from "./reply.ts";

/**
 * Words that a person typed at the end of the file while a run was under way lie in the model's or a tool's
 * block. This edit makes them a draft. The file shows which they are when they stand below a closing note. In
 * a reply that is still open, only the run knows: they lie beyond its `writePosition`.
 */
export function claimTyping(chat: Chat, writePosition?: number): Edit | undefined {
  const index = chat.blocks.findLastIndex((block) => block.role !== "user" && !isBlank(block));
  const block = chat.blocks[index];
  if (!block) return undefined;
  const typed =
    bodyOf(block).belowNotes.trim() !== "" && isClosed(block)
      ? typedBelowNote(chat, block, index)
      : typedInReply(chat, block, index, writePosition);
  if (typed.trim() === "" || mayBecomeMarker(typed.trim())) return undefined;
  const from = blockStart(chat, index + 1) - typed.length;
  return { from, to: from, insert: withLineEnds(chat, DRAFT_OPENING) };
}

/**
 * The edit that `plan` gives for the text as it was `sent`, if the person has typed on at its end since: those
 * words become a draft. Otherwise, the edit for the present `text`.
 */
export function editAboveTyping(sent: string, text: string, plan: (text: string) => Edit): Edit {
  const typed = text.startsWith(sent) ? text.slice(sent.length) : "";
  if (typed.trim() === "" || !isPlainTyping(typed)) return plan(text);
  const edit = plan(sent);
  if (edit.to !== sent.length) return plan(text);
  return { ...edit, insert: edit.insert + withLineEnds(parseChat(sent), DRAFT_OPENING) };
}

/** False for text that brings structure of its own, as what a checkout or a redo adds does. */
export function isPlainTyping(text: string): boolean {
  return findBlockMarkers(text).length === 0 && !hasNote(text);
}

/** A reply with no calls is not: a person may be writing on in the model's name, for it to go on from there. */
function isClosed(block: Block): boolean {
  if (block.role === "tool_execute") return !bodyOf(block).note.waiting;
  return isSlot(block) || (block.role === "assistant" && readReply(block).calls.length > 0);
}

function typedBelowNote(chat: Chat, block: Block, index: number): string {
  const typed = bodyOf(block).belowNotes.replace(/^\r?\n?/, "");
  const isHistory =
    chat.blocks.slice(index + 1).some((below) => !isBlank(below)) && splitQueue(chat).queue.length === 0;
  return isHistory || findCalls(typed.trim()).length > 0 ? "" : typed;
}

function typedInReply(chat: Chat, block: Block, index: number, writePosition: number | undefined): string {
  if (writePosition === undefined || block.role !== "assistant") return "";
  const offset = writePosition - blockStart(chat, index);
  const typed = offset < block.bodyStart ? "" : block.raw.slice(offset);
  const isLast = splitQueue(chat).active.blocks.length === index + 1;
  return isLast && isPlainTyping(typed) ? typed : "";
}
