import { resolve } from "node:path";
import type { RunOutcome } from "../../agent/events.ts";
import { createEngine, type Engine, type Overrides, type RunOptions } from "../../app/engine.ts";
import type { Host } from "../../app/host.ts";
import { messageOf } from "../../common/failure.ts";
import { MODES, PRESETS } from "../../common/modes.ts";
import { diskChatFile } from "../../storage/disk-file.ts";
import { EXIT, JSON_FLAG, oneOf, ROOT_FLAG, usageError } from "./command.ts";
import { hasTerminal } from "./keyboard.ts";
import { printJson, tell } from "./output.ts";
import { plainReport } from "./report.ts";
import { strings } from "./strings.ts";

export const CHAT_FLAGS = {
  ...ROOT_FLAG,
  mode: { type: "string" },
  preset: { type: "string" },
  profile: { type: "string" },
} as const;

export const RUN_FLAGS = {
  ...CHAT_FLAGS,
  ...JSON_FLAG,
  attach: { type: "string", multiple: true },
  "max-steps": { type: "string" },
  "max-tokens": { type: "string" },
  "max-cost": { type: "string" },
} as const;

const EXIT_CODES: Readonly<Record<RunOutcome, number>> = {
  done: EXIT.done,
  idle: EXIT.done,
  paused: EXIT.failed,
  cancelled: EXIT.cancelled,
  edited: EXIT.cancelled,
};

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type Turn = Omit<RunOptions, "signal" | "onEvent"> & {
  readonly json?: boolean /** What is typed during the run is sent into it. */;
  readonly listens?: boolean;
};

const LIMITS = ["steps", "tokens", "cost"] as const;

type Values = {
  readonly [Flag in "mode" | "preset" | "profile" | `max-${(typeof LIMITS)[number]}`]?: string;
};

export function overridesOf(values: Values): Overrides {
  const limits = LIMITS.flatMap((name) => {
    const value = values[`max-${name}`];
    if (value !== undefined && !(Number(value) > 0))
      throw usageError(strings.notPositive(`--max-${name}`, value));
    return value === undefined ? [] : [[name, Number(value)]];
  });
  return {
    mode: oneOf("--mode", values.mode, MODES),
    preset: oneOf("--preset", values.preset, PRESETS),
    profile: values.profile,
    limits: Object.fromEntries(limits),
  };
}

export function messageWith(text: string, attach: readonly string[] = []): Turn["message"] {
  return { text, attachments: attach.map((path) => resolve(path)) };
}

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
  const report = plainReport();
  const onEvent = turn.json ? printJson : report.onEvent;
  const stopListening =
    hasTerminal() && turn.listens ? (await import("./queue.ts")).listenForMessages(engine, path) : undefined;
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
  if (cameLate && outcome === "done")
    return runTurn(engine, path, {
      ...turn,
      message: undefined,
      resume: false,
      executePlan: false,
      compact: undefined,
    });
  if (turn.json) printJson({ type: "end", outcome });
  else if (outcome !== "done" && outcome !== "paused") tell(strings[outcome], "dim");
  return EXIT_CODES[outcome];
}
