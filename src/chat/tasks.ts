import { bodyOf, isBlank, readProse } from "./body.ts";
import type { Block, Chat } from "./parse.ts";

interface Task {
  readonly text: string;
  /** The messages that joined it while it ran. */
  readonly steers: readonly string[];
}

/** The last request in a chat that has no queue below it. */
export function currentTask(chat: Chat, read = readProse): Task | undefined {
  const [text, ...steers] = taskBlocks(chat).filter(isMessage).map(read);
  return text === undefined ? undefined : { text, steers };
}

/** From the last request on. */
export function taskBlocks({ blocks }: Chat): Chat["blocks"] {
  const start = blocks.findLastIndex((block) => isMessage(block) && !bodyOf(block).note.steer);
  return blocks.slice(Math.max(start, 0));
}

function isMessage(block: Block): boolean {
  return block.role === "user" && !isBlank(block);
}
