import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { isJsonObject, type Json } from "../common/json.ts";

/** Under such a name, a value with spaces is one path. */
const PATH_NAME = /path|file|dir|folder|uri|cwd|root|source|target|dest|from|^to$/i;
/** Under such a name, a value with spaces is data, where `import "../x"` names no file to open. */
const PROSE_NAME = /(?:content|text|code|string|body|message|explanation|description)s?$/i;
const WORD = /[^\s"'`;|&<>()=,]+/g;
const HOME =
  /^(?:~|\$(?:env:)?(?:HOME|USERPROFILE)|\$\{(?:env:)?(?:HOME|USERPROFILE|userHome)\}|%(?:HOME|USERPROFILE)%)(?=[\\/]|$)/i;
const WORKSPACE = /^(?:\$PWD|\$\{(?:PWD|workspaceFolder)\})(?=[\\/]|$)/;
const OTHER_VARIABLE = /^(?:\$[\w{][^\\/]*|%\w+%)[\\/]/;
const FILE_URI = /^(?:vscode:\/\/file|(?:file|vscode-[a-z]+):(?:\/\/([^/]*))?)(.*)$/is;
const WEB_URL = /^[a-z][a-z\d+.-]+:\/\//i;
const DRIVE = /^[a-z]:[\\/]/i;

/** A piece of a call's arguments that could name a file. */
export interface Mention {
  /** The argument's. Empty for an object's key. */
  readonly name: string;
  readonly spelling: string;
  /** `prose` is the whole of a text body, and `word` one word of a longer value. */
  readonly kind: "value" | "prose" | "word";
}

/**
 * Every file that another extension's tool could take its arguments to name. Its schema does not say which
 * arguments are paths or what they are relative to, so each reading is listed.
 */
export function pathsInArguments(input: Json, roots: readonly string[], home: string): string[] {
  return pathsOf(mentionsIn(input), roots, home);
}

export function pathsOf(mentions: readonly Mention[], folders: readonly string[], home: string): string[] {
  const paths = mentions.flatMap(({ spelling }) => {
    const path = expand(spelling, home);
    if (path === undefined) return [];
    if (isAbsolute(path)) return path;
    if (DRIVE.test(path) || path.startsWith("\\\\")) return sep + path;
    return folders.map((folder) => folder + sep + path);
  });
  // After a link, `..` leads one way for the system and another for a program that tidies paths first.
  return [...new Set(paths.flatMap((path) => (path.includes("..") ? [resolve(path), path] : resolve(path))))];
}

export function mentionsIn(value: Json | undefined, name = ""): Mention[] {
  if (Array.isArray(value)) return value.flatMap((item) => mentionsIn(item, name));
  if (isJsonObject(value))
    return Object.entries(value).flatMap(([key, item]): Mention[] => [
      ...(looksLikePath(key) ? [{ name: "", spelling: key, kind: "value" } as const] : []),
      ...mentionsIn(item, key),
    ]);
  if (typeof value !== "string" || value.trim() === "") return [];
  const text = value.trim();
  const isProse = PROSE_NAME.test(name);
  const words = isProse ? [] : (text.match(WORD) ?? []).filter(looksLikePath);
  const isWhole = /\s/.test(text)
    ? !isProse && !text.includes("\n") && (PATH_NAME.test(name) || looksLikePath(text.split(" ", 1)[0] ?? ""))
    : PATH_NAME.test(name) || looksLikePath(text);
  const parts = words.map((spelling): Mention => ({ name, spelling, kind: "word" }));
  return isWhole ? [{ name, spelling: text, kind: isProse ? "prose" : "value" }, ...parts] : parts;
}

function looksLikePath(word: string): boolean {
  return HOME.test(word) || /[\\/]|^~\w|^\.\.$|\.\w/.test(word);
}

/** Undefined for a web address. */
function expand(spelling: string, home: string): string | undefined {
  const [, host, path] = FILE_URI.exec(spelling) ?? [];
  if (path !== undefined) {
    const isShare = /^file:/i.test(spelling) && host && host !== "localhost";
    return (isShare ? `//${host}` : "") + percentDecode(path).replace(/^\/(?=[a-z]:)/i, "");
  }
  if (WEB_URL.test(spelling)) return undefined;
  if (HOME.test(spelling)) return spelling.replace(HOME, () => home);
  if (WORKSPACE.test(spelling)) return spelling.replace(WORKSPACE, ".");
  if (/^~[a-z_]/i.test(spelling)) return join(dirname(home), spelling.slice(1));
  // It could stand for any folder. Its value is not looked up, since a refusal would quote it.
  return OTHER_VARIABLE.test(spelling) ? sep + spelling : spelling;
}
