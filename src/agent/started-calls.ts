import { bodyOf, tidy } from "../chat/body.ts";
import { type Call, callIdentity } from "../chat/calls.ts";
import { waitingCalls } from "../chat/next-step.ts";
import { type Chat, perBlock } from "../chat/parse.ts";
import { lastTurn } from "../chat/turns.ts";
import { sha256 } from "../common/hash.ts";
import { type Leftovers, markUnanswered, takeUnanswered } from "../storage/journal.ts";
import { type AuthorizedCall, INTERRUPTED } from "./perform-call.ts";
import { type ResultWriter, recordResult } from "./record-result.ts";
import type { Run } from "./run.ts";
import { spentIn } from "./spending.ts";

const replyHash = perBlock((reply): string => {
  const { text, note } = bodyOf(reply);
  return sha256(tidy(text) + JSON.stringify(note)).slice(0, 32);
});

/** Call it before the waiting call at `index` runs, and what it returns once the result is in the chat. */
export function recordStart(
  { live, journal }: Run,
  { tool, prepared }: AuthorizedCall,
  call: Call,
  index: number,
): (() => void) | undefined {
  if (tool.repeatable) return undefined;
  // Counted from the end, a call's place stays the same as results arrive.
  const fromEnd = waitingCalls(live.chat).length - index;
  journal.add({ started: journalKey(call, fromEnd), subTask: prepared.subTask });
  if (tool.readOnly) return undefined;
  journal.sync();
  const mark = markKey(live.chat, fromEnd);
  markUnanswered(mark);
  return () => void takeUnanswered(mark);
}

/** Reports as interrupted the waiting calls that have begun, and those before them. */
export async function reportInterrupted(run: ResultWriter, started: Leftovers["started"]): Promise<void> {
  const { chat } = run.live;
  const waiting = waitingCalls(chat).map((call, index, { length }) => {
    const key = journalKey(call, length - index);
    const isMarked = takeUnanswered(markKey(chat, length - index));
    return { call, subTask: started.get(key), began: isMarked || started.has(key) };
  });
  const last = waiting.findLastIndex(({ began }) => began);
  for (const { call, subTask } of waiting.slice(0, last + 1)) {
    const note = { ...INTERRUPTED.note, ...(subTask && { chat: subTask.link, ...spentIn(subTask.path) }) };
    await recordResult(run, call, { ...INTERRUPTED, note });
  }
}

/** Names only the call, so that it is recognised in its chat after the rest of the reply was edited. */
function journalKey(call: Call, fromEnd: number): string {
  return `${sha256(callIdentity(call)).slice(0, 32)} ${fromEnd}`;
}

/** Names the whole reply, token counts and all, so that it is recognised in a chat that was renamed. */
function markKey(chat: Chat, fromEnd: number): string {
  const reply = lastTurn(chat)?.block;
  return `${reply && replyHash(reply)}-${fromEnd}`;
}
