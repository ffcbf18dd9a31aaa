import { Failure } from "../../common/failure.ts";
import { stampOf, statsAt } from "../../storage/stats.ts";
import { type ConfinementRequest, warmUp } from "../sandbox/confine.ts";
import { type CallContext, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { habitNotes, inSeconds } from "./habits.ts";
import { type Job, startJob } from "./job.ts";
import { workingFolder } from "./working-folder.ts";

interface RunRequest extends ConfinementRequest {
  /** In seconds. For a background job, how long its first output is awaited. */
  readonly timeout?: number;
}

interface CheckRequest {
  readonly workspace: Workspace;
  readonly id: number;
  readonly wait?: number;
  readonly stop?: boolean;
}

export interface Runner {
  readonly workingFolder: typeof workingFolder;
  run(request: RunRequest, context: CallContext): Promise<ToolOutput>;
  check(request: CheckRequest, context: CallContext): Promise<ToolOutput>;
  dispose(): Promise<void>;
}

const DEFAULT_SECONDS = 120;
const MOST_SECONDS = 3600;
const START_SECONDS = 2;
const MOST_START_SECONDS = 30;
const SERVER_IS_UP =
  /\b(listening|ready|serving|(running|started) (on|at)|port \d+)\b|\b(localhost|127\.0\.0\.1|0\.0\.0\.0):\d/i;

/** `workspace` is that of the first command. */
export function createRunner(workspace: Workspace): Runner {
  warmUp(workspace);
  const live = new Set<Job>();
  /** By id. A chat is known by its temp folder, and sees only its own. */
  const background = new Map<number, { readonly job: Job; readonly chat: string }>();
  /** The chats that have a sandboxed command in the foreground. */
  const waiting = new Set<string>();
  let lastId = 0;
  const lifetime = new AbortController();

  async function run(request: RunRequest, context: CallContext): Promise<ToolOutput> {
    const { targets } = request.clearance;
    const before = targets.map(versionOf);
    const output = await start(request, context);
    return { ...output, changedFiles: targets.filter((path, index) => versionOf(path) !== before[index]) };
  }

  async function start(request: RunRequest, context: CallContext): Promise<ToolOutput> {
    const chat = request.workspace.tempFolder;
    // A server that has read a new secret would hand it to this command.
    await catchUpAll();
    const signal = AbortSignal.any([context.signal, lifetime.signal]);
    const job = await startJob(request, signal, () => waiting.has(chat));
    live.add(job);
    void job.ended.then(() => live.delete(job));
    const seconds = request.background
      ? clamp(request.timeout, START_SECONDS, MOST_START_SECONDS)
      : clamp(request.timeout, DEFAULT_SECONDS, MOST_SECONDS);
    if (job.monitor && !request.background) waiting.add(chat);
    await job.watch(context, seconds, request.background ? SERVER_IS_UP : undefined);
    // A new sensitive file that has outlasted the command now stops the servers that can read it.
    if (waiting.delete(chat)) void catchUpAll();

    if (job.state().kind !== "running") {
      const unseen = job.monitor ? idsOf(chat, "running") : [];
      const output = await result(job, (text) => [
        ...habitNotes(request.command, text, unseen),
        ...stopNotices(chat),
      ]);
      return job.state().kind === "stopped" ? { ...output, isError: true } : output;
    }
    if (request.background && !context.signal.aborted) {
      background.set(++lastId, { job, chat });
      const remark = `Running in the background with id ${lastId}. Use check_command to read or stop it.`;
      const output = await result(job, () => [remark]);
      job.monitor?.toBackground();
      return { ...output, backgroundEnd: job.ended };
    }
    await job.stop();
    const why = context.signal.aborted
      ? "Cancelled before it finished."
      : `Timed out after ${seconds} s. Pass a longer timeout, or background: true for a server or watcher.`;
    return { ...(await result(job, () => [why])), isError: true };
  }

  async function catchUpAll(): Promise<void> {
    await Promise.all([...live].map((job) => job.catchUp()));
  }

  /** Only the sandbox stops a background job unasked. Unsaid, that would look like a fault of the next client. */
  function stopNotices(chat: string): string[] {
    return idsOf(chat, "stopped").map(
      (id) => `Sandbox: background command ${id} has been stopped. check_command says why.`,
    );
  }

  function idsOf(chat: string, state: "running" | "stopped"): number[] {
    return [...background].flatMap(([id, entry]) =>
      entry.chat === chat && entry.job.state().kind === state ? id : [],
    );
  }

  async function check(
    { workspace, id, wait, stop }: CheckRequest,
    context: CallContext,
  ): Promise<ToolOutput> {
    const own = [...background].filter(([, { chat }]) => chat === workspace.tempFolder);
    const job = new Map(own).get(id)?.job;
    if (!job) {
      const known =
        own.length > 0 ? `This chat has: ${own.map(([id]) => id).join(", ")}.` : "This chat has none.";
      throw new Failure(`No background command has id ${id}; they end when ChatMD exits. ${known}`);
    }
    await job.watch(context, clamp(wait, 0, MOST_SECONDS));
    if (stop) await job.stop();
    if (job.state().kind === "running") return result(job, () => ["Still running."]);
    background.delete(id);
    return result(job);
  }

  async function dispose(): Promise<void> {
    lifetime.abort();
    await Promise.all([...live].map((job) => job.stop()));
    // Nobody is left to read a report, so the next run makes it from the record.
    for (const { job } of background.values()) await job.monitor?.leave();
  }

  return { workingFolder, run, check, dispose };
}

function clamp(seconds: number | undefined, fallback: number, most: number): number {
  return seconds !== undefined && seconds > 0 ? Math.min(inSeconds(seconds), most) : fallback;
}

async function result(job: Job, remarksOn?: (output: string) => string[]): Promise<ToolOutput> {
  const state = job.state();
  const output = job.takeOutput().trimEnd();
  const failed = state.kind === "exited" && state.code !== 0;
  const notes = [
    state.kind === "exited" ? `Exit code ${state.code}` : undefined,
    state.kind === "stopped" ? "Stopped, with its child processes." : undefined,
    ...(remarksOn?.(output) ?? []),
    ...((await job.monitor?.review()) ?? []),
    ...(job.chats?.takeNotes() ?? []),
    ...job.explain({ output, state: failed ? "failed" : state.kind }),
  ];
  if (state.kind !== "running") job.monitor?.close();
  const lines = [output || "(no output)", ...notes.flatMap((note) => (note ? [`[${note}]`] : []))];
  return { ...textOutput(lines.join("\n")), isError: failed };
}

/** A folder counts only when it comes or goes: its time moves with any file in it. */
function versionOf(path: string): string | undefined {
  const stat = statsAt(path);
  return stat && (stat.isDirectory() ? "folder" : stampOf(stat));
}
