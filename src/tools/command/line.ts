import { Failure } from "../../common/failure.ts";
import type { Stage } from "../../policy/effect.ts";
import { statsAt } from "../../storage/stats.ts";
import { type Confinement, type ConfinementRequest, confine } from "../sandbox/confine.ts";
import { resolved } from "../sandbox/files.ts";
import { excludesFile, excludesVariables } from "../sandbox/git-excludes.ts";
import type { Monitor } from "../sandbox/monitor.ts";
import { type ChatWatch, watchChats } from "../sandbox/other-chats.ts";
import { commandEnvironment } from "./environment.ts";
import { type CommandProcess, startProcess } from "./process.ts";

export interface RunningLine extends CommandProcess, Pick<Confinement, "explain"> {
  /** Absent outside the sandbox. */
  readonly monitor?: Monitor;
  /** Absent for a line that only reads. */
  readonly chats?: ChatWatch;
}

type OnOutput = (text: string) => void;

/** Runs a command line with what it was cleared for: in one shell, or in one for each of its stages. */
export async function startLine(
  request: ConfinementRequest,
  signal: AbortSignal,
  onOutput: OnOutput,
): Promise<RunningLine> {
  const [opening, ...later] = request.clearance.stages ?? [];
  if (!opening) return startShell(request, signal, onOutput);
  const stopping = new AbortController();
  let changedInstallFiles = await watchInstalls(request);
  const first = await startShell(staged(request, opening, 0), signal, onOutput);
  let current = first;
  let firstToFail: RunningLine | undefined;

  async function runToEnd(): Promise<number> {
    let code = await first.ended;
    for (const stage of later) {
      if (code !== 0) firstToFail ??= current;
      if (stopping.signal.aborted || (code !== 0 && stage.runs === "on-success")) break;
      // Stages take turns, so this compares across an offline one. What an install writes is not the agent's.
      if (stage.online) refuseIfAny(changedInstallFiles());
      else changedInstallFiles = await watchInstalls(request);
      current = await startShell(staged(request, stage, code), stopping.signal, onOutput, first);
      if (stopping.signal.aborted) current.stop();
      code = await current.ended;
    }
    return code;
  }

  return {
    ended: runToEnd(),
    monitor: first.monitor,
    chats: first.chats,
    explain: (outcome) => (firstToFail ?? current).explain(outcome),
    stop(): void {
      stopping.abort();
      current.stop();
    },
  };
}

async function watchInstalls({ clearance, workspace }: ConfinementRequest): Promise<() => string[]> {
  const { watchInstallFiles } = await import("./install-files.ts");
  const places = { roots: workspace.roots.map(resolved), tempFolder: resolved(workspace.tempFolder) };
  return watchInstallFiles(clearance.installs ?? [], places);
}

function refuseIfAny(changed: readonly string[]): void {
  if (changed.length === 0) return;
  throw new Failure(
    `The line was stopped before its install, since it changed what that runs or where it connects, in ${changed.join(", ")}. Run the install in a call of its own, so that the user can be asked.`,
  );
}

function staged(
  request: ConfinementRequest,
  { setup, text, online }: Stage,
  code: number,
): ConfinementRequest {
  const clearance = { ...request.clearance, reach: online ? "network" : "sandbox" } as const;
  return { ...request, command: `${setup}(exit ${code}) ${text}`, clearance };
}

/** A later stage shares what the `first` one started to watch. */
async function startShell(
  request: ConfinementRequest,
  signal: AbortSignal,
  onOutput: OnOutput,
  first?: RunningLine,
): Promise<RunningLine> {
  const { command, cwd, workspace, clearance } = request;
  if (!statsAt(resolved(cwd))?.isDirectory()) throw new Failure(`cwd is not a folder: ${cwd}`);
  const env = commandEnvironment(workspace.tempFolder);
  const confinement = clearance.reach === "unconfined" ? undefined : await confine(request, env);
  const launch = confinement?.launch ?? (await unconfinedLaunch(request, env));
  const chats = first ? first.chats : await chatWatch(request, confinement);
  const monitor = first?.monitor ?? confinement?.startMonitor();
  try {
    if (signal.aborted) throw new Failure("Cancelled before the command started.");
    const { ended, stop } = await startProcess(
      { command, cwd, roots: workspace.roots, record: monitor?.record, ...launch },
      onOutput,
    );
    const explain = confinement?.explain ?? (() => []);
    return { monitor, chats, explain, stop, ended: ended.finally(confinement?.release) };
  } catch (error) {
    confinement?.release();
    if (!first) monitor?.close();
    throw error;
  }
}

async function chatWatch(
  { command, workspace, clearance: { programs, onlyReads }, background }: ConfinementRequest,
  confinement: Confinement | undefined,
): Promise<ChatWatch | undefined> {
  if (onlyReads) return undefined;
  const roots = workspace.roots.map(resolved);
  return watchChats({ command, programs, roots, background, confinedTo: confinement?.listings });
}

async function unconfinedLaunch(
  { workspace, clearance }: ConfinementRequest,
  env: Record<string, string>,
): Promise<Confinement["launch"]> {
  const excludes = await excludesFile([], workspace, clearance.programs);
  return { prefix: [], env: { ...env, ...(excludes && excludesVariables(env, excludes)) } };
}
