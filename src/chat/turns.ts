import { isBlank } from "./body.ts";
import type { Call } from "./calls.ts";
import type { Role } from "./markers.ts";
import type { Block, Chat } from "./parse.ts";
import { readReply } from "./reply.ts";
import { readResult } from "./results.ts";

const SPOKEN: readonly Role[] = ["user", "assistant", "tool_execute"];

/** A user or assistant block with the `tool_execute` blocks below it. */
export interface Turn {
  readonly block: Block;
  readonly results: Block[];
}

export interface Pairing {
  /** One entry for each call, in order. */
  readonly answers: readonly { readonly call: Call; readonly result?: Block }[];
  /** Results that answer no call. */
  readonly strays: readonly Block[];
}

function isSpoken(block: Block): boolean {
  return SPOKEN.includes(block.role) && !isBlank(block);
}

/** A `tool_execute` block at the very top leads a turn of its own. */
export function turnsOf(blocks: Chat["blocks"]): Turn[] {
  const turns: Turn[] = [];
  for (const block of blocks) {
    if (!isSpoken(block)) continue;
    const last = turns.at(-1);
    if (block.role === "tool_execute" && last) last.results.push(block);
    else turns.push({ block, results: [] });
  }
  return turns;
}

/** `index` is that of the turn's first block. */
export function lastTurn({ blocks }: Chat): (Turn & { index: number }) | undefined {
  const index = blocks.findLastIndex((block) => isSpoken(block) && block.role !== "tool_execute");
  const [turn] = index < 0 ? [] : turnsOf(blocks.slice(index));
  return turn && { ...turn, index };
}

/** By id where the file has ids, and by order otherwise. */
export function pairResults({ block, results }: Turn): Pairing {
  const calls = block.role === "assistant" ? readReply(block).calls : [];
  if (calls.length === 0) return { answers: [], strays: results };
  const ids = new Set(calls.map((call) => call.id));
  const byId = new Map<string | undefined, Block>();
  const inOrder: Block[] = [];
  for (const result of results) {
    const { id } = readResult(result);
    if (id !== undefined && ids.has(id) && !byId.has(id)) byId.set(id, result);
    else inOrder.push(result);
  }
  let used = 0;
  const answers = calls.map((call) => {
    const result = byId.get(call.id) ?? inOrder[used++];
    byId.delete(call.id);
    return { call, result };
  });
  return { answers, strays: inOrder.slice(used) };
}

/** What the model still sees: the last summary, and the blocks below it. */
export function inContext({ blocks }: Chat): { summary?: Block; blocks: Chat["blocks"] } {
  const index = blocks.findLastIndex((block) => block.role === "summary" && !isBlank(block));
  return { summary: blocks[index], blocks: index < 0 ? blocks : blocks.slice(index + 1) };
}
