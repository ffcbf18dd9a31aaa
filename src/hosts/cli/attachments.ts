import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { RunOptions } from "../../app/run-options.ts";
import { Failure } from "../../common/failure.ts";
import { expandHome } from "../../common/paths.ts";
import { strings } from "./strings.ts";

/** A file that is dropped on a terminal comes in quotes, or on macOS with backslashes, and no shell undoes that. */
export function typedPath(typed: string): string {
  const spellings = [typed, typed.replace(/^(["'])(.*)\1$/, "$2"), typed.replace(/\\(.)/g, "$1")];
  const path = spellings.map((it) => expandHome(it, homedir())).find((it) => existsSync(it));
  if (path === undefined) throw new Failure(strings.nothingToAttach(typed));
  return resolve(path);
}

/** Checked before the message is written, or a typo would stay in the chat as a broken link. */
export function attachable(path: string): string {
  if (!existsSync(path) || !statSync(path).isFile()) throw new Failure(strings.nothingToAttach(path));
  return resolve(path);
}

export function messageWith(text: string, attach: readonly string[] = []): RunOptions["message"] {
  return { text, attachments: attach.map(attachable) };
}
