import { type Json, parseJson } from "../common/json.ts";
import { losesDigits } from "../common/typed-arguments.ts";
import { decodeReferences, encodeReferences, reference } from "./references.ts";

const OPEN = "<![CDATA[";
const CLOSE = "]]>";
const NEEDS_CDATA = /<\/?cmd:|<!\[CDATA\[|\]\]>/;
// Guarded so that an editor that trims lines cannot change an argument.
const LINE_END_SPACE = /[^\S\n](?=\n)/g;
const NAMES_A_TEXT = /^(?:(?:old|new|file)_?)?(?:text|str|string|contents?|body|replacement)$/i;

/** Spells one argument: a string raw, anything else as JSON, and in CDATA a string that would be misread. */
export function formatValue(value: Json): string {
  if (typeof value !== "string") {
    const json = JSON.stringify(value);
    const safe = NEEDS_CDATA.test(json) ? json.replaceAll("<", "\\u003c").replaceAll(">", "\\u003e") : json;
    return encodeReferences(safe);
  }
  const text = encodeReferences(value, LINE_END_SPACE);
  if (text === text.trim() && !NEEDS_CDATA.test(text) && asNonString(value) === undefined) return text;
  const inner = wrapsJson(text) ? reference(text) + text.slice(1) : text;
  const split = inner.replaceAll(CLOSE, `]]${CLOSE}${OPEN}>`).replaceAll("</cmd:", `<${CLOSE}${OPEN}/cmd:`);
  return OPEN + split + CLOSE;
}

/** `source` is the text before it was given a type. */
export function readValue(spelled: string): { value: Json; source: string } {
  const trimmed = spelled.trim();
  const wrapped = isWrapped(trimmed);
  const inner = wrapped ? trimmed.slice(OPEN.length, -CLOSE.length).replaceAll(CLOSE + OPEN, "") : trimmed;
  const source = decodeReferences(inner);
  const typed = wrapped && !wrapsJson(inner) ? undefined : asNonString(source);
  return { value: typed === undefined ? source : typed, source };
}

/**
 * A param as a model writes it in the text protocol. A text body, known by its name or its several lines, keeps
 * its indentation. There only a line break next to a tag is layout, other than the one that ends a file's content.
 */
export function readLiveValue(spelled: string, name: string): ReturnType<typeof readValue> {
  const trimmed = readValue(spelled);
  const isBody = NAMES_A_TEXT.test(name) || spelled.trim().includes("\n");
  if (!isBody || isWrapped(spelled.trim())) return trimmed;
  const source = decodeReferences(
    spelled.replace(/^[ \t]*\r?\n/, "").replace(/(\r?\n)[ \t]*$/, name === "content" ? "$1" : ""),
  );
  return { value: typeof trimmed.value === "string" ? source : trimmed.value, source };
}

function isWrapped(text: string): boolean {
  return text.startsWith(OPEN) && text.endsWith(CLOSE);
}

/** chat.md puts an object or array in CDATA too, when it holds a tag. */
function wrapsJson(inner: string): boolean {
  return /^[[{]/.test(inner) && NEEDS_CDATA.test(inner) && parseJson(decodeReferences(inner)) !== undefined;
}

function asNonString(text: string): Json | undefined {
  if (!/^(?:[[{\d-]|(?:true|false|null)$)/.test(text)) return undefined;
  const value = parseJson(text);
  // `1.10` and a 20-digit id would not survive as numbers.
  if (typeof value === "number") return String(value) === text ? value : undefined;
  return value !== undefined && losesDigits(text) ? undefined : value;
}

export function formatName(name: string): string {
  return encodeReferences(escapeEntities(name), /["\n]|^\s|\s$/g);
}

/** The text between `<cmd:arguments>` tags. `readName` reads it. */
export function formatArguments(json: string): string {
  return encodeReferences(escapeEntities(json), /\n|^\s|\s$/g);
}

export function readName(spelled: string): string {
  const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
  return decodeReferences(spelled.trim()).replace(
    /&(amp|lt|gt|quot|apos);/g,
    (_, name) => entities[name] ?? "",
  );
}

function escapeEntities(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
