import { setTimeout as sleep } from "node:timers/promises";
import { nextStep, type Step } from "../chat/next-step.ts";
import { ProviderFailure } from "../providers/reply.ts";
import { backoffMs } from "../providers/retry.ts";
import { answerCalls, cancelCalls } from "./answer-calls.ts";
import { askModel } from "./ask-model.ts";
import type { RunOutcome } from "./events.ts";
import type { Run } from "./run.ts";

const MOST_BREAKS = 5;

/** Takes the step that the file asks for, again and again, until the model has nothing more to do. */
export async function runSteps(run: Run, resume: boolean, afterStep: () => void): Promise<RunOutcome> {
  let breaks = 0;
  let step: Step = nextStep(run.live.chat, resume);
  if (step.kind === "idle") return "idle";
  try {
    while (step.kind !== "idle") {
      run.signal.throwIfAborted();
      const outcome =
        step.kind === "call"
          ? await answerCalls(run, step.calls)
          : await askModel(run, step, breaks < MOST_BREAKS);
      afterStep();
      if (outcome instanceof ProviderFailure) await pause(run, ++breaks, outcome.message);
      else if (outcome === "goOn") breaks = 0;
      else return outcome;
      // A reply that was taken back when it failed may look finished again.
      step = nextStep(run.live.chat, step.kind === "continue");
    }
    return "done";
  } catch (error) {
    if (!run.signal.aborted) throw error;
    const left = nextStep(run.live.chat);
    if (left.kind === "call") await cancelCalls(run, left.calls);
    return "cancelled";
  }
}

async function pause({ emit, signal }: Run, attempt: number, reason: string): Promise<void> {
  const waitMs = backoffMs(attempt);
  emit({ type: "retry", attempt, waitMs, reason });
  await sleep(waitMs, undefined, { signal });
}
