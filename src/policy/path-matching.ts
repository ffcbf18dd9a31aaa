import { isInside } from "../common/paths.ts";

/** `*` stands for any text. It never backtracks, so it is safe for patterns that a model wrote. */
export function matchesName(glob: string, name: string): boolean {
  if (!glob.includes("*")) return name === glob;
  const [first = "", ...pieces] = glob.split("*");
  const last = pieces.pop() ?? "";
  if (!name.startsWith(first) || !name.endsWith(last)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const start = name.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return end <= name.length - last.length;
}

/** One of the product's own name globs, as a regular expression that Seatbelt reads too. */
export function globToRegex(glob: string): string {
  return glob.replaceAll(".", "[.]").replace("*", "[^/]*");
}

/** A path's names in lower case, and without the stream names, final dots and final spaces that NTFS ignores. */
export function normalizedNames(path: string): string[] {
  return path
    .toLowerCase()
    .split(/[\\/]/)
    .map((name) => name.replace(/(?<=..):.*/s, "").replace(/(?<=[^. ])[. ]+$/, ""));
}

/** For deny lists, since a name that does not exist yet has no letter case on disk to be resolved to. */
export function isInsideAnyCase(folder: string, path: string): boolean {
  return isInside(folder.toLowerCase(), path.toLowerCase());
}

/** The normalized path from `folder` down to `path`, as `/a/b/`. Empty when `path` lies elsewhere. */
export function normalizedRelativePath(folder: string, path: string): string {
  if (!isInsideAnyCase(folder, path)) return "";
  return ["", ...normalizedNames(path.slice(folder.length)).filter(Boolean), ""].join("/");
}

/** Whether `path` is or lies in one of `entries`, which are relative to `folder` and use `/`. */
export function isInsideEntry(folder: string, entries: readonly string[], path: string): boolean {
  const route = normalizedRelativePath(folder, path);
  return entries.some((entry) => route.startsWith(`/${entry.toLowerCase()}/`));
}
