import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter } from "node:path";
import { codeOf, Failure, messageOf } from "../../common/failure.ts";
import { findProgram, trustedPath } from "../sandbox/programs.ts";
import { type ShellCall, systemProgram, windowsShell } from "./shell.ts";
import { POSIX_SUPERVISOR, WINDOWS_SUPERVISOR } from "./supervisor.ts";

interface Launch {
  readonly command: string;
  readonly cwd: string;
  readonly roots: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The sandbox's own command line, which the shell's is added to. */
  readonly prefix: readonly string[];
  /** Where the supervisor notes that it has stopped the command. */
  readonly record?: string;
}

export interface CommandProcess {
  /** The exit code, once all output is in. */
  readonly ended: Promise<number>;
  stop(): void;
}

/** How long something that the command left behind may keep its output open. */
const LINGER_MS = 1200;
/** What a shell reports for a command that was killed. */
const KILLED = 137;
/** Among the shell's arguments, the line's text would make `pkill -f server.js` end the shell itself. */
const RUN_COMMAND = 'chatmd_line=$CHATMD_COMMAND; unset CHATMD_COMMAND; eval " $chatmd_line"';

export async function startProcess(
  launch: Launch,
  onOutput: (text: string) => void,
): Promise<CommandProcess> {
  const windows = process.platform === "win32";
  const { argv, env } = windows ? superviseOnWindows(launch) : superviseOnPosix(launch);
  const child = await spawnSupervisor(argv, launch.cwd, { ...launch.env, ...env });
  let exitCode = KILLED;
  let stopping = false;
  let linger: NodeJS.Timeout | undefined;
  const stopReadingSoon = (): void => {
    linger ??= setTimeout(() => child.stdout.destroy(), LINGER_MS);
  };

  child.stdout.setEncoding("utf8").on("data", onOutput);
  child.stderr.once("data", (line: Buffer) => {
    exitCode = Number.parseInt(line.toString(), 10);
    stopReadingSoon();
  });
  child.stderr.resume();
  child.once("exit", stopReadingSoon);
  child.stdout.once("close", () => {
    // While stopping, the supervisor is still at work on those that left the group.
    if (!stopping && !windows && child.pid) killGroup(child.pid);
  });
  return {
    ended: once(child, "close").then(() => {
      clearTimeout(linger);
      return exitCode;
    }),
    stop(): void {
      stopping = true;
      child.stdin.destroy();
    },
  };
}

function superviseOnPosix({ command, roots, env, prefix, record = "" }: Launch): ShellCall {
  const shell = findProgram("bash", roots) ?? "/bin/sh";
  return {
    argv: [
      "/bin/sh",
      "-c",
      POSIX_SUPERVISOR,
      "sh",
      record,
      env.PATH ?? "",
      ...prefix,
      shell,
      "-c",
      RUN_COMMAND,
    ],
    env: { PATH: [...trustedPath(roots), "/usr/bin", "/bin"].join(delimiter), CHATMD_COMMAND: command },
  };
}

function superviseOnWindows({ command }: Launch): ShellCall {
  const shell = windowsShell(command, process.env);
  const taskkill = systemProgram("taskkill.exe", process.env);
  return {
    argv: [process.execPath, "-e", WINDOWS_SUPERVISOR, "--", taskkill, ...shell.argv],
    env: { ...shell.env, ELECTRON_RUN_AS_NODE: "1" },
  };
}

async function spawnSupervisor(
  [program = "", ...args]: readonly string[],
  cwd: string,
  env: Record<string, string>,
): Promise<ChildProcessWithoutNullStreams> {
  try {
    // Detached, it has no terminal to open and outlives a killed host for long enough to clean up.
    const child = spawn(program, args, { cwd, env, detached: true, windowsHide: true });
    await once(child, "spawn");
    return child;
  } catch (error) {
    if (codeOf(error) === "E2BIG" || codeOf(error) === "ENAMETOOLONG")
      throw new Failure("The command is too long. Write it to a script file and run that.");
    throw new Failure(`The command could not be started: ${messageOf(error)}`);
  }
}

export function killGroup(id: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(-id, signal);
  } catch {
    // It has already ended.
  }
}
