import { randomUUID } from "node:crypto";
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { GIT_HALF_DONE } from "./failure-notes.ts";
import { attempt, ensureFolder, storeFolder } from "./files.ts";
import type { Rule } from "./layout.ts";

/** Git's own log of its errors, which a line cannot silence, and which covers git that a script runs. */
interface GitTrace {
  readonly variables: Readonly<Record<string, string>>;
  readonly rule: Rule;
  stoppedHalfWay(): boolean;
  /** Call it when the command has ended. */
  release(): void;
}

const EMPTY_EVERY_MS = 1000;
const MOST_BYTES = 16_000_000;
/** The log holds git's arguments, such as an address with a password. */
const WRITE_ONLY = 0o200;

export function traceGit(): GitTrace {
  ensureFolder(storeFolder());
  const path = join(storeFolder(), `trace-${randomUUID()}`);
  const file = openSync(path, "wx+", WRITE_ONLY);
  let halfDone = false;
  let isOpen = true;

  function takeLog(): void {
    const bytes = Buffer.alloc(Math.min(fstatSync(file).size, MOST_BYTES));
    if (bytes.length === 0) return;
    readSync(file, bytes, { position: 0 });
    ftruncateSync(file);
    halfDone ||= GIT_HALF_DONE.test(`${bytes}`.replace(/^(\S+ \S+ +)?error /gm, "error: "));
  }

  function stoppedHalfWay(): boolean {
    if (isOpen) attempt(takeLog);
    return halfDone;
  }

  const timer = setInterval(stoppedHalfWay, EMPTY_EVERY_MS).unref();
  return {
    variables: { GIT_TRACE2: path },
    rule: { kind: "write", path },
    stoppedHalfWay,
    release(): void {
      clearInterval(timer);
      stoppedHalfWay();
      isOpen = false;
      closeSync(file);
      attempt(() => rmSync(path));
    },
  };
}
