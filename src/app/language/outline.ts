import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import type { Role } from "../../chat/markers.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { readReply, replyText } from "../../chat/reply.ts";
import { asString } from "../../common/json.ts";
import { withoutContext } from "../context-chat.ts";
import { withoutMarkup } from "../history/facts.ts";
import { subjectOf } from "../transcript/steps.ts";
import { layoutOf, placedBlocks } from "./layout.ts";
import { strings } from "./strings.ts";

interface Item {
  readonly kind: Role | "call";
  readonly name: string;
  readonly detail: string;
  /** In lines from its block's marker. */
  readonly offset: number;
}

export interface Entry extends Omit<Item, "offset"> {
  readonly first: number;
  /** The line that stands for it when the rest has scrolled away: for a message, its first words. */
  readonly heading: number;
  last: number;
  readonly children: Entry[];
}

const FIRST_WORDS = /[^\s#>*`-].{0,59}/u;

/** Each message, and within it what the model said and called in answer. Each reaches to the next. */
export function outlineOf(chat: Chat): Entry[] {
  const placed = placedBlocks(chat);
  const turns: Entry[] = [];
  for (const { block, first } of placed)
    for (const { kind, name, detail, offset } of itemsOf(block)) {
      const turn = turns.at(-1);
      const line = first + offset;
      const heading = kind === "user" && !isBlank(block) ? line + 1 : line;
      const siblings = turn?.kind === "user" && block.role === "assistant" ? turn.children : turns;
      siblings.push({ kind, name, detail, first: line, heading, last: line, children: [] });
    }
  extendToNext(turns, placed.at(-1)?.last ?? 0);
  return turns;
}

function extendToNext(entries: readonly Entry[], end: number): void {
  for (const [index, entry] of entries.entries()) {
    entry.last = (entries[index + 1]?.first ?? end + 1) - 1;
    extendToNext(entry.children, entry.last);
  }
}

const itemsOf = perBlock((block): Item[] => {
  const { role: kind, raw } = block;
  const item = { kind, detail: "", offset: 0 };
  if (isBlank(block)) return kind === "user" ? [{ ...item, name: strings.newMessage }] : [];
  if (kind === "tool_execute") return [];
  const words = firstWords(block);
  const name = words ?? strings[kind];
  if (kind === "user") return [{ ...item, name }];
  if (kind !== "assistant") return [{ ...item, name, detail: strings[kind] }];
  const calls = (raw.includes("tool_call>") ? layoutOf(block).calls : []).map(
    ({ call, first }): Item => ({
      kind: "call",
      name: call.name.trim() || "?",
      detail: subjectOf(call)?.text ?? "",
      offset: first,
    }),
  );
  const said = { ...item, name, detail: asString(bodyOf(block).note.model) ?? "" };
  return words || calls.length === 0 ? [said, ...calls] : calls;
});

function firstWords(block: Block): string | undefined {
  const text = block.role === "assistant" ? replyText(readReply(block)) : withoutContext(readProse(block));
  return FIRST_WORDS.exec(withoutMarkup(text.slice(0, 1000)).replace(/\*\*|`/g, ""))?.[0];
}
