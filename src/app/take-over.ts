import { setTimeout } from "node:timers/promises";
import { Failure } from "../common/failure.ts";
import { askHolderToStop, isLocked } from "../storage/lock.ts";
import { strings } from "./strings.ts";

/** Longer than a lock takes to lapse, so that a holder that hangs is outwaited. */
const PATIENCE_MS = 20_000;
const LOOK_MS = 50;

/** Resolves once the chat's holder has written its last word and let go. */
export async function displaceHolder(chatPath: string, signal: AbortSignal): Promise<void> {
  if (!isLocked(chatPath)) return;
  const withdraw = askHolderToStop(chatPath);
  try {
    for (
      const end = Date.now() + PATIENCE_MS;
      isLocked(chatPath) && !signal.aborted;
      await setTimeout(LOOK_MS)
    )
      if (Date.now() > end) throw new Failure(strings.holderStays(chatPath));
  } finally {
    withdraw();
  }
}
