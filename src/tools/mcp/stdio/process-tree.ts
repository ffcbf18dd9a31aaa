import { type ChildProcess, execFile } from "node:child_process";
import { promisify } from "node:util";
import { killGroup } from "../../command/process.ts";
import { systemProgram } from "../../command/shell.ts";
import { waitAtMost } from "../waiting.ts";

const GRACE_MS = 300;
const TASKKILL_MS = 5000;

/** Asks first by ending its input, so that a server can save its work. `closed` is the child's `close` event. */
export async function stopTree(
  child: ChildProcess,
  closed: Promise<unknown>,
  platform = process.platform,
): Promise<void> {
  child.stdin?.end();
  await waitAtMost(GRACE_MS, closed);
  if (platform === "win32") await killWindowsTree(child);
  else if (child.pid !== undefined) {
    killGroup(child.pid, "SIGTERM");
    await waitAtMost(GRACE_MS, closed);
    killGroup(child.pid);
  }
  await waitAtMost(GRACE_MS, closed);
  // Something that has left the tree may still hold the pipes, and so keep the host alive.
  for (const pipe of child.stdio) pipe?.destroy();
}

/** It is waited for, because it would end with a host that is leaving. */
async function killWindowsTree({ pid, exitCode, signalCode }: ChildProcess): Promise<void> {
  // Windows soon gives the id of an ended process to another.
  if (pid === undefined || exitCode !== null || signalCode !== null) return;
  const taskkill = systemProgram("taskkill.exe", process.env);
  await waitAtMost(
    TASKKILL_MS,
    promisify(execFile)(taskkill, ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true }),
  );
}
