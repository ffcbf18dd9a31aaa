import { setTimeout as sleep } from "node:timers/promises";
import { nextStep, type Step, waitingCalls } from "../chat/next-step.ts";
import { ProviderFailure } from "../providers/reply.ts";
import { backoffMs } from "../providers/retry.ts";
import { answerCalls } from "./answer-calls.ts";
import { type AskOutcome, askModel } from "./ask-model.ts";
import { ContextWindow } from "./context-window.ts";
import { modelStopped, type RunOutcome } from "./events.ts";
import { CANCELLED } from "./perform-call.ts";
import { recordResult } from "./record-result.ts";
import type { Run } from "./run.ts";
import { reportInterrupted } from "./started-calls.ts";
import { Steering } from "./steering.ts";

const MOST_BREAKS = 5;
/** In characters. A long reply over a link that keeps dropping still comes to its end. */
const REAL_PROGRESS = 400;

/** Takes the step that the file asks for, again and again, until it and its queue ask for no more. */
export async function runSteps(run: Run, resume: boolean): Promise<RunOutcome> {
  const steering = new Steering(run);
  try {
    const outcome = await loop(run, steering, resume);
    if (outcome === "edited") await reportLostResults(run);
    return outcome;
  } catch (error) {
    if (!run.signal.aborted) throw error;
    await reportLostResults(run);
    for (const call of waitingCalls(run.live.chat)) await recordResult(run, call, CANCELLED, "user");
    return "cancelled";
  } finally {
    await steering.close();
    run.thinkingMap.flush();
  }
}

async function loop(run: Run, steering: Steering, resume: boolean): Promise<RunOutcome> {
  const { live, guards } = run;
  const window = new ContextWindow(run);
  let breaks = 0;
  let outcome: AskOutcome | "idle" = "idle";
  let step: Step = nextStep(live.chat, resume);
  for (;;) {
    if (step.kind !== "call") {
      await steering.sorted();
      run.signal.throwIfAborted();
      if (await steering.admit(step.kind === "idle" && outcome !== "unfinished")) {
        step = nextStep(live.chat);
        // A person has emptied that message, and the next one is due.
        if (step.kind === "idle") continue;
      }
      if (step.kind === "idle") return outcome === "idle" || outcome === "unfinished" ? outcome : "done";
      if (run.parentInbox?.steered.aborted) return "paused";
      const reason = guards.reasonToPause();
      if (reason) {
        run.emit({ type: "paused", message: reason });
        return "paused";
      }
    }
    run.signal.throwIfAborted();
    const { length } = live.chat;
    outcome =
      step.kind === "call"
        ? await answerCalls(run, steering, step.calls)
        : await askModel(run, window, step, breaks < MOST_BREAKS);
    // Before the save, which ends what one undo takes back.
    if (modelStopped(outcome) || outcome === "cancelled") await run.completeNotes();
    live.saveSoon();
    if (live.lossCause === "edit") return "edited";
    if (outcome === "cancelled" || outcome === "edited") return outcome;
    if (!(outcome instanceof ProviderFailure) || live.chat.length > length + REAL_PROGRESS) breaks = 0;
    if (outcome instanceof ProviderFailure) await backOff(run, ++breaks, outcome.message);
    // A reply that was taken back when it failed may look finished again.
    const next: Step = modelStopped(outcome)
      ? { kind: "idle" }
      : nextStep(live.chat, step.kind === "continue");
    // A call that an undo or a checkout has brought back is not this run's to make.
    if (next.kind === "call" && step.kind !== "call" && outcome !== "called") return "edited";
    step = next;
  }
}

/** An edit may have removed a result's place before the file took it. Its call must not look as if it never ran. */
async function reportLostResults(run: Run): Promise<void> {
  await run.live.landed();
  if (run.live.lossCause === "edit") await reportInterrupted(run, run.journal.leftovers.started);
}

async function backOff({ emit, signal }: Run, attempt: number, reason: string): Promise<void> {
  const waitMs = backoffMs(attempt);
  emit({ type: "retry", attempt, waitMs, reason });
  await sleep(waitMs, undefined, { signal });
}
