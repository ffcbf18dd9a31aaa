import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import type { Role } from "../../chat/markers.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { readReply, replyText } from "../../chat/reply.ts";
import { withoutMarkup } from "../history/facts.ts";
import { subjectOf, word } from "../transcript/steps.ts";
import { layoutOf, recentBlocks, type Span } from "./layout.ts";
import { strings } from "./strings.ts";

interface Item {
  readonly kind: Role | "call";
  readonly name: string;
  readonly detail: string;
  readonly first: number;
  /** The line that stands for it when the rest has scrolled away: for a message, its first words. */
  readonly heading: number;
}

export interface Entry extends Item, Span {
  readonly children: readonly Entry[];
}

const FIRST_WORDS = /[^\s#>*`-].{0,59}/u;

/** Each message, and within it what the model said and called in answer. Each reaches to the next. */
export function outlineOf(chat: Chat): Entry[] {
  const placed = recentBlocks(chat);
  const turns: { leader: Item; answers: Item[] }[] = [];
  for (const { block, first } of placed)
    for (const item of itemsOf(block)) {
      const moved = { ...item, first: first + item.first, heading: first + item.heading };
      const turn = turns.at(-1);
      if (turn?.leader.kind === "user" && block.role === "assistant") turn.answers.push(moved);
      else turns.push({ leader: moved, answers: [] });
    }
  const above = (next: Item | undefined, end: number): number => (next ? next.first - 1 : end);
  return turns.map(({ leader, answers }, index) => {
    const last = above(turns[index + 1]?.leader, placed.at(-1)?.last ?? 0);
    const children = answers.map((item, at) => ({
      ...item,
      last: above(answers[at + 1], last),
      children: [],
    }));
    return { ...leader, last, children };
  });
}

const itemsOf = perBlock((block): Item[] => {
  const { role: kind, raw } = block;
  const item = { kind, detail: "", first: 0, heading: 0 };
  if (isBlank(block)) return kind === "user" ? [{ ...item, name: strings.newMessage }] : [];
  if (kind === "tool_execute") return [];
  const words = firstWords(block);
  const name = words ?? strings[kind];
  if (kind === "user") return [{ ...item, name, heading: 1 }];
  if (kind !== "assistant") return [{ ...item, name, detail: strings[kind] }];
  const calls = (raw.includes("tool_call>") ? layoutOf(block).calls : []).map(
    ({ call, first }): Item => ({
      kind: "call",
      name: call.name.trim() || "?",
      detail: subjectOf(call)?.text ?? "",
      first,
      heading: first,
    }),
  );
  const said = { ...item, name, detail: word(bodyOf(block).note.model) ?? "" };
  return words || calls.length === 0 ? [said, ...calls] : calls;
});

function firstWords(block: Block): string | undefined {
  const text = block.role === "assistant" ? replyText(readReply(block)) : readProse(block);
  return FIRST_WORDS.exec(withoutMarkup(text.slice(0, 1000)).replace(/\*\*|`/g, ""))?.[0];
}
