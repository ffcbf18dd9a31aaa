import type { ChildProcess } from "node:child_process";
import { chmodSync, constants, statSync } from "node:fs";
import { join } from "node:path";

/** The binary that ships beside the bundle. Platforms that have none use the one on PATH. */
export function ripgrepPath(): string {
  const name = process.platform === "win32" ? "rg.exe" : "rg";
  const bundled = join(import.meta.dirname, "rg", `${process.platform}-${process.arch}`, name);
  const stats = statSync(bundled, { throwIfNoEntry: false });
  if (!stats) return name;
  // A .vsix that was packed on Windows marks no file as a program, and may be installed in WSL or over SSH.
  if (process.platform !== "win32" && !(stats.mode & constants.S_IXUSR)) chmodSync(bundled, 0o755);
  return bundled;
}

/** It ends with 1 on finding nothing, and 2 on a file that it may not read. After any other end, its output may be incomplete. */
export function searchFinished({ exitCode }: ChildProcess): boolean {
  return exitCode === 0 || exitCode === 1 || exitCode === 2;
}
