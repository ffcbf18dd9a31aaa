import { join, resolve } from "node:path";
import { matchesName } from "../../policy/path-matching.ts";
import { statsAt } from "../../storage/stats.ts";
import { entriesOf } from "../sandbox/files.ts";

// Paths are guessed from words, generously: one that the agent never changed costs nothing.

/** The next word is a file that runs. One that is only read, such as a source to compile, does not count. */
const RUNNER = String.raw`\b(?:node|tsx|ts-node|bun|(?<!npm |yarn )run|npx|(?:ba|z)?sh|python3?|ruby|php|source|import|require|from|exec\w*|spawn\w*|fork)`;
/** In a shell, so is a command's first word, a preloaded module and a tool's config. */
const SHELL_RUNNER = String.raw`^|[;&|(]|\s\.|\s\w+=\S+|\s(?:-r|-c|--config)`;
const NEXT_WORD = String.raw`(?=[\s("'\x60[,]+(?:-\S+\s+)*([\w@./-]+))`;
const RUN_FILE = {
  code: new RegExp(`${RUNNER}${NEXT_WORD}`, "g"),
  shell: new RegExp(`(?:${RUNNER}|${SHELL_RUNNER})${NEXT_WORD}`, "gm"),
};
const COMMENT_LINE = /^[ \t]*(\/\/|#|\* ).*/gm;
const ENDINGS = [
  "",
  ".js",
  ".cjs",
  ".mjs",
  ".ts",
  ".py",
  "/index.js",
  "/__init__.py",
  ".config.js",
  ".config.mjs",
  ".config.ts",
];

/** The files that a script may start or import, if it runs in one of `folders`. They need not exist. */
export function filesRunBy(
  text: string,
  language: keyof typeof RUN_FILE,
  folders: readonly string[],
): string[] {
  const spaced = text.replace(COMMENT_LINE, "").replace(/^|[;&|(]/gm, "$& ");
  const words = new Set([...spaced.matchAll(RUN_FILE[language])].map(([, word = ""]) => word));
  const names = [...words].flatMap((word) => [
    ...ENDINGS.map((ending) => word + ending),
    word === "make" ? "Makefile" : `node_modules/.bin/${word}`,
  ]);
  return [...new Set(folders)]
    .flatMap((folder) => names.map((name) => resolve(folder, name)))
    .filter((path) => !path.endsWith(".json") && !statsAt(path)?.isDirectory());
}

export function foldersEnteredBy(script: string): string[] {
  return [...script.matchAll(/(?:\bcd|--prefix|--cwd|--dir|-C)[ =]([\w./-]+)/g)].map(([, name = ""]) => name);
}

/** What a line of a manifest in `folder` may name. Only a list of packages holds globs that matter. */
export function pathsNamedBy(line: string, folder: string): string[] {
  const words = line.replace(/^\S* = /, "").match(/[\w@.*/-]+/g) ?? [];
  const paths = words.map((word) => resolve(folder, word));
  return /^[-"']|workspaces|members/.test(line) ? paths.flatMap(expandGlob) : paths;
}

/** It leaves out what is hidden or installed. */
function expandGlob(pattern: string): string[] {
  const [, folder, glob, rest = ""] = /^([^*]*)\/([^/]*\*[^/]*)(.*)$/.exec(pattern) ?? [];
  if (!folder || !glob) return [pattern];
  const entries = (entriesOf(folder) ?? []).filter(
    ({ name }) => !/^\.|^node_modules$|\*/.test(name) && matchesName(glob, name),
  );
  if (glob !== "**") return entries.flatMap(({ name }) => expandGlob(join(folder, name) + rest));
  const deeper = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${folder}/${name}/**${rest}`);
  return [folder + rest, ...deeper].flatMap(expandGlob);
}
