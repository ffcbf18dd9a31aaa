import { isInside } from "../common/paths.ts";

/** Takes a glob with at most one `*`, which is all that the built-in lists use. */
export function matchesName(glob: string, name: string): boolean {
  const star = glob.indexOf("*");
  if (star < 0) return name === glob;
  return (
    name.length >= glob.length - 1 &&
    name.startsWith(glob.slice(0, star)) &&
    name.endsWith(glob.slice(star + 1))
  );
}

/** A path's names as the most forgiving file system reads them: in any case, and without what NTFS drops. */
export function foldedNames(path: string): string[] {
  return path
    .toLowerCase()
    .split(/[\\/]/)
    .map((name) => name.replace(/(?<=..):.*/s, "").replace(/(?<=[^. ])[. ]+$/, ""));
}

export function isInsideAny(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => isInside(folder, path));
}

/** For lists that forbid: a name that does not exist yet has no letter case on disk to be resolved to. */
export function isInsideAnyCase(folder: string, path: string): boolean {
  return isInside(folder.toLowerCase(), path.toLowerCase());
}

/** Whether `path` is or lies in one of `entries`, which are relative to `folder` and use `/`. */
export function isInsideEntry(folder: string, entries: readonly string[], path: string): boolean {
  if (!isInsideAnyCase(folder, path)) return false;
  const route = `${foldedNames(path.slice(folder.length)).filter(Boolean).join("/")}/`;
  return entries.some((entry) => route.startsWith(`${entry.toLowerCase()}/`));
}
