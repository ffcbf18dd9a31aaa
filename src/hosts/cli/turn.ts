import { modelStopped, type RunOutcome } from "../../agent/events.ts";
import { createEngine, type Engine, type RunOptions } from "../../app/engine.ts";
import type { Host } from "../../app/host.ts";
import { messageOf } from "../../common/failure.ts";
import { diskChatFile } from "../../storage/disk-file.ts";
import { EXIT } from "./command.ts";
import { strings } from "./strings.ts";
import { printJson, tell } from "./terminal/output.ts";
import { plainReport, styledReport } from "./terminal/report.ts";

const EXIT_CODES: Readonly<Record<RunOutcome, number>> = {
  done: EXIT.done,
  idle: EXIT.done,
  unfinished: EXIT.failed,
  paused: EXIT.failed,
  cancelled: EXIT.cancelled,
  edited: EXIT.cancelled,
};

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type Turn = Omit<RunOptions, "signal" | "onEvent"> & {
  readonly json?: boolean;
  /** Sends what is typed into the run. Returns what ends this, and tells if any came too late. */
  readonly listen?: () => () => Promise<boolean>;
};

export async function withEngine<T>(host: Host, use: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = createEngine(host);
  try {
    return await use(engine);
  } finally {
    await engine.dispose();
  }
}

/** A signal cancels the work; a second one ends the process. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const cancel = (): void => (controller.signal.aborted ? process.exit(EXIT.cancelled) : controller.abort());
  for (const signal of SIGNALS) process.on(signal, cancel);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, cancel);
  }
}

/** Runs a chat and reports on it. Gives the exit code. */
export async function runTurn(engine: Engine, path: string, turn: Turn): Promise<number> {
  const report = turn.json ? plainReport() : await styledReport();
  const onEvent = turn.json ? printJson : report.onEvent;
  const stopListening = turn.listen?.();
  let outcome: RunOutcome;
  let cameLate: boolean | undefined;
  try {
    outcome = await untilInterrupted((signal) =>
      engine.run(diskChatFile(path), { ...turn, signal, onEvent }),
    );
  } catch (error) {
    if (turn.json) printJson({ type: "error", message: messageOf(error) });
    throw error;
  } finally {
    cameLate = await stopListening?.();
    report.end();
  }
  if (cameLate && modelStopped(outcome))
    return runTurn(engine, path, {
      ...turn,
      message: undefined,
      resume: false,
      executePlan: false,
      compact: undefined,
    });
  const closing = closingWords(outcome, turn);
  if (turn.json) printJson({ type: "end", outcome });
  else if (closing) tell(closing, "dim");
  return EXIT_CODES[outcome];
}

function closingWords(outcome: RunOutcome, { compact, listen }: Turn): string | undefined {
  switch (outcome) {
    case "done":
      return compact && strings.compacted;
    case "idle":
      return compact ? strings.nothingToCompact : listen ? strings.idleInConversation : strings.idle;
    case "cancelled":
      return listen && !compact ? strings.cancelledInConversation : strings.cancelled;
    case "edited":
      return strings.edited;
    case "unfinished":
    case "paused":
      return undefined;
  }
}
