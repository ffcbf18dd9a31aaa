import { type Call, isSameCall } from "../chat/calls.ts";
import { waitingCalls } from "../chat/next-step.ts";
import type { Inbox } from "../tools/tool.ts";
import { type Answer, authorizeCall, performCall, stoppedAnswer } from "./perform-call.ts";
import { recordResult } from "./record-result.ts";
import type { Run, Tools } from "./run.ts";
import { recordStart } from "./started-calls.ts";

interface PendingCall {
  readonly call: Call;
  readonly answer: Answer | Promise<Answer>;
  readonly onRecorded?: () => void;
}

/** Answers the first waiting call, and with it those next to it that only read, side by side. */
export async function answerCalls(
  run: Run,
  inbox: Inbox,
  waiting: readonly Call[],
): Promise<"goOn" | "edited"> {
  const tools = await run.tools(run.live.chat);
  const batch = waiting.slice(0, batchSize(tools, waiting));
  const pending: PendingCall[] = [];
  for (const [index, call] of batch.entries()) {
    const started = await startCall(run, tools, inbox, call, index, waiting.length);
    if (!started) break;
    pending.push(started);
  }
  let allPlaced = pending.length === batch.length;
  for (const { call, answer: promised, onRecorded } of pending) {
    const answer = await promised;
    if (await recordResult(run, call, answer, "assistant")) onRecorded?.();
    else allPlaced = false;
    if (answer.note.stop === undefined)
      run.guards.countCall(call, answer.output, tools.find(call.name)?.readOnly);
  }
  return allPlaced ? "goOn" : "edited";
}

/** Undefined when a person has changed the call meanwhile, as while it waited for their approval. */
async function startCall(
  run: Run,
  tools: Tools,
  inbox: Inbox,
  call: Call,
  index: number,
  waitingCount: number,
): Promise<PendingCall | undefined> {
  const isStillAsked = (): boolean => {
    const waiting = waitingCalls(run.live.chat);
    // With more calls waiting, a result was undone, so this may be an equal call that has already run.
    return isSameCall(call, waiting[index]) && waiting.length <= waitingCount;
  };
  const authorized = await authorizeCall(run, tools, call, inbox.steered);
  if ("output" in authorized) return isStillAsked() ? { call, answer: authorized } : undefined;
  const afterCall = await run.beforeCall(authorized);
  if (!authorized.tool.readOnly) {
    // Nothing takes effect that the file could not record, or no longer asks for.
    await run.live.catchUp();
    // A message such as "don't delete that" must come in time.
    await inbox.sorted();
  }
  if (!isStillAsked()) {
    afterCall?.();
    return undefined;
  }
  const stopped = stoppedAnswer(run.signal, inbox.steered);
  const onRecorded = stopped ? undefined : recordStart(run, authorized, call, index);
  const answer = stopped ? Promise.resolve(stopped) : performCall(run, authorized, inbox);
  answer.then(
    ({ output }) => afterCall?.(output),
    () => afterCall?.(),
  );
  return { call, answer, onRecorded };
}

function batchSize(tools: Tools, waiting: readonly Call[]): number {
  const found = waiting.map((call) => tools.find(call.name));
  const trait = found[0]?.readOnly ? "readOnly" : "independent";
  const end = found.findIndex((tool) => !tool?.[trait]);
  return end < 0 ? waiting.length : Math.max(end, 1);
}
