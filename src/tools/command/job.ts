import { setTimeout as delay } from "node:timers/promises";
import { Failure, messageOf } from "../../common/failure.ts";
import { useTempFolder } from "../prune.ts";
import type { ConfinementRequest } from "../sandbox/confine.ts";
import type { CallContext } from "../tool.ts";
import { createCleaner } from "./clean.ts";
import { type RunningLine, startLine } from "./line.ts";
import { createLiveView } from "./live.ts";
import { logsOf } from "./mask.ts";
import { createOutput } from "./output.ts";
import { createScreen } from "./screen.ts";

type JobState =
  | { readonly kind: "running" }
  | { readonly kind: "stopped" }
  | { readonly kind: "exited"; readonly code: number };

/** One command, in the foreground or the background. */
export interface Job extends Pick<RunningLine, "monitor" | "chats" | "explain"> {
  readonly ended: Promise<void>;
  state(): JobState;
  /** Shows the output live until the job ends, the time is up, the call is cancelled or `until` is printed. */
  watch(context: CallContext, seconds: number, until?: RegExp): Promise<void>;
  /** Takes in all the output so far. If that shows that the job must stop, it has ended by then. */
  catchUp(): Promise<void>;
  /** What came since the last time. */
  takeOutput(): string;
  stop(): Promise<void>;
}

/** `chatIsWaiting` tells whether the chat has a sandboxed command in the foreground. */
export async function startJob(
  request: ConfinementRequest,
  signal: AbortSignal,
  chatIsWaiting: () => boolean,
): Promise<Job> {
  const { command, workspace } = request;
  if (command.includes("\0")) throw new Failure("A command cannot hold a NUL character.");
  useTempFolder(workspace.tempFolder);
  const cleaner = createCleaner();
  let stopping = false;
  let output = createOutput(workspace.tempFolder);
  let watcher: ((text: string) => void) | undefined;
  let state: JobState = { kind: "running" };
  const pass = (text: string): void => {
    output.add(text);
    watcher?.(text);
  };
  const stop = (): void => {
    stopping = true;
    line.stop();
  };
  // Output comes in a later turn of the event loop, when `add` is there.
  const line = await startLine(request, signal, (chunk) => add(cleaner.write(chunk)));
  const logs = (): string[] => logsOf(request);
  const screen = line.monitor && createScreen(line.monitor, { pass, stop, logs, chatIsWaiting });
  const add = screen?.add ?? pass;
  const ended = line.ended
    .catch((error: unknown) => {
      if (!stopping) add(`${messageOf(error)}\n`);
      return 1;
    })
    .then(async (code) => {
      const end: JobState = stopping ? { kind: "stopped" } : { kind: "exited", code };
      add(cleaner.end());
      line.chats?.end();
      await screen?.end();
      state = end;
    });

  async function catchUp(): Promise<void> {
    await screen?.flush();
    if (request.background && state.kind === "running") await line.chats?.renew();
    if (stopping) await ended;
  }

  return {
    monitor: line.monitor,
    chats: line.chats,
    explain: (outcome) => [screen?.note() ?? [], line.explain(outcome)].flat(),
    ended,
    state: () => state,
    async watch({ signal, progress }, seconds, until): Promise<void> {
      const live = createLiveView(progress);
      const over = new AbortController();
      const finish = (): void => over.abort();
      const show = (text: string): void => {
        live.add(text);
        if (until?.test(text)) finish();
      };
      watcher = show;
      void ended.then(finish);
      await delay(seconds * 1000, undefined, { signal: AbortSignal.any([signal, over.signal]) }).catch(
        () => {},
      );
      await catchUp();
      if (watcher === show) watcher = undefined;
      live.close();
    },
    catchUp,
    takeOutput(): string {
      const text = output.close();
      output = createOutput(workspace.tempFolder);
      return text;
    },
    stop(): Promise<void> {
      stop();
      return ended;
    },
  };
}
