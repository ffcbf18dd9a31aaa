import { Failure } from "../common/failure.ts";
import { summaryRequest } from "../prompt/side-requests.ts";
import { tokensIn } from "../prompt/size.ts";
import { ProviderFailure } from "../providers/reply.ts";
import type { Run } from "./run.ts";
import { sendSideRequest } from "./side-request.ts";
import type { Spending } from "./spending.ts";
import { strings } from "./strings.ts";

export interface Room {
  /** What a request may hold, in estimated tokens. */
  readonly room: number;
  overflowed(tokens: number, error: unknown): boolean;
}

/** Shares of what a request may hold. */
export const SUMMARY_SHARE = 0.15;
const PIECE_SHARE = 0.55;

const LONGEST_SUMMARY_TOKENS = 3000;
/** For a model whose window is unknown. */
const LONGEST_PIECE_TOKENS = 100_000;
const MOST_BREAKS = 3;
const MOST_CUTS = 2;

/**
 * Folds the turns' transcripts into `earlier`, one piece at a time. A piece that is refused is tried smaller.
 * At one of the run's limits it ends early, but not before a whole turn is `covered`, or no run would get on.
 */
export async function summarise(
  run: Run,
  window: Room,
  { earlier, turns, focus }: { earlier: string; turns: readonly string[]; focus?: string },
  onSpent: (spent: Spending) => void,
): Promise<{ text: string; covered: number }> {
  const transcript = turns.join("");
  let end = 0;
  const ends = turns.map(({ length }) => (end += length));
  const charactersPerToken = transcript.length / tokensIn(transcript);
  let text = earlier;
  let breaks = 0;
  let cuts = 0;
  for (let done = 0; done < transcript.length; ) {
    const covered = ends.findLastIndex((at) => at <= done) + 1;
    if (done > 0 && covered > 0 && run.guards.reasonToPause()) return { text, covered };
    run.emit({ type: "status", message: strings.summarising(Math.floor((100 * done) / transcript.length)) });
    const pieceTokens = Math.min(window.room * PIECE_SHARE, LONGEST_PIECE_TOKENS) / 2 ** cuts;
    const length = Math.ceil(pieceTokens * charactersPerToken);
    const tokens = Math.ceil(Math.min(window.room * SUMMARY_SHARE, LONGEST_SUMMARY_TOKENS));
    const piece = transcript.slice(done, done + length).toWellFormed();
    const request = summaryRequest(text, piece, Math.ceil(tokens / 2), focus);
    try {
      // Twice what it is asked for, so that a model that thinks or runs long is not cut off.
      const answer = await sendSideRequest(run, request, 2 * tokens * 2 ** cuts, onSpent);
      run.guards.countStep();
      if (answer.stop === "refusal") throw new Failure(strings.declinedSummary);
      // Cut off though short: thinking has used up the cap, or the piece the window. Both get more room.
      if (answer.stop === "length" && tokensIn(answer.text) < tokens / 2) {
        if (++cuts > MOST_CUTS) throw new Failure(strings.cutSummary);
        continue;
      }
      if (answer.text === "") throw new Failure(strings.emptySummary);
      text = answer.text;
      done += length;
      breaks = 0;
    } catch (error) {
      if (error instanceof ProviderFailure && error.fault === "interrupted" && ++breaks <= MOST_BREAKS)
        continue;
      if (!window.overflowed(tokensIn(request.system + request.text), error)) throw error;
    }
  }
  return { text, covered: turns.length };
}
