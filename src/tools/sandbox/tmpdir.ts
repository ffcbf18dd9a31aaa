import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

interface Tmpdir {
  readonly path: string;
  release(): void;
}

/** Programs make sockets in TMPDIR, whose paths end at 104 bytes, and scripts often leave it unquoted. */
export function servesAsTmpdir(folder: string): boolean {
  return /^[\w./-]{1,58}$/.test(folder);
}

/** A path to the chat's temp folder that a sandboxed command can use as TMPDIR. */
export function tmpdirFor(folder: string): Tmpdir {
  if (servesAsTmpdir(folder)) return { path: folder, release: () => {} };
  // bubblewrap mounts it there.
  if (process.platform === "linux") return { path: "/tmp", release: () => {} };
  const holder = mkdtempSync("/tmp/chatmd-");
  const path = join(holder, "temp");
  symlinkSync(folder, path);
  return { path, release: () => rmSync(holder, { recursive: true, force: true }) };
}
