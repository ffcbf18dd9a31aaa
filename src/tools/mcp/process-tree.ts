import { type ChildProcess, spawn } from "node:child_process";
import { systemProgram } from "../command/shell.ts";
import { within } from "./waiting.ts";

const GRACE_MS = 300;

/** Asks first by ending its input, so that a server can save its work. `closed` is the child's `close` event. */
export async function stopTree(child: ChildProcess, closed: Promise<unknown>): Promise<void> {
  child.stdin?.end();
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    await within(GRACE_MS, closed);
    signalTree(child, signal);
  }
  await within(GRACE_MS, closed);
  // Something that has left the tree may still hold the pipes, and so keep the host alive.
  for (const pipe of child.stdio) pipe?.destroy();
}

function signalTree({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (process.platform !== "win32") process.kill(-pid, signal);
    // Windows soon gives the id of an ended process to another.
    else if (exitCode === null) {
      const options = { stdio: "ignore", windowsHide: true } as const;
      spawn(systemProgram("taskkill.exe", process.env), ["/pid", `${pid}`, "/t", "/f"], options).on(
        "error",
        () => {},
      );
    }
  } catch {
    // The whole group has ended.
  }
}
