import { bodyOf } from "../chat/body.ts";
import type { Note } from "../chat/notes.ts";
import { parseChat } from "../chat/parse.ts";
import type { Profile } from "../config/profile.ts";
import { costOf } from "../providers/cost.ts";
import type { Usage } from "../providers/reply.ts";
import { readChatTextOrEmpty } from "../storage/disk-file.ts";

const FIELDS = ["in", "cached", "out", "reasoning", "cost"] as const;

/** Tokens and dollars, by the names that notes give them. */
export type Spending = { readonly [Field in (typeof FIELDS)[number]]?: number };

export function spendingOf(usage: Usage | undefined, { prices }: Profile): Spending {
  const cost = usage && prices && costOf(usage, prices);
  return { in: usage?.input, cached: usage?.cached, out: usage?.output, reasoning: usage?.reasoning, cost };
}

/** Whatever is zero is left out. Anyone can edit a note, so what is no amount counts as nothing. */
export function addSpending(notes: readonly Note[]): Spending {
  const totals = FIELDS.map((field) => {
    const total = notes.reduce((sum, { [field]: value }) => sum + (isAmount(value) ? value : 0), 0);
    return [field, Number(total.toFixed(6)) || undefined];
  });
  return Object.fromEntries(totals);
}

export function spentIn(chatPath: string): Spending {
  return addSpending(parseChat(readChatTextOrEmpty(chatPath)).blocks.map((block) => bodyOf(block).note));
}

function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER;
}
