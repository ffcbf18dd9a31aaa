import { type Dirent, mkdirSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../../common/failure.ts";
import { isInside, isInsideAny } from "../../common/paths.ts";
import type { Effect } from "../../policy/effect.ts";
import { realPath } from "../../storage/real-path.ts";
import { statsAt } from "../../storage/stats.ts";
import { type PreparedCall, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { displayPath, newTargetOf, type Target, targetOf } from "./paths.ts";
import type { SeenFiles } from "./seen-files.ts";
import { notFound, unsavedPath } from "./text-file.ts";
import { move, placeInTrash } from "./trash.ts";

/** The policy judges each entry of a folder, which takes too long beyond this. */
const ENTRY_LIMIT = 10_000;

interface Entry {
  /** Below the path that is moved. Empty for that path itself. */
  readonly route: string;
  readonly kind: "file" | "folder" | "link";
}

export function prepareRename(
  workspace: Workspace,
  seen: SeenFiles,
  input: { from: string; to: string },
): PreparedCall {
  const from = targetOf(workspace.roots, input.from);
  const to = newTargetOf(workspace.roots, input.to);
  const entries = entriesOf(workspace, from.path);
  return {
    effects: [
      // Under its new name a file could be read although the old one forbade it.
      ...removalEffects(from.path, entries, ["write", "read"]),
      ...entries.map(({ route }): Effect => ({ kind: "write", path: join(to.path, route) })),
    ],
    summary: `rename_file ${from.shown} → ${to.shown}`,
    async run(): Promise<ToolOutput> {
      const stats = checkMovable(workspace, from, entries);
      const existing = statsAt(to.path);
      const isCaseChange = existing?.ino === stats.ino && from.path.toLowerCase() === to.path.toLowerCase();
      if (existing && !isCaseChange)
        throw new Failure(`${to.shown} exists. Delete it first, or choose another name.`);
      const [source, destination] = [entryPath(from.path), entryPath(to.path)];
      if (isInside(source, destination) && (source === destination || !isCaseChange))
        throw new Failure(`${from.shown} cannot be moved into itself.`);
      mkdirSync(dirname(destination), { recursive: true });
      await move(source, destination);
      for (const { route } of entries) seen.rename(join(source, route), join(destination, route));
      const changedFiles = [...filesOf(from.path, entries), ...filesOf(to.path, entries)];
      return { ...textOutput(`Renamed ${from.shown} to ${to.shown}.`), changedFiles };
    },
  };
}

export function prepareDelete(workspace: Workspace, input: { path: string }): PreparedCall {
  const target = targetOf(workspace.roots, input.path);
  const entries = entriesOf(workspace, target.path);
  const changedFiles = filesOf(target.path, entries);
  return {
    effects: removalEffects(target.path, entries, ["write"]),
    summary: `delete_file ${target.shown}${entries.length > 1 ? `/ (${changedFiles.length})` : ""}`,
    async run(): Promise<ToolOutput> {
      checkMovable(workspace, target, entries);
      const place = placeInTrash(target.path);
      await move(target.path, place);
      return {
        ...textOutput(`Deleted ${target.shown}. The user can recover it from ${place}`),
        changedFiles,
      };
    },
  };
}

/** Names only, and only where the tools may work: a call that names `/` is denied without a walk. */
function entriesOf({ roots, tempFolder }: Workspace, path: string): Entry[] {
  const entries: Entry[] = [{ route: "", kind: kindOf(statsAt(path)) }];
  if (entries[0]?.kind !== "folder") return entries;
  if (!isInsideAny([...roots, tempFolder].map(realPath), realPath(path))) return entries;
  for (const { route, kind } of entries) {
    if (entries.length > ENTRY_LIMIT) return entries.slice(0, ENTRY_LIMIT + 1);
    if (kind !== "folder") continue;
    for (const entry of childrenOf(join(path, route))) {
      const below = join(route, entry.name);
      // A listing on Windows takes every file that OneDrive manages for a link.
      const stats = entry.isSymbolicLink() ? statsAt(join(path, below)) : entry;
      entries.push({ route: below, kind: kindOf(stats) });
    }
  }
  return entries;
}

function kindOf(entry: Stats | Dirent | undefined): Entry["kind"] {
  if (entry?.isSymbolicLink()) return "link";
  return entry?.isDirectory() ? "folder" : "file";
}

function removalEffects(
  path: string,
  entries: readonly Entry[],
  kinds: readonly ("read" | "write")[],
): Effect[] {
  return entries.flatMap(({ route, kind }): Effect[] => {
    const effects = kinds.map((kind) => ({ kind, path: join(path, route) }));
    if (kind !== "link") return effects;
    // The policy follows a link to its target, but what changes is the folder that holds the link.
    return route === "" ? [...effects, { kind: "write", path: dirname(path) }] : [];
  });
}

function checkMovable(workspace: Workspace, target: Target, entries: readonly Entry[]): Stats {
  const { path, shown } = target;
  const stats = statsAt(path);
  if (!stats) throw notFound(target);
  const roots = workspace.roots.flatMap((root) => [entryPath(root), realPath(root)]);
  if (roots.some((root) => isInside(entryPath(path), root)))
    throw new Failure(`${shown} is or holds a root of the workspace, which must stay where it is.`);
  if (entries.length > ENTRY_LIMIT)
    throw new Failure(
      `${shown} holds more than ${ENTRY_LIMIT} entries, too many for this tool. Use a command.`,
    );
  const judged = new Set(entries.map(({ route, kind }) => `${kind} ${route}`));
  if (!entriesOf(workspace, path).every(({ route, kind }) => judged.has(`${kind} ${route}`)))
    throw new Failure(
      `${shown} changed while this call was waiting, so it was left alone. Look at it again.`,
    );
  const unsaved = entries.find(
    ({ route, kind }) => kind === "file" && unsavedPath(workspace, join(path, route)),
  );
  if (unsaved) {
    const name = displayPath(workspace.roots, join(path, unsaved.route));
    throw new Failure(
      `${name} has unsaved changes in the editor. Ask the user to save or discard them first.`,
    );
  }
  return stats;
}

/** Where the entry itself lies, even if it is a link. */
function entryPath(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** An error here would name what is inside before the policy has been asked. */
function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function filesOf(path: string, entries: readonly Entry[]): string[] {
  return entries.filter(({ kind }) => kind !== "folder").map(({ route }) => join(path, route));
}
