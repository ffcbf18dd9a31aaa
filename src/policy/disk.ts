import { basename, dirname, join } from "node:path";
import type { PolicyContext } from "./context.ts";

/** Undefined for a loop of links, a name that is too long or a folder that may not be entered. */
export function realPathOf(path: string, context: PolicyContext): string | undefined {
  try {
    return context.realPath(path);
  } catch {
    return undefined;
  }
}

/** Undefined when it is not a folder that can be listed. */
export function namesIn(folder: string, context: PolicyContext): readonly string[] | undefined {
  try {
    return context.listFolder(folder);
  } catch {
    return undefined;
  }
}

export function exists(path: string, context: PolicyContext): boolean {
  const wanted = basename(path).toLowerCase();
  return namesIn(dirname(path), context)?.some((name) => name.toLowerCase() === wanted) ?? false;
}

/** Where those of `entries` that may exist in `folder` really lie. */
export function realEntries(folder: string, entries: readonly string[], context: PolicyContext): string[] {
  const names = namesIn(folder, context) ?? [];
  return entries
    .filter((entry) => names.some((name) => `${entry}/`.startsWith(`${name}/`)))
    .flatMap((entry) => realPathOf(join(folder, entry), context) ?? []);
}
