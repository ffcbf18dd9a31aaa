import { statSync } from "node:fs";
import { Failure } from "../../common/failure.ts";
import { useTempFolder } from "../prune.ts";
import { type Confinement, type ConfinementRequest, confine } from "../sandbox/confine.ts";
import { excludesFile, excludesVariables } from "../sandbox/git-view.ts";
import type { CallContext } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { createCleaner } from "./clean.ts";
import { commandEnvironment } from "./environment.ts";
import { createLiveView } from "./live.ts";
import { createOutput } from "./output.ts";
import { type Launch, startProcess } from "./process.ts";

export type JobState =
  | { readonly kind: "running" }
  | { readonly kind: "stopped" }
  | { readonly kind: "exited"; readonly code: number };

/** One command, in the foreground or the background. */
export interface Job {
  readonly confinement: Confinement | undefined;
  readonly ended: Promise<void>;
  state(): JobState;
  /** Shows the output live until the job ends, the time is up, the call is cancelled or `until` is printed. */
  watch(context: CallContext, seconds: number, until?: RegExp): Promise<void>;
  /** What came since the last time. */
  takeOutput(): string;
  stop(): Promise<void>;
}

/** What a shell reports for a command that was killed. */
const KILLED = 137;

export async function startJob(request: ConfinementRequest, signal: AbortSignal): Promise<Job> {
  const { command, cwd, workspace } = request;
  if (command.includes("\0")) throw new Failure("A command cannot hold a NUL character.");
  if (!isFolder(cwd)) throw new Failure(`cwd is not a folder: ${cwd}`);
  useTempFolder(workspace.tempFolder);
  const env = commandEnvironment(workspace.tempFolder);
  const confinement = request.clearance.reach === "unconfined" ? undefined : await confine(request, env);

  const cleaner = createCleaner();
  let output = createOutput(workspace.tempFolder);
  let watcher: ((text: string) => void) | undefined;
  let state: JobState = { kind: "running" };
  let stopping = false;
  const add = (text: string): void => {
    output.add(text);
    watcher?.(text);
  };

  const launch = {
    command,
    cwd,
    roots: workspace.roots,
    ...(confinement?.launch ?? (await unconfined(workspace, env))),
  };
  const starting = signal.aborted
    ? Promise.reject(new Failure("Cancelled before the command started."))
    : startProcess(launch, (chunk) => add(cleaner.write(chunk)));
  const child = await starting.catch((error: unknown) => {
    confinement?.release();
    throw error;
  });
  const ended = child.ended.then((code) => {
    add(cleaner.end());
    state = stopping ? { kind: "stopped" } : { kind: "exited", code: code ?? KILLED };
    confinement?.release();
  });

  return {
    confinement,
    ended,
    state: () => state,
    watch: ({ signal, progress }, seconds, until) =>
      new Promise((resolve) => {
        const live = createLiveView(progress);
        const timer = setTimeout(finish, signal.aborted ? 0 : seconds * 1000);
        const show = (text: string): void => {
          live.add(text);
          if (until?.test(text)) finish();
        };
        function finish(): void {
          if (watcher === show) {
            watcher = undefined;
            live.close();
          }
          clearTimeout(timer);
          signal.removeEventListener("abort", finish);
          resolve();
        }
        watcher = show;
        signal.addEventListener("abort", finish);
        void ended.then(finish);
      }),
    takeOutput(): string {
      const text = output.close();
      output = createOutput(workspace.tempFolder);
      return text;
    },
    stop(): Promise<void> {
      stopping = true;
      child.stop();
      return ended;
    },
  };
}

async function unconfined(workspace: Workspace, env: Launch["env"]): Promise<Confinement["launch"]> {
  const excludes = await excludesFile([], workspace);
  return { prefix: [], env: { ...env, ...(excludes && excludesVariables(env, excludes)) } };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
