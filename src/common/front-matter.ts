import { parseJson } from "./json.ts";
import { withLf } from "./line-ends.ts";

export interface MarkdownFile {
  /** The top-level keys in lower case, each with its value on one line. */
  readonly fields: ReadonlyMap<string, string>;
  readonly body: string;
}

const OPENING = /^\s*-{3,}[ \t]*\n/;
const CLOSING = /^(?:-{3,}|\.\.\.)[ \t]*$/m;
const FIELD = /^([ \t]*)["']?([\w-]+)["']?[ \t]*(?::(?!\/\/)|：)(.*)$/s;

/**
 * People write front matter that YAML refuses, such as `description: Use when: releasing`, so a value is
 * simply the rest of its line and the lines below it. Undefined when the front matter is never closed.
 */
export function readFrontMatter(stored: string): MarkdownFile | undefined {
  const text = withLf(stored);
  const opening = OPENING.exec(text);
  if (!opening) return { fields: new Map(), body: text };
  const rest = text.slice(opening[0].length);
  const closing = CLOSING.exec(rest);
  if (!closing) return undefined;
  return {
    fields: fieldsOf(rest.slice(0, closing.index)),
    body: rest.slice(closing.index + closing[0].length),
  };
}

function fieldsOf(matter: string): Map<string, string> {
  const spelled = new Map<string, string[]>();
  let lines: string[] = [];
  let topIndent: number | undefined;
  for (const line of matter.split("\n")) {
    const [, indent = "", key, value = ""] = FIELD.exec(line) ?? [];
    if (key && indent.length <= (topIndent ?? indent.length)) {
      topIndent ??= indent.length;
      lines = [value];
      spelled.set(key.toLowerCase(), lines);
    } else if (!line.startsWith("#")) lines.push(line);
  }
  return new Map(Array.from(spelled, ([key, value]) => [key, scalar(value)]));
}

function scalar([first = "", ...below]: readonly string[]): string {
  if (/^\s*[|>][\d+-]{0,2}\s*(?:#.*)?$/.test(first)) return oneLine(below.join(" "));
  const value = oneLine([first, ...below].join(" "));
  const [, double, single] = /^(?:("(?:[^"\\]|\\.)*")|'((?:[^']|'')*)')(?: #.*)?$/.exec(value) ?? [];
  if (double) return oneLine(`${parseJson(double) ?? double.slice(1, -1)}`);
  // A comment needs its space, so that "fixes #12" keeps its number.
  return single?.replaceAll("''", "'") ?? oneLine([first.replace(/\s#\s.*/, ""), ...below].join(" "));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
