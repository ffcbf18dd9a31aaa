import { appendBlock } from "../chat/blocks.ts";
import { type Call, isSameCall } from "../chat/calls.ts";
import type { Edit } from "../chat/edit.ts";
import { blockMarker, type Role } from "../chat/markers.ts";
import { waitingCalls } from "../chat/next-step.ts";
import type { Chat } from "../chat/parse.ts";
import { formatResult } from "../chat/results.ts";
import type { Verdict } from "../policy/effect.ts";
import type { Answer } from "./perform-call.ts";
import { rescue } from "./rescue.ts";
import type { Run } from "./run.ts";
import { storeOutput, textOf } from "./stored-results.ts";

/** As much of a run as it takes to write a result. Recovery has no assets folder. */
export type ResultWriter = Pick<Run, "live" | "signal" | "emit"> & Partial<Pick<Run, "assets">>;

/** `following` opens the block after the reply's last result in the same edit. False if the call is gone. */
export async function recordResult(
  run: ResultWriter,
  call: Call,
  { output, note }: Answer,
  following?: Role,
): Promise<boolean> {
  const body = formatResult(storeOutput(call.name, output, run.assets), note);
  const next = run.signal.aborted && following ? "user" : following;
  let placed = false;
  const plan = (chat: Chat): Edit | undefined => {
    const [first, ...others] = waitingCalls(chat);
    placed = isSameCall(call, first);
    if (!placed) return undefined;
    const opening = next && others.length === 0 ? `\n${blockMarker(next)}` : "";
    return appendBlock(chat, "tool_execute", body + opening);
  };
  await run.live.change(plan).catch((error: unknown) => {
    run.emit(rescue(body));
    throw error;
  });
  const { verdict, rule } = note as { verdict?: Verdict; rule?: string };
  const isError = output.isError === true;
  run.emit({ type: "result", name: call.name, text: textOf(output), isError, verdict, rule });
  if (!placed) run.emit(rescue(body));
  return placed;
}
