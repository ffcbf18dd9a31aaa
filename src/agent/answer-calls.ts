import { appendBlock, isEmpty, WAITING_NOTE } from "../chat/blocks.ts";
import { bodyOf, tidy } from "../chat/body.ts";
import type { Call } from "../chat/calls.ts";
import type { Edit } from "../chat/edit.ts";
import { blockMarker, type Role } from "../chat/markers.ts";
import { nextStep } from "../chat/next-step.ts";
import { type Block, type Chat, perBlock } from "../chat/parse.ts";
import { formatResult } from "../chat/results.ts";
import { lastTurn } from "../chat/turns.ts";
import { sha256 } from "../common/hash.ts";
import type { Verdict } from "../policy/effect.ts";
import { type Leftovers, markUnanswered, takeUnanswered } from "../storage/journal.ts";
import type { Inbox } from "../tools/tool.ts";
import {
  type Answer,
  CANCELLED,
  type Cleared,
  clearCall,
  INTERRUPTED,
  performCall,
  SKIPPED,
} from "./perform-call.ts";
import { rescue } from "./recover.ts";
import type { Run, Tools } from "./run.ts";
import { spentIn } from "./spending.ts";
import { storeOutput, textOf } from "./stored-results.ts";

type Recorder = Pick<Run, "live" | "signal" | "emit"> & Partial<Pick<Run, "assets">>;

const replyHash = perBlock((reply): string => {
  const { text, note } = bodyOf(reply);
  return sha256(tidy(text) + JSON.stringify(note)).slice(0, 32);
});

/** Answers the first waiting call, and with it those next to it that only read, side by side. */
export async function answerCalls(
  run: Run,
  inbox: Inbox,
  waiting: readonly Call[],
): Promise<"goOn" | "edited"> {
  const reply = lastTurn(run.live.chat)?.block;
  const tools = await run.tools(run.live.chat);
  const batch = waiting.slice(0, batchSize(tools, waiting));
  const answers: Promise<Answer>[] = [];
  const marks: (string | undefined)[] = [];
  for (const [index, call] of batch.entries()) {
    const cleared = await clearCall(run, tools, call, inbox.steered);
    const ended = "tool" in cleared ? await run.beforeCall(cleared) : undefined;
    if ("tool" in cleared && !cleared.tool.readOnly) {
      // Nothing takes effect that the file could not record, or no longer asks for.
      await run.live.catchUp();
      // A message such as "don't delete that" must come in time.
      await inbox.sorted();
    }
    // A person may have changed the call while it waited for their approval.
    if (!isWaiting(run.live.chat, call, index) || isUndone(run.live.chat, waiting)) {
      ended?.();
      break;
    }
    if ("output" in cleared) answers.push(Promise.resolve(cleared));
    else if (run.signal.aborted) answers.push(Promise.resolve(CANCELLED));
    else if (inbox.steered.aborted) answers.push(Promise.resolve(SKIPPED));
    else {
      marks[index] = noteStart(run, cleared, reply, call, waiting.length - index);
      answers.push(performCall(run, cleared, inbox));
    }
    if (ended)
      answers.at(-1)?.then(
        ({ output }) => ended(output),
        () => ended(),
      );
  }
  let placed = answers.length === batch.length;
  for (const [index, call] of batch.slice(0, answers.length).entries()) {
    const answer = (await answers[index]) ?? CANCELLED;
    const mark = marks[index];
    if (!(await record(run, call, answer, "assistant"))) placed = false;
    else if (mark) takeUnanswered(mark);
    if (answer.note.stop === undefined)
      run.guards.countCall(call, answer.output, tools.find(call.name)?.readOnly);
  }
  return placed ? "goOn" : "edited";
}

/** Comes first, since a call that may have run must not run twice. Returns the mark that its result clears. */
function noteStart(
  { journal }: Run,
  { tool, prepared }: Cleared,
  reply: Block | undefined,
  call: Call,
  fromEnd: number,
): string | undefined {
  if (tool.repeatable) return undefined;
  journal.add({ started: journalKey(call, fromEnd), subTask: prepared.subTask });
  if (tool.readOnly) return undefined;
  journal.sync();
  const mark = markKey(reply, fromEnd);
  markUnanswered(mark);
  return mark;
}

/** Gives every waiting call a result that says it never ran. */
export async function cancelCalls(run: Recorder, waiting: readonly Call[]): Promise<void> {
  for (const call of waiting) await record(run, call, CANCELLED, "user");
}

/** Reports as interrupted the waiting calls that an earlier run began, and those before them. */
export async function settleStarted(run: Recorder, started: Leftovers["started"]): Promise<void> {
  const step = nextStep(run.live.chat);
  if (step.kind !== "call") return;
  const { calls } = step;
  const reply = lastTurn(run.live.chat)?.block;
  const keyed = calls.map((call, index) => {
    const key = journalKey(call, calls.length - index);
    return { call, key, began: takeUnanswered(markKey(reply, calls.length - index)) || started.has(key) };
  });
  const last = keyed.findLastIndex(({ began }) => began);
  for (const { call, key } of keyed.slice(0, last + 1)) {
    const subTask = started.get(key);
    const note = { ...INTERRUPTED.note, ...(subTask && { chat: subTask.link, ...spentIn(subTask.path) }) };
    await record(run, call, { ...INTERRUPTED, note }, undefined);
  }
}

/** chat.md would run the call above an empty last `tool_execute` block unasked. */
export function markWaiting(chat: Chat): Edit | undefined {
  const last = chat.blocks.at(-1);
  const exposed = last?.role === "tool_execute" && isEmpty(last) && nextStep(chat).kind === "call";
  return exposed ? appendBlock(chat, "tool_execute", WAITING_NOTE) : undefined;
}

function batchSize(tools: Tools, waiting: readonly Call[]): number {
  const found = waiting.map((call) => tools.find(call.name));
  const trait = found[0]?.readOnly ? "readOnly" : "independent";
  const end = found.findIndex((tool) => !tool?.[trait]);
  return end < 0 ? waiting.length : Math.max(end, 1);
}

/** `following` opens the block after the reply's last result in the same edit. False if the call is gone. */
async function record(
  run: Recorder,
  call: Call,
  answer: Answer,
  following: Role | undefined,
): Promise<boolean> {
  const { output, note } = answer;
  const body = formatResult(storeOutput(call.name, output, run.assets), note);
  const next = run.signal.aborted && following ? "user" : following;
  let placed = false;
  const plan = (chat: Chat): Edit | undefined => {
    const step = nextStep(chat);
    placed = isWaiting(chat, call, 0);
    if (!placed || step.kind !== "call") return undefined;
    return appendBlock(
      chat,
      "tool_execute",
      next && step.calls.length === 1 ? `${body}\n${blockMarker(next)}` : body,
    );
  };
  await run.live.change(plan).catch((error: unknown) => {
    run.emit(rescue(body));
    throw error;
  });
  const { verdict, rule } = note as { verdict?: Verdict; rule?: string };
  run.emit({
    type: "result",
    name: call.name,
    text: textOf(output),
    isError: output.isError === true,
    verdict,
    rule,
  });
  if (!placed) run.emit(rescue(body));
  return placed;
}

function isWaiting(chat: Chat, call: Call, position: number): boolean {
  const step = nextStep(chat);
  const found = step.kind === "call" ? step.calls[position] : undefined;
  return found === call || (found !== undefined && identityOf(found) === identityOf(call));
}

/** A result was taken back, so the first waiting call, however like the next one, has already run. */
function isUndone(chat: Chat, waiting: readonly Call[]): boolean {
  const step = nextStep(chat);
  return step.kind === "call" && step.calls.length > waiting.length;
}

/** A call's place is counted from the end of its reply, which stays the same as results arrive. */
function journalKey(call: Call, fromEnd: number): string {
  return `${sha256(identityOf(call)).slice(0, 32)} ${fromEnd}`;
}

/** A mark outlives its run and its chat's name, so it names the whole reply, token counts and all. */
function markKey(reply: Block | undefined, fromEnd: number): string {
  return `${reply && replyHash(reply)}-${fromEnd}`;
}

function identityOf(call: Call): string {
  return JSON.stringify([call.name, call.arguments]);
}
