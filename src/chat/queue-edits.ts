import { withLf } from "../common/line-ends.ts";
import { appendBlock, isEmpty, userBody, WAITING_NOTE, withLineEnds } from "./blocks.ts";
import { bodyOf } from "./body.ts";
import { type Edit, editBetween } from "./edit.ts";
import { findLinks } from "./links.ts";
import { blockMarker } from "./markers.ts";
import { type Note, noteLine, splitNotes } from "./notes.ts";
import { type Block, type Chat, sliceChat } from "./parse.ts";
import { type Lane, type Queued, rawQueue, splitQueue } from "./queue.ts";

export const DRAFT_OPENING = `\n${blockMarker("user")}${noteLine({ queued: "draft" })}`;

/** A message is named by its text, since its place changes as the run goes on. */
export interface QueuedName {
  readonly message: string;
  /** Which of several with that text. Once their number has changed, it names none. */
  readonly twin?: { readonly index: number; readonly of: number };
}

export type EntryChange =
  | { readonly kind: "force"; readonly lane: Lane }
  | { readonly kind: "move"; readonly to: number }
  | { readonly kind: "edit"; readonly text: string }
  | { readonly kind: "drop" };

export type QueueChange =
  | { readonly kind: "add"; readonly text: string; readonly links?: readonly string[]; readonly lane?: Lane }
  | (QueuedName & EntryChange)
  /** As `force`, for the first message with that text that is still unsorted. */
  | { readonly kind: "sort"; readonly message: string; readonly lane: Lane; readonly note: Note }
  /** Shift+Enter: sends the draft, or opens one. */
  | { readonly kind: "submit" };

export function nameIn(queue: readonly Queued[], entry: Queued): QueuedName {
  const twins = queue.filter(({ text }) => text === entry.text);
  const twin = { index: twins.indexOf(entry), of: twins.length };
  return { message: entry.text, ...(twins.length > 1 && { twin }) };
}

/** Undefined when the message is no longer queued. */
export function queueEdit(chat: Chat, change: QueueChange): Edit | undefined {
  const { active, queue } = splitQueue(chat);
  const raws = changed(queue, change, (text) => withLineEnds(chat, text));
  return raws && smallest(chat, active.length, raws.join(""));
}

/** Moves messages out of the queue, to the end of the conversation. */
export function admitEdit(chat: Chat, admits: (entry: Queued) => boolean): Edit | undefined {
  const { active, queue } = splitQueue(chat);
  const turns = queue.filter(admits).map(({ block, lane }) => {
    const { queued: _, ...note } = bodyOf(block).note;
    return lane === "draft"
      ? typedText(block)
      : bodyWith(block, { ...note, steer: lane !== "later" || undefined });
  });
  if (turns.length === 0) return undefined;
  const last = active.blocks.at(-1);
  // The empty block that a result leaves for the next reply would stand above the message.
  const above =
    last?.role === "assistant" && isEmpty(last)
      ? { ...active, blocks: active.blocks.slice(0, -1), length: active.length - last.raw.length }
      : active;
  const { from, insert } = appendBlock(above, "user", turns.join(`\n${blockMarker("user")}`));
  return smallest(chat, from, insert + rawQueue(queue.filter((entry) => !admits(entry))));
}

function changed(
  queue: readonly Queued[],
  change: QueueChange,
  inFile: (text: string) => string,
): string[] | undefined {
  const raws = queue.map(({ raw }) => raw);
  const spell = (block: Block, note: Note): string => inFile(formatEntry(block, note));
  const draftAt = queue.findIndex(({ lane }) => lane === "draft");
  if (change.kind === "add") {
    const entry = spell(literal(change.text, change.links), { queued: change.lane ?? "sorting" });
    return raws.toSpliced(draftAt < 0 ? raws.length : draftAt, 0, entry);
  }
  if (change.kind === "submit") {
    const draft = queue[draftAt];
    if (!draft) return [...raws, inFile(DRAFT_OPENING)];
    return draft.text === "" ? raws : raws.with(draftAt, spell(draft.block, { queued: "sorting" }));
  }
  const twins = queue.filter(({ text }) => text === change.message);
  const entry = change.kind === "sort" ? twins.find(({ lane }) => lane === "sorting") : named(twins, change);
  if (!entry) return undefined;
  const index = queue.indexOf(entry);
  switch (change.kind) {
    case "force":
      return raws.with(index, spell(entry.block, { queued: change.lane }));
    case "sort":
      return raws.with(index, spell(entry.block, { ...change.note, queued: change.lane }));
    case "edit": {
      const { exact: _, ...note } = bodyOf(entry.block).note;
      return raws.with(index, spell(edited(entry.block, change.text), { ...note, queued: entry.lane }));
    }
    case "move":
      return raws.toSpliced(index, 1).toSpliced(Math.max(0, change.to), 0, entry.raw);
    case "drop":
      return raws.toSpliced(index, 1);
  }
}

function named(twins: readonly Queued[], { twin }: QueuedName): Queued | undefined {
  if (!twin) return twins[0];
  return twins.length === twin.of ? twins[twin.index] : undefined;
}

function formatEntry(block: Block, note: Note): string {
  const body = bodyWith(block, { ...bodyOf(block).note, ...note });
  return `\n${blockMarker("user")}${body}\n${blockMarker("assistant")}${WAITING_NOTE}`;
}

function bodyWith(block: Block, note: Note): string {
  const { text, exact } = bodyOf(block);
  return `${exact ? text : text.trimEnd()}\n${noteLine(note)}`;
}

/** Exactly as it stands, since the person may still be typing. */
function typedText(block: Block): string {
  const { above, below } = splitNotes(block.raw.slice(block.bodyStart));
  return withLf(above + below).replace(above === "" ? /^\n/ : "", "");
}

function literal(text: string, links?: readonly string[]): Block {
  const marker = blockMarker("user");
  return { role: "user", raw: marker + userBody(text, links), bodyStart: marker.length };
}

/** The links that it had are still links, if the new text keeps them. */
function edited(block: Block, text: string): Block {
  const body = bodyOf(block).text;
  const kept = findLinks(body).filter(({ start, end }) => text.includes(body.slice(start, end)));
  const words = kept.reduce((rest, { start, end }) => rest.replace(body.slice(start, end), ""), text);
  return literal(
    kept.length > 0 ? words.trim() : text,
    kept.map(({ target }) => target),
  );
}

/** Replaces all from `from` on, but leaves alone what stays the same, where a caret may be. */
function smallest(chat: Chat, from: number, text: string): Edit {
  const edit = editBetween(sliceChat(chat, from, chat.length), text);
  return { from: from + edit.from, to: from + edit.to, insert: edit.insert };
}
