import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { expandHome, isInside, isInsideAny } from "../../common/paths.ts";
import type { PolicyContext } from "../context.ts";
import { exists, isForeignShare, namesIn } from "../disk.ts";
import type { Opening } from "../effect.ts";
import { type Finding, mayWrite } from "../finding.ts";
import { grantFor } from "../grants.ts";
import { type Located, locate, protectedFindings, sensitiveFindings } from "../path-findings.ts";
import { matchesName } from "../path-matching.ts";
import { isGlob, plain } from "./marks.ts";
import type { PathUse } from "./programs/behaviour.ts";

const DEVICE = /^\/dev\/(null|zero|u?random|stdin|stdout|stderr|fd\/\d+)$/;
const LONGEST_PATH = 4096;
const MOST_MATCHES = 500;

export interface Setting {
  readonly cwd: string;
  readonly confined: boolean;
  readonly context: PolicyContext;
}

/** The findings for one argument that names a file, or may. */
export function pathUseFindings(use: PathUse, setting: Setting): Finding[] {
  if (use.word.length > LONGEST_PATH) return [];
  const words = use.guessed ? pathsWithin(use.word, setting) : [use.word];
  return words
    .filter((word) => word !== "" && !DEVICE.test(word))
    .flatMap((word) => wordFindings({ ...use, word }, setting));
}

export function absolutePath(word: string, { cwd, context }: Pick<Setting, "cwd" | "context">): string {
  const path = nativePath(expandHome(plain(word, "_"), context.home), context);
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
function pathsWithin(word: string, setting: Setting): string[] {
  const value = word.replace(/^[\w.-]+=/, "").replace(/^(@|file:\/\/)/, "");
  if (/^-|^\w+:\/\//.test(value)) return [];
  const pieces = value
    .split(/(?<!^[a-z]):|:(?![\\/])/i)
    .filter((piece, index) => index === 0 || !isAbsolute(piece));
  return pieces.filter((piece) => {
    const path = absolutePath(piece, setting);
    if (/\s|^(process|import\.meta)\.env$/.test(piece)) return exists(path, setting.context);
    const { root } = parse(path);
    const top = path.slice(root.length).split(/[\\/]/)[0] ?? "";
    if (isForeignShare(path, setting.context)) return true;
    return !isAbsolute(piece) || top === "" || isGlob(piece) || exists(root + top, setting.context);
  });
}

function wordFindings(use: PathUse, setting: Setting): Finding[] {
  const { context, confined } = setting;
  const path = absolutePath(use.word, setting);
  // `.env*` names its file as plainly as `.env` does.
  const named = locate(isGlob(use.word) ? path.replace(/(?<=\w)\*$/, "") : path, use.access, context);
  if (!named) return [{ row: "normal", subject: plain(use.word) }];
  const findings = locatedFindings(named, use, setting);
  if (!isGlob(use.word)) return findings;
  // A glob names none of its matches: the sandbox keeps those safe, and a listing shows nothing of them.
  const harmless = (confined && use.access !== "write") || use.access === "list";
  const matched = globMatches(path, context).flatMap((match) => {
    const located = locate(match, use.access, context);
    if (!located) return [];
    return harmless ? [ordinaryFinding(located)] : locatedFindings(located, use, setting);
  });
  return [...findings, ...matched];
}

function locatedFindings(located: Located, use: PathUse, setting: Setting): Finding[] {
  const { context, confined } = setting;
  const { real } = located.target;
  const isOurs =
    isInsideAny(context.roots, real) ||
    (use.access !== "write" && isInsideAny(context.readableFolders, real));
  const isTemporary = !isOurs && usesTempFolder(use.word, real, setting);
  // The sandbox keeps protected paths read-only, so in it only a certain write is worth a question.
  const guarded = use.access === "write" || (use.access === "any" && !confined);
  const lifting = (kind: Opening["kind"], findings: readonly Finding[]): Finding[] =>
    findings.map((finding) => ({ ...finding, opening: { kind, path: real } }));
  const own = isOurs || isTemporary ? ordinaryFinding(located) : outsideFinding(located, use, context);
  return [
    ...lifting("sensitive", sensitiveFindings(located, context)),
    ...lifting("protected", guarded ? protectedFindings(located, context) : []),
    ...(isTemporary && mayWrite(use.access) ? lifting("temp", [own]) : [own]),
  ];
}

/** A sandbox can open only what exists, so a new file takes the nearest folder that does. */
function outsideFinding(located: Located, { access, unlinks }: PathUse, context: PolicyContext): Finding {
  const reads = !mayWrite(access);
  let path = unlinks ? dirname(located.target.real) : located.target.real;
  while (!reads && dirname(path) !== path && !exists(path, context)) path = dirname(path);
  return {
    ...located,
    row: "dangerous",
    why: "outside",
    grant: grantFor(reads ? "readOutside" : "useOutside", path),
    opening: { kind: reads ? "read" : "write", path },
  };
}

/** It decides nothing by itself, but lets the user's rules see the path. */
function ordinaryFinding(located: Located): Finding {
  return { ...located, row: "read-only", settled: true };
}

/** A workspace or a home may lie in a temp folder. Climbing out of the one or into the other is no use of it. */
function usesTempFolder(word: string, real: string, { cwd, context }: Setting): boolean {
  const { roots, home, tempFolders } = context;
  if (!isAbsolute(word) && isInsideAny(roots, cwd)) return false;
  return tempFolders.some((temp) => isInside(temp, real) && (isInside(home, temp) || !isInside(home, real)));
}

/** Errs on the wide side: `?` and `[…]` match as `*` does. */
function globMatches(pattern: string, context: PolicyContext): string[] {
  const { root } = parse(pattern);
  const globs = pattern.slice(root.length).split(sep === "/" ? "/" : /[\\/]/);
  return globs.reduce(
    (folders, written) => {
      const glob = written.replace(/\[[^[\]]*\]|\?/g, "*");
      if (!glob.includes("*")) return folders.map((folder) => `${folder}${sep}${glob}`);
      const shown = (name: string): boolean => glob.startsWith(".") || !name.startsWith(".");
      const matchesIn = (folder: string): string[] =>
        (namesIn(folder, context) ?? [])
          .filter((name) => shown(name) && matchesName(glob, name))
          .map((name) => join(folder, name));
      return [...new Set(folders.flatMap(matchesIn))].slice(0, MOST_MATCHES);
    },
    [root],
  );
}
