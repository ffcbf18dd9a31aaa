import { homedir } from "node:os";
import { sep } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../common/json.ts";
import { escapeRegExp } from "../../common/regexp.ts";

/** A folder of the workspace: its copy, and every path by which a recording may know it. */
export interface CopiedRoot {
  readonly copy: string;
  readonly originals: readonly string[];
}

/** Returns what points a call's paths at the copies. */
export function relocator(copiedRoots: readonly CopiedRoot[]): (text: string) => string {
  const home = homedir();
  const pairs = copiedRoots.flatMap(({ copy, originals }) =>
    originals.flatMap((original): [string, string][] => {
      const fromHome = original.startsWith(home + sep) ? ["~", "$HOME", `\${HOME}`] : [];
      const names = [original, ...fromHome.map((name) => name + original.slice(home.length))];
      return names.flatMap((name) => PATH_FORMS.map((form): [string, string] => [form(name), form(copy)]));
    }),
  );
  return replacer(pairs);
}

/** Returns what gives a root one name in results, whichever of its paths they show. */
export function rootNamer(copiedRoots: readonly CopiedRoot[]): (text: string) => string {
  const pairs = copiedRoots.flatMap(({ copy, originals }, index) =>
    [copy, ...originals].flatMap((path) =>
      PATH_FORMS.map((form): [string, string] => [form(path), `<root${index === 0 ? "" : index + 1}>`]),
    ),
  );
  return replacer(pairs);
}

export function mapStrings(input: JsonObject, change: (text: string) => string): JsonObject {
  const map = (value: Json): Json => {
    if (typeof value === "string") return change(value);
    if (isJsonObject(value)) return mapStrings(value, change);
    return Array.isArray(value) ? value.map(map) : value;
  };
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, map(value ?? null)]));
}

const DRIVE = /^([a-z]):(?=[\\/])/i;

/** As it is, with forward slashes, in Git Bash, in a shell word, and in a URL. */
const PATH_FORMS: readonly ((path: string) => string)[] = [
  (path) => path,
  (path) => path.replaceAll("\\", "/"),
  (path) => path.replaceAll("\\", "/").replace(DRIVE, (_, drive: string) => `/${drive.toLowerCase()}`),
  (path) => path.replaceAll(" ", "\\ "),
  (path) => path.replaceAll(" ", "%20"),
];

/** Replaces whole paths and their starts: `/app` in `/app/x`, but not in `/apple` or `src/app`. */
function replacer(pairs: readonly [string, string][]): (text: string) => string {
  // On Windows, VS Code spells the drive in lower case and a terminal in upper case.
  const anyCase = pairs.some(([path]) => DRIVE.test(path));
  const keyOf = (path: string): string => (anyCase ? path.toLowerCase() : path);
  const replacements = new Map(pairs.toReversed().map(([path, replacement]) => [keyOf(path), replacement]));
  const paths = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const alternatives = paths.map(escapeRegExp).join("|");
  const pattern = new RegExp(
    `(?<![\\p{L}\\p{N}_.~@*})-])(?:${alternatives})(?!\\.?[\\p{L}\\p{N}_-])`,
    anyCase ? "giu" : "gu",
  );
  return (text) => text.replace(pattern, (path) => replacements.get(keyOf(path)) ?? path);
}
