import { isInside } from "../../common/paths.ts";
import type { EditorPort, Problem } from "../editor-port.ts";
import { type PreparedCall, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { contentFilter } from "./content-filter.ts";
import { displayPath, readEffects, startsOf, targetOf } from "./paths.ts";
import { printable, takeEvenly, truncated } from "./result-text.ts";
import { notFound, regularFile } from "./text-file.ts";

export function prepareRoots({ roots }: Workspace): PreparedCall {
  return {
    effects: [],
    summary: "list_roots",
    run: async () => textOutput(roots.map((root) => `${displayPath(roots, root)} = ${root}`).join("\n")),
  };
}

export function prepareOpen(
  { roots }: Workspace,
  editor: EditorPort,
  { path, line = 1 }: { path: string; line?: number | undefined },
): PreparedCall {
  const target = targetOf(roots, path);
  return {
    effects: readEffects([target]),
    summary: `open_file ${target.shown}:${line}`,
    async run(): Promise<ToolOutput> {
      if (!regularFile(target)) throw notFound(target);
      await editor.reveal(target.path, line);
      return textOutput(`Opened ${target.shown} at line ${line} for the user.`);
    },
  };
}

export function prepareProblems(
  workspace: Workspace,
  editor: EditorPort,
  { path }: { path?: string | undefined },
): PreparedCall {
  const starts = startsOf(workspace.roots, path);
  return {
    effects: readEffects(starts),
    summary: `get_problems${path ? ` ${starts[0]?.shown}` : ""}`,
    async run(): Promise<ToolOutput> {
      const problems = editor
        .problems()
        .filter(({ path }) => starts.some((start) => isInside(start.path, path)));
      // A message often quotes the line that it is about.
      const mayShow = contentFilter(workspace);
      const paths = new Set(problems.map(({ path }) => path));
      for (const path of paths) if (!(await mayShow(path))) paths.delete(path);
      const visible = problems.filter(({ path }) => paths.has(path));
      const text = describeProblems(workspace.roots, visible, 20_000);
      return textOutput(text || "No problems. The editor may check only files that are open.");
    },
  };
}

/** Errors come first, so that warnings are what gets cut. */
export function describeProblems(
  roots: readonly string[],
  problems: readonly Problem[],
  bytes: number,
): string {
  const all = problems
    .toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"))
    .map(({ path, line, severity, message }) =>
      printable(`${displayPath(roots, path)}:${line}: ${severity}: ${truncated(message, 600)}`),
    );
  const lines = takeEvenly([all], bytes).flat();
  const left = all.length - lines.length;
  if (left > 0)
    lines.push(`[${left} more were left out. Fix these, or call get_problems with a narrower path.]`);
  return lines.join("\n");
}
