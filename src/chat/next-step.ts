import { bodyOf } from "./body.ts";
import type { Call } from "./calls.ts";
import type { Block, Chat } from "./parse.ts";
import { lastTurn, pairResults } from "./turns.ts";

export type Step =
  | { readonly kind: "idle" }
  /** The unanswered calls of the reply in hand, in order. */
  | { readonly kind: "call"; readonly calls: readonly Call[] }
  /** `continues` is the reply that the model goes on with, in a new block. */
  | { readonly kind: "ask"; readonly continues?: Block }
  /** The model goes on inside the block of `reply`. */
  | { readonly kind: "continue"; readonly reply: Block };

/** With `resume`, a person has asked to go on with the last reply even if it looks finished. */
export function nextStep(chat: Chat, resume = false): Step {
  const turn = lastTurn(chat);
  if (!turn) return { kind: "idle" };
  if (turn.block.role === "user") return { kind: "ask" };

  const below = chat.blocks.slice(turn.index + 1);
  const last = below.at(-1);
  const { answers } = pairResults(turn);
  const calls = answers.flatMap(({ call, result }) => (result ? [] : call));
  // A call in the first spelling is history, unless a person put a block for its result below it.
  if (calls[0] && (!calls[0].old || last?.role === "tool_execute")) return { kind: "call", calls };
  if (turn.results.length > 0) return { kind: "ask" };

  const reply = turn.block;
  const finished = below.some((block) => block.role === "user") && bodyOf(reply).note.stop === undefined;
  if (finished && !resume && last?.role !== "assistant") return { kind: "idle" };
  if (answers.length > 0) return { kind: "ask" };
  const inPlace = last?.role !== "assistant" && below.every((block) => bodyOf(block).text === "");
  return inPlace ? { kind: "continue", reply } : { kind: "ask", continues: reply };
}

/** The calls that the next step would answer. */
export function waitingCalls(chat: Chat): readonly Call[] {
  const step = nextStep(chat);
  return step.kind === "call" ? step.calls : [];
}
