import { existsSync } from "node:fs";
import { join } from "node:path";
import { asString, parseJson } from "../common/json.ts";
import { keysInArguments, keysInValues } from "../policy/keys-in-settings.ts";
import { readSmallText } from "../storage/small-text.ts";
import { type Marks, marksFor, withMarks } from "./hidden-keys.ts";

const IN_EACH_ROOT = [
  ".mcp.json",
  ...["mcp", "settings", "launch", "tasks"].map((name) => `.vscode/${name}.json`),
];
const SETTINGS_FILE = /[\\/](\.?mcp\.json|\.vscode[\\/][^\\/]+\.json|[^\\/]+\.code-workspace)$/i;
const STRING = /"((?:[^"\\\n]|\\.){0,8000})"?(\s*:)?/g;

/** It only grows: a key that an edit took out of its file is still in `git diff`. */
const known = new Map<string, string>();
/** Each file's text when it was last searched for keys. */
const searched = new Map<string, string>();

/** The keys that are written out in these roots' settings, or in any such file that has been opened. */
export function workspaceKeys(roots: readonly string[]): Marks {
  for (const root of roots) for (const name of IN_EACH_ROOT) learnKeys(join(root, name));
  return known;
}

/** With no `roots`, it hides those that have been learned so far. */
export function withoutKeys(text: string, roots: readonly string[] = []): string {
  return withMarks(text, workspaceKeys(roots));
}

export function isSettingsFile(path: string): boolean {
  return SETTINGS_FILE.test(path);
}

/** `version` is a text of that file other than the one on disk. */
export function learnKeys(path: string, version?: string): void {
  if (!isSettingsFile(path)) return;
  const text = version ?? textOnDisk(path);
  if (text === searched.get(path)) return;
  searched.set(path, text);
  // Not parsed, since a server that is commented out, or in a broken file, has its key all the same.
  const strings = [...text.matchAll(STRING)].map(([, spelled = "", colon]) => ({
    value: asString(parseJson(`"${spelled}"`)) ?? spelled,
    isName: colon !== undefined,
  }));
  const keys = strings.flatMap(({ value, isName }, index) => {
    const previous = strings[index - 1];
    if (isName || !previous) return [];
    return previous.isName
      ? keysInValues({ [previous.value]: value })
      : keysInArguments([previous.value, value]);
  });
  for (const [key, mark] of marksFor(keys)) known.set(key, mark);
}

function textOnDisk(path: string): string {
  try {
    return existsSync(path) ? readSmallText(path) : "";
  } catch {
    // Loading the settings has told the person.
    return "";
  }
}
