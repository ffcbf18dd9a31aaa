import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { codeOf, Failure } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import { realPath } from "../../storage/real-path.ts";
import { ripgrepPath, searchFinished } from "../ripgrep.ts";
import type { Workspace } from "../workspace.ts";
import { type Glob, parseGlob } from "./glob.ts";
import { displayPath, type Target } from "./paths.ts";
import { notFound } from "./text-file.ts";

/** Which files a search or a listing covers. */
export interface Selection {
  readonly path?: string | undefined;
  readonly glob?: string | undefined;
  readonly include_ignored?: boolean | undefined;
}

/** A run of ripgrep over one folder or file. */
export interface Walk {
  readonly isFolder: boolean;
  /** The absolute path of a file that ripgrep named, or undefined if it is not selected. */
  select(name: string): string | undefined;
  /** Ends ripgrep when the reader stops. Each batch holds whole lines, in latin1 so that no byte is lost. */
  lines(options: readonly string[], signal: AbortSignal): AsyncGenerator<string[]>;
}

export function walk(
  workspace: Workspace,
  start: Target,
  starts: readonly Target[],
  selection: Selection,
): Walk {
  const stats = statSync(start.path, { throwIfNoEntry: false });
  if (!stats) throw notFound(start);
  const isFolder = stats.isDirectory();
  if (!isFolder && !stats.isFile())
    throw new Failure(`${start.shown} is neither a folder nor a regular file.`);
  const folder = isFolder ? start.path : dirname(start.path);
  // Roots inside this one have walks of their own.
  const skipped = [...starts.map(({ path }) => path), workspace.assetsFolder]
    .filter((path) => isInside(start.path, path))
    .map((path) => `${relative(start.path, path).replaceAll(sep, "/")}/`);
  const glob = parseGlob(workspace.roots, selection.glob);
  const scope = [...selectionOptions(selection, glob), "--", isFolder ? "./" : `./${basename(start.path)}`];
  return {
    isFolder,
    select(name): string | undefined {
      const route = name.slice(2).replaceAll(sep, "/");
      if (skipped.some((prefix) => route.startsWith(prefix))) return undefined;
      const path = join(folder, name);
      return glob.matches(route, () => displayPath(workspace.roots, path)) ? path : undefined;
    },
    lines: (options, signal) => ripgrep([...options, ...scope], realPath(folder), signal),
  };
}

/**
 * The model's glob never goes to ripgrep as one, since there it would override the ignore files. A file type
 * narrows the walk as well, but does not override them.
 */
function selectionOptions({ include_ignored }: Selection, { ending }: Glob): string[] {
  const excluded = [".git", "*.chat.md", "*.chat.md.lock", "cmdassets/", "*\n*"];
  return [
    ...["--no-config", "--hidden", "--no-require-git", "--no-messages", "--no-ignore-messages"],
    ...excluded.map((name) => `--glob=!${name}`),
    ...(include_ignored ? ["--no-ignore"] : []),
    ...(ending ? [`--type-add=wanted:*${ending}`, "--type=wanted"] : []),
  ];
}

async function* ripgrep(
  options: readonly string[],
  cwd: string,
  signal: AbortSignal,
): AsyncGenerator<string[]> {
  const child = spawn(ripgrepPath(), options, {
    cwd,
    // A signal of its own, because Node warns of a leak when more than ten roots listen to one.
    signal: AbortSignal.any([signal]),
    env: scrubEnvironment(process.env),
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr += text;
  });
  const ended = new Promise<Error | undefined>((resolve) =>
    child.on("error", resolve).on("close", () => resolve(undefined)),
  );
  try {
    let rest = "";
    for await (const text of child.stdout.setEncoding("latin1")) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      yield lines;
    }
    const error = await ended;
    if (codeOf(error) === "ENOENT")
      throw new Failure("ripgrep is missing. Ask the user to put `rg` on PATH.");
    if (error) throw error;
    if (!searchFinished(child))
      throw new Failure(`ripgrep failed (${child.signalCode ?? child.exitCode}). Tell the user.`);
    // Unreadable files end it with 2 as well, but silently.
    if (child.exitCode === 2 && stderr !== "") throw new Failure(stderr.trim());
  } finally {
    child.kill();
  }
}

export function latin1ToUtf8(text: string): string {
  return Buffer.from(text, "latin1").toString();
}
