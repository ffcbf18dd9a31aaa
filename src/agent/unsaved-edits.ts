import { type Edit, editBetween, growthOf } from "../chat/edit.ts";
import { type Chat, reparse, sliceChat, textOfChat } from "../chat/parse.ts";
import { type Queued, rawQueue, sentMessages, splitQueue } from "../chat/queue.ts";
import type { Journal, Leftovers, UnsavedDraft, UnsavedEdit } from "../storage/journal.ts";

/** The place of an edit is recognised by so many characters on each side. */
const CONTEXT = 200;
/** Only the first edit is looked for in the whole chat, and each other this near to where it should be. */
const FURTHEST_DRIFT = 10_000;

/** Journals what a run writes, until it is saved. */
export class UnsavedEditLog {
  /** Where the text of the latest entry lies now, for as long as more can be added to it. */
  private latest: { from: number; to: number } | undefined;
  private readonly queuedTexts = new Set<string>();
  /** As the entries since the last save give it. */
  private draft: string | undefined;

  constructor(private readonly journal: Journal) {}

  /** `before` gives the chat that the edit was planned for. */
  add(edit: Edit, before: () => Chat): void {
    const { latest } = this;
    const goesOn = latest?.to === edit.from && edit.from === edit.to;
    this.latest = undefined;
    this.journal.add(goesOn ? { more: edit.insert } : { passage: withContext(before(), edit) });
    this.latest = { from: goesOn ? latest.from : edit.from, to: edit.from + edit.insert.length };
  }

  /** Adds the difference between two versions of the chat, since later edits are found by the text before them. */
  addDifference(older: Chat, newer: Chat): void {
    const [before, now] = [textOfChat(older), textOfChat(newer)];
    if (before === now) return;
    const from = now.startsWith(before) ? before.length : editBetween(before, now).from;
    this.add({ from, to: older.length, insert: now.slice(from) }, () => older);
  }

  /** Adds the draft and the messages that now wait, if they have changed. */
  addQueue(older: readonly Queued[], newer: readonly Queued[], onDisk = false): void {
    this.addDraft(rawQueue(draftsIn(older)), rawQueue(draftsIn(newer)));
    const [before, now] = [sentMessages(older), sentMessages(newer)];
    if (rawQueue(before) === rawQueue(now)) return;
    if (onDisk) {
      // The file is now the newer one, and an earlier entry would bring back a message that has left it.
      if (this.journal.leftovers.queue) this.journal.add({ queue: { raw: "", replaces: [] } });
      return;
    }
    for (const { text } of [...before, ...now]) this.queuedTexts.add(text);
    this.journal.add({ queue: { raw: rawQueue(now), replaces: [...this.queuedTexts] } });
  }

  /** Keeps its place through an edit that is not journaled. */
  skip(edit: Edit): void {
    const { latest } = this;
    if (!latest || edit.from > latest.to) return;
    const shift = growthOf(edit);
    this.latest = edit.to < latest.from ? { from: latest.from + shift, to: latest.to + shift } : undefined;
  }

  /** Call it as a save begins, and what it returns once that has succeeded. */
  beginSave(): () => void {
    this.latest = undefined;
    this.draft = undefined;
    return this.journal.beginSave();
  }

  /** The person now keeps or drops the editor's text, and no later run may put it into what took its place. */
  fileWasReplaced(): void {
    this.latest = undefined;
    this.draft = undefined;
    this.journal.add({ replaced: true });
  }

  /** An editor backs up unsaved text only when it pauses, and a stream keeps it from pausing. */
  private addDraft(before: string, now: string): void {
    if (before === now) return;
    if (before !== this.draft) this.journal.add({ draft: before, kept: 0 });
    const kept = editBetween(before, now).from;
    this.journal.add({ draft: now.slice(kept), kept });
    this.draft = now;
  }
}

function withContext(chat: Chat, { from, to, insert }: Edit): UnsavedEdit {
  return {
    at: from,
    anchor: sliceChat(chat, Math.max(0, from - CONTEXT), from),
    removed: sliceChat(chat, from, to),
    following: sliceChat(chat, to, Math.min(to + CONTEXT, chat.length)),
    text: insert,
  };
}

/** The chat with the edits that it lacks, and the text of those that have no place in it any more. */
export function withUnsavedEdits(
  whole: Chat,
  edits: readonly UnsavedEdit[],
): { chat: Chat; unplaced: string } {
  let chat = whole;
  let unplaced = "";
  /** What someone typed above the edits has moved them by this much. */
  let shift = 0;
  let reach = Number.POSITIVE_INFINITY;
  for (const edit of edits.filter(({ text }) => text !== "")) {
    const { active } = splitQueue(chat);
    const { at, anchor, text } = edit;
    const from = placeAfter(anchor, active, at + shift, reach);
    reach = FURTHEST_DRIFT;
    const repair = from === undefined ? "unplaced" : repairAt(active, from, edit);
    // A later edit that fits shows that the earlier ones were there, and were changed on purpose.
    unplaced = repair === "unplaced" ? unplaced + text : "";
    if (from !== undefined) shift = from - at;
    if (typeof repair !== "string") chat = reparse(chat, repair);
  }
  return { chat, unplaced };
}

/** The edit that gives the file its journaled queue and draft. What the run never saw stays, below its own. */
export function queueRepair(whole: Chat, { queue: sent, draft }: Leftovers): Edit | undefined {
  const { active, queue } = splitQueue(whole);
  const others = queue.filter(({ text }) => !sent?.replaces.includes(text));
  const below = draft
    ? rawQueue(sentMessages(others)) + newestDraft(rawQueue(draftsIn(queue)), draft)
    : rawQueue(others);
  const insert = (sent?.raw ?? "") + below;
  return insert === rawQueue(queue) ? undefined : { from: active.length, to: whole.length, insert };
}

function draftsIn(queue: readonly Queued[]): Queued[] {
  return queue.filter(({ lane }) => lane === "draft");
}

/** Both, when a person has rewritten the one in the file since. */
function newestDraft(inFile: string, { raw, earlier }: UnsavedDraft): string {
  // The editor may have added a final newline.
  const saved = inFile.trimEnd();
  if (saved === raw.trimEnd()) return inFile;
  if (earlier.some((version) => version.trimEnd() === saved)) return raw;
  return inFile.startsWith(raw) ? inFile : raw + inFile;
}

/** Of the places that `anchor` stands before, the nearest to the `expected` one. */
function placeAfter(anchor: string, chat: Chat, expected: number, reach: number): number | undefined {
  const clamped = (place: number): number => Math.min(Math.max(place, 0), chat.length);
  const start = clamped(expected - anchor.length - reach);
  const text = sliceChat(chat, start, clamped(expected + reach));
  const likeliest = expected - anchor.length - start;
  const [nearest] = [text.lastIndexOf(anchor, likeliest), text.indexOf(anchor, likeliest)]
    .filter((found) => found >= 0)
    .sort((a, b) => Math.abs(a - likeliest) - Math.abs(b - likeliest));
  return nearest === undefined ? undefined : start + nearest + anchor.length;
}

function repairAt(chat: Chat, from: number, edit: UnsavedEdit): Edit | "present" | "unplaced" {
  const { removed, following = "", text } = edit;
  const end = Math.min(from + Math.max(text.length, removed.length) + CONTEXT, chat.length);
  const below = sliceChat(chat, from, end);
  if (below.startsWith(text)) return "present";
  if (below.slice(0, removed.length + CONTEXT) === removed + following)
    return { from, to: from + removed.length, insert: text };
  // A part of it was saved, and the editor may have added a final newline to that.
  return end === chat.length && text.startsWith(below.trimEnd())
    ? { from, to: end, insert: text }
    : "unplaced";
}
