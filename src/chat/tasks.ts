import { bodyOf, isBlank, readProse } from "./body.ts";
import type { Chat } from "./parse.ts";

export interface Task {
  readonly text: string;
  /** The messages that joined it while it ran. */
  readonly steers: readonly string[];
}

/** The last request in a chat that has no queue below it. */
export function currentTask({ blocks }: Chat): Task | undefined {
  const messages = blocks.filter((block) => block.role === "user" && !isBlank(block));
  const start = messages.findLastIndex((block) => !bodyOf(block).note.steer);
  const [text, ...steers] = messages.slice(Math.max(start, 0)).map(readProse);
  return text === undefined ? undefined : { text, steers };
}
