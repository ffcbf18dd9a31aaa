import { diffArrays } from "diff";
import { bodyOf, isBlank, tidy } from "../../chat/body.ts";
import type { Block, Chat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { sha256 } from "../../common/hash.ts";
import type { Timeline } from "../../storage/checkpoints/ledger.ts";

/** A message with all that follows it, up to the next one. */
export interface UserTurn {
  readonly message: Block;
  readonly below: Block[];
}

/** The turns that a rewind counts, from 1: every user block that holds text and is not queued. */
export function userTurns(chat: Chat): UserTurn[] {
  const turns: UserTurn[] = [];
  for (const block of splitQueue(chat).active.blocks) {
    if (block.role === "user" && !isBlank(block)) turns.push({ message: block, below: [] });
    else turns.at(-1)?.below.push(block);
  }
  return turns;
}

/** Two for each turn, its message's and its first reply's. Either finds the turn when the other is edited. */
export function fingerprints(chat: Chat): string[] {
  // Its note tells a reply from another with the same words.
  const of = (block: Block | undefined): string =>
    block ? sha256(`${block.role} ${bodyOf(block).note.in} ${tidy(bodyOf(block).text)}`).slice(0, 8) : "";
  return userTurns(chat).flatMap(({ message, below }) => [
    of(message),
    of(below.find((block) => block.role === "assistant" && !isBlank(block))),
  ]);
}

/** Renumbers the spans for a chat that a person may have edited since they were recorded. */
export function renumberSpans<T extends Timeline>(timeline: T, turns: readonly string[]): T {
  const matches = new Map<number, number>();
  let [old, fresh] = [0, 0];
  const comparator = (one: string, other: string): boolean => one !== "" && one === other;
  for (const { added, removed, count } of diffArrays([...timeline.turns], [...turns], { comparator })) {
    if (!added && !removed)
      for (let step = 0; step < count; step++) matches.set((old + step) >> 1, (fresh + step) >> 1);
    if (!added) old += count;
    if (!removed) fresh += count;
  }
  const renumbered = (turn: number): number => {
    for (let index = turn - 1; index >= 0; index--) {
      const match = matches.get(index);
      if (match !== undefined) return match + 1;
    }
    return 0;
  };
  return {
    ...timeline,
    turns,
    spans: timeline.spans.map((span) => ({ ...span, turn: renumbered(span.turn) })),
  };
}
