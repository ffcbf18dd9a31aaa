import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { type PreparedCall, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { noFileMatches } from "./glob.ts";
import { readEffects, startsOf, type Target } from "./paths.ts";
import { printable, sizeOfLine, takeEvenly } from "./result-text.ts";
import { throughTempFolder } from "./temp-paths.ts";
import { latin1ToUtf8, type Selection, type Walk, walk } from "./walk.ts";

const BUDGET_BYTES = 12_000;

interface Tree {
  readonly prefix: string;
  readonly routes: readonly string[];
}

export function prepareList(workspace: Workspace, input: Selection): PreparedCall {
  const starts = startsOf(workspace.roots, throughTempFolder(workspace, input.path));
  return {
    effects: readEffects(starts),
    summary: ["list_files", starts.length === 1 && starts[0]?.shown, input.glob].filter(Boolean).join(" "),
    async run({ signal }): Promise<ToolOutput> {
      const trees = await Promise.all(
        starts.map(async (start) => {
          const files = walk(workspace, start, starts, input);
          if (!files.isFolder) return { prefix: "", routes: [start.shown] };
          const prefix = start.shown === "." ? "" : `${start.shown}/`;
          return { prefix, routes: await routesIn(start, files, signal) };
        }),
      );
      if (trees.every(({ routes }) => routes.length === 0)) {
        const none = input.glob ? noFileMatches(input.glob) : "No files.";
        return textOutput(input.include_ignored ? none : `${none} Ignored files were skipped.`);
      }

      const { lists, isFolded } = deepestOutline(trees);
      const lines = takeEvenly(lists, BUDGET_BYTES).flat();
      const left = lists.flat().length - lines.length;
      if (left > 0) lines.push(`[${left} more entries were left out. Narrow the path or glob.]`);
      else if (isFolded)
        lines.push("[Folders show their number of files. Give one as the path to see them.]");
      return textOutput(lines.join("\n"));
    },
  };
}

async function routesIn(start: Target, files: Walk, signal: AbortSignal): Promise<string[]> {
  // ripgrep passes over links, so those in the folder itself are added here.
  const names = readdirSync(start.path, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => `./${name}`);
  for await (const batch of files.lines(["--files"], signal))
    for (const name of batch) names.push(latin1ToUtf8(name));
  return names
    .filter((name) => files.select(name))
    .map((name) => name.slice(2).replaceAll(sep, "/"))
    .sort();
}

function deepestOutline(trees: readonly Tree[]): { lists: string[][]; isFolded: boolean } {
  const outline = (depth: number): string[][] =>
    trees.map(({ prefix, routes }) => folded(routes, depth).map((line) => printable(prefix + line)));
  let lists = outline(1);
  for (let depth = 1; ; depth++) {
    const isFolded = trees.some(({ routes }) => routes.some((route) => route.split("/").length > depth));
    if (!isFolded) return { lists, isFolded };
    const deeper = outline(depth + 1);
    if (deeper.flat().reduce((sum, line) => sum + sizeOfLine(line), 0) > BUDGET_BYTES)
      return { lists, isFolded };
    lists = deeper;
  }
}

/** Whatever lies deeper than `depth` is counted under its folder. */
function folded(routes: readonly string[], depth: number): string[] {
  const counts = new Map<string, number>();
  for (const route of routes) {
    const parts = route.split("/", depth + 1);
    const key = parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : route;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts].map(([key, count]) => (key.endsWith("/") ? `${key} (${count})` : key));
}
