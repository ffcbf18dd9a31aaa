import { existsSync } from "node:fs";
import { join } from "node:path";
import { asString, parseJson } from "../common/json.ts";
import { keysInArguments, keysInValues } from "../policy/keys-in-settings.ts";
import { readSmallText } from "../storage/small-text.ts";
import { type Marks, marksFor } from "./hidden-keys.ts";

const IN_EACH_ROOT = [".mcp.json", ".vscode/mcp.json", ".vscode/settings.json"];
const SETTINGS_FILE = /[\\/](\.?mcp\.json|\.vscode[\\/]settings\.json|[^\\/]+\.code-workspace)$/i;
const STRING = /"((?:[^"\\\n]|\\.){0,8000})"?(\s*:)?/g;

/** It only grows: a key that an edit took out of its file is still in `git diff`. */
const known = new Map<string, string>();
/** Each file's text when it was last searched for keys. */
const searched = new Map<string, string>();

/** The keys that are written out in these roots' settings, or in any such file that a tool has opened. */
export function workspaceKeys(roots: readonly string[]): Marks {
  for (const root of roots) for (const name of IN_EACH_ROOT) learnKeys(join(root, name));
  return known;
}

export function isSettingsFile(path: string): boolean {
  return SETTINGS_FILE.test(path);
}

export function learnKeys(path: string, unsavedText?: string): void {
  if (!isSettingsFile(path)) return;
  const text = unsavedText ?? textOnDisk(path);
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
