import { basename, dirname, join, resolve } from "node:path";
import { foldersAbove, isOnUnknownShare } from "../common/paths.ts";
import type { PolicyContext } from "./context.ts";

/** What one command line may cost. Reading a path of ten names costs 1, and so do 500 names in a listing. */
const BUDGET = 20_000;

/** Undefined for a loop of links, a name that is too long or a folder that may not be entered. */
export function tryRealPath(path: string, context: PolicyContext): string | undefined {
  try {
    return isForeignShare(path, context) ? resolve(path) : context.realPath(path);
  } catch {
    return undefined;
  }
}

/** Undefined when it is not a folder that can be listed. */
export function tryListFolder(folder: string, context: PolicyContext): readonly string[] | undefined {
  try {
    return isForeignShare(folder, context) ? undefined : context.listFolder(folder);
  } catch {
    return undefined;
  }
}

export function isForeignShare(path: string, context: PolicyContext): boolean {
  const { platform, roots, home, readableFolders, tempFolders } = context;
  return platform === "win32" && isOnUnknownShare(path, [...roots, home, ...readableFolders, ...tempFolders]);
}

/** Bounds how often the disk is read. Once the budget is spent, paths are judged by their names alone. */
export function withDiskBudget(context: PolicyContext): PolicyContext & { isSpent(): boolean } {
  const listings = new Map<string, readonly string[]>();
  let left = BUDGET;
  const affords = (path: string): boolean => {
    left -= Math.max(1, (path.split(/[\\/]/).length / 10) ** 2);
    return left > 0;
  };
  return {
    ...context,
    isSpent: () => left <= 0,
    realPath: (path) => (affords(path) ? context.realPath(path) : resolve(path)),
    listFolder(path): readonly string[] {
      const names = affords(path) ? (listings.get(path) ?? context.listFolder(path)) : [];
      listings.set(path, names);
      left -= names.length / 500;
      return names;
    },
  };
}

export function exists(path: string, context: PolicyContext): boolean {
  const wanted = basename(path).toLowerCase();
  return tryListFolder(dirname(path), context)?.some((name) => name.toLowerCase() === wanted) ?? false;
}

/** Where those of `entries` that may exist in `folder` really lie. */
export function realEntries(folder: string, entries: readonly string[], context: PolicyContext): string[] {
  const names = tryListFolder(folder, context) ?? [];
  return entries
    .filter((entry) => names.some((name) => `${entry}/`.startsWith(`${name}/`)))
    .flatMap((entry) => tryRealPath(join(folder, entry), context) ?? []);
}

export type RepositoryKind = "ordinary" | "bare" | "none";

/** Ordinary files can be laid out as a bare repository, whose `config` is then no protected path. */
export function repositoryKind(path: string, context: PolicyContext): RepositoryKind {
  const real = tryRealPath(path, context);
  for (const folder of real === undefined ? [] : [real, ...foldersAbove(real)]) {
    const names = tryListFolder(folder, context)?.map((name) => name.toLowerCase()) ?? [];
    if (names.includes(".git")) return "ordinary";
    if (names.includes("head")) return "bare";
  }
  return "none";
}
