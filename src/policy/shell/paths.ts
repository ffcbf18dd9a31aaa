import { isAbsolute, join, parse, sep } from "node:path";
import { expandHome } from "../../common/paths.ts";
import type { PolicyContext } from "../context.ts";
import { exists, isForeignShare, tryListFolder } from "../disk.ts";
import { matchesName } from "../path-matching.ts";
import { isGlob, plainText } from "./word.ts";

const MOST_MATCHES = 500;

/** The path that a word of a command names. It is not normalized, since `link/..` depends on the disk. */
export function absolutePath(word: string, cwd: string, context: PolicyContext): string {
  const path = nativePath(expandHome(plainText(word, "_"), context.home), context);
  return isAbsolute(path) ? path : `${cwd}${sep}${path}`;
}

/** Git Bash writes `C:\` as `/c/`, and the temp folder as `/tmp`. */
function nativePath(
  path: string,
  { platform, usesBash, tempFolders: [temp = "/tmp"] }: PolicyContext,
): string {
  return platform === "win32" && path.startsWith("/") && usesBash?.()
    ? path.replace(/^\/([a-z])(\/|$)/i, "$1:/").replace(/^\/tmp(?=\/|$)/, () => temp)
    : path;
}

/** The paths in `--out=dist`, `@args.txt`, `HEAD:README.md` or `./data:/data`, but not in `/api/users`. */
export function pathsWithin(word: string, cwd: string, context: PolicyContext): string[] {
  const value = word.replace(/^[\w.-]+=/, "").replace(/^(@|file:\/\/)/, "");
  if (/^-|^\w+:\/\//.test(value)) return [];
  const pieces = value
    .split(/(?<!^[a-z]):|:(?![\\/])/i)
    .filter((piece, index) => index === 0 || !isAbsolute(piece));
  return pieces.filter((piece) => {
    const path = absolutePath(piece, cwd, context);
    if (/\s|^(process|import\.meta)\.env$/.test(piece)) return exists(path, context);
    const { root } = parse(path);
    const top = path.slice(root.length).split(/[\\/]/)[0] ?? "";
    if (isForeignShare(path, context)) return true;
    return !isAbsolute(piece) || top === "" || isGlob(piece) || exists(root + top, context);
  });
}

/** May find too many: `?` and `[…]` match as `*` does. */
export function globMatches(pattern: string, context: PolicyContext): string[] {
  const { root } = parse(pattern);
  const globs = pattern.slice(root.length).split(sep === "/" ? "/" : /[\\/]/);
  return globs.reduce(
    (folders, written) => {
      const glob = written.replace(/\[[^[\]]*\]|\?/g, "*");
      if (!glob.includes("*")) return folders.map((folder) => `${folder}${sep}${glob}`);
      const shown = (name: string): boolean => glob.startsWith(".") || !name.startsWith(".");
      const matchesIn = (folder: string): string[] =>
        (tryListFolder(folder, context) ?? [])
          .filter((name) => shown(name) && matchesName(glob, name))
          .map((name) => join(folder, name));
      return [...new Set(folders.flatMap(matchesIn))].slice(0, MOST_MATCHES);
    },
    [root],
  );
}
