import { bodyOf, isBlank, readProse } from "./body.ts";
import { type Block, blockStart, type Chat, lineEndOf, perBlock } from "./parse.ts";

const LANES = ["draft", "sorting", "steer", "later"] as const;

/** `draft`: being typed. `steer`: joins the task at the next tool boundary. `later`: a task of its own. */
export type Lane = (typeof LANES)[number];

/** A message that was sent during a run, and waits at the end of the file. */
export interface Queued {
  readonly lane: Lane;
  readonly text: string;
  readonly block: Block;
  /** With the line end above it and its reply slot below. */
  readonly raw: string;
}

const LAST_LINE_END = /(?:\r\n|\n|\r)$/;

const withoutLastLineEnd = perBlock((block): Block => {
  const raw = block.raw.slice(0, -2) + block.raw.slice(-2).replace(LAST_LINE_END, "");
  return { ...block, raw, bodyStart: Math.min(block.bodyStart, raw.length) };
});

/**
 * `active` is the chat that a run works on. The line end above the queue is the queue's, so a reply can grow
 * at the end of `active` as it does at the end of a file.
 */
export function splitQueue(chat: Chat): { active: Chat; queue: readonly Queued[] } {
  const { blocks } = chat;
  const lastOutput = blocks.findLastIndex(
    (block) => block.role !== "user" && !isBlank(block) && !isSlot(block),
  );
  const offset = blocks.slice(lastOutput + 1).findIndex((block) => laneOf(block) !== undefined);
  if (offset < 0) return { active: chat, queue: [] };
  const first = lastOutput + 1 + offset;
  const above = blocks[first - 1];
  const last = above && withoutLastLineEnd(above);
  const length = blockStart(chat, first) - (above && last ? above.raw.length - last.raw.length : 0);
  const active = { ...chat, length, blocks: last ? blocks.slice(0, first - 1).concat(last) : [] };
  return { active, queue: entriesOf(blocks.slice(first), lineEndOf(chat)) };
}

/** The place of a queued message's reply. The caret often rests there, so any text in it is a person's. */
export function isSlot(block: Block): boolean {
  return block.role === "assistant" && bodyOf(block).note.waiting === true;
}

function laneOf(block: Block): Lane | undefined {
  return block.role === "user" ? LANES.find((lane) => lane === bodyOf(block).note.queued) : undefined;
}

function entriesOf(blocks: readonly Block[], lineEnd: string): Queued[] {
  const starts = blocks.flatMap((block, index) => (block.role === "user" ? { block, index } : []));
  return starts.map(({ block, index }, position) => {
    const end = starts[position + 1]?.index;
    const raw = blocks.slice(index, end).reduce((text, next) => text + next.raw, lineEnd);
    const lane = laneOf(block) ?? "draft";
    return {
      lane,
      text: readProse(block),
      block,
      raw: end === undefined ? raw : raw.replace(LAST_LINE_END, ""),
    };
  });
}

export function sentMessages(queue: readonly Queued[]): Queued[] {
  return queue.filter(({ lane }) => lane !== "draft");
}

export function rawQueue(queue: readonly Queued[]): string {
  return queue.map(({ raw }) => raw).join("");
}
