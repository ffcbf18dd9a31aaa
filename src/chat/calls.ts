import { asString, isJsonObject, type Json, type JsonObject, parseJson } from "../common/json.ts";
import {
  jsonOf,
  losesDigits,
  respeltIntegers,
  typedArguments,
  type WrittenCall,
} from "../common/typed-arguments.ts";
import { codeTracker } from "./fences.ts";
import { formatArguments, formatName, formatValue, readName, readValue } from "./values.ts";

export interface Call extends WrittenCall {
  /** What stood for the arguments when it was not a JSON object. Such a call never runs. */
  readonly malformed?: string;
  readonly id?: string;
  /** In the first, unprefixed spelling. */
  readonly old?: boolean;
}

export interface PlacedCall {
  readonly call: Call;
  readonly start: number;
  readonly end: number;
}

type ParamReader = (spelled: string, name: string) => ReturnType<typeof readValue>;

export const CALL_OPENING = "<cmd:tool_call>";

/** Equal for calls that ask for the same thing. */
export function callIdentity(call: Call): string {
  return JSON.stringify([call.name, call.malformed ?? call.arguments]);
}

export function isSameCall(call: Call, other: Call | undefined): boolean {
  return other === call || (other !== undefined && callIdentity(other) === callIdentity(call));
}

export function callFromJson(name: string, json: string): Call {
  const value = json.trim() === "" ? {} : parseJson(json);
  if (!isJsonObject(value) || losesDigits(json)) return { name, arguments: {}, malformed: json };
  return { name, arguments: value, ...(respeltIntegers(json).length > 0 && { json }) };
}

/** Readies a live call for the file, so that it will be read from there as the model meant it. */
export function withSettledTypes(call: Call, schema: JsonObject): Call {
  const meant = typedArguments(call, schema);
  const given = Object.entries(call.arguments);
  if (call.sources) {
    // Written as a value, the text of a JSON file would lose its layout.
    const settled = given.map(([name, value]) => [name, typeof value === "string" ? value : meant[name]]);
    return { ...call, arguments: Object.fromEntries(settled) };
  }
  const sources = new Map(given.map(([name, value]) => [name, asString(value) ?? JSON.stringify(value)]));
  const fitsParams = JSON.stringify(typedArguments({ ...call, sources }, schema)) === JSON.stringify(meant);
  return { ...call, json: fitsParams ? undefined : jsonOf(call) };
}

export function formatCall(call: Call): string {
  const params = Object.entries(call.arguments).map(
    ([name, value]) => `<cmd:param name="${formatName(name)}">${formatValue(value ?? null)}</cmd:param>`,
  );
  const json = call.malformed ?? call.json;
  return [
    CALL_OPENING,
    `<cmd:tool_name>${formatName(call.name)}</cmd:tool_name>`,
    ...(json === undefined ? params : [`<cmd:arguments>${formatArguments(json)}</cmd:arguments>`]),
    "</cmd:tool_call>",
  ].join("\n");
}

/** The calls in today's spelling. One inside a fence or a code span is only quoted. */
export function findCalls(text: string, readParam: ParamReader = readValue): PlacedCall[] {
  let inCode = codeTracker(text);
  const found: PlacedCall[] = [];
  for (const start of openings(text, "cmd:")) {
    if (start < (found.at(-1)?.end ?? 0) || inCode(start)) continue;
    const placed = readCallAt(text, start, "cmd:", readParam);
    if (!placed) break;
    found.push(placed);
    inCode = codeTracker(text, placed.end);
  }
  return found;
}

/** Of the calls in the first spelling only the last ever ran. Its place takes in its fence. */
export function findOldCall(text: string): PlacedCall | undefined {
  let last: PlacedCall | undefined;
  for (const start of openings(text, "")) {
    if (start < (last?.end ?? 0)) continue;
    const placed = readCallAt(text, start, "", readValue);
    if (!placed) break;
    last = placed;
  }
  if (!last) return undefined;
  const fenceAbove = /`{3,}[\w-]*\s*$/.exec(text.slice(Math.max(0, last.start - 80), last.start))?.[0] ?? "";
  const fenceBelow = fenceAbove && (/^\s*`{3,}/.exec(text.slice(last.end))?.[0] ?? "");
  return {
    call: { ...last.call, old: true },
    start: last.start - fenceAbove.length,
    end: last.end + fenceBelow.length,
  };
}

type Prefix = "cmd:" | "";

const PATTERNS = { "cmd:": patternsFor("cmd:"), "": patternsFor("") };

function patternsFor(prefix: Prefix): Record<"opening" | "closing" | "field", RegExp> {
  return {
    opening: new RegExp(`<${prefix}tool_call>(?=\\s*<${prefix}tool_(?:name|id)>)`, "g"),
    closing: new RegExp(`\\n[ \\t]*</${prefix}tool_call>`, "g"),
    field: new RegExp(
      `<${prefix}(tool_name|tool_id|arguments|param)(?:\\s+name=(?:"([^"<\\n]*)"|'([^'<\\n]*)')\\s*)?>`,
      "g",
    ),
  };
}

function openings(text: string, prefix: Prefix): number[] {
  if (!text.includes(`<${prefix}tool_call>`)) return [];
  return Array.from(text.matchAll(PATTERNS[prefix].opening), (match) => match.index);
}

function readCallAt(
  text: string,
  start: number,
  prefix: Prefix,
  readParam: ParamReader,
): PlacedCall | undefined {
  const { closing } = PATTERNS[prefix];
  closing.lastIndex = start;
  const match = closing.exec(text);
  return match
    ? { call: readFields(text.slice(start, match.index), prefix, readParam), start, end: closing.lastIndex }
    : undefined;
}

function readFields(inner: string, prefix: Prefix, readParam: ParamReader): Call {
  const { field } = PATTERNS[prefix];
  const tags = new Map<string, string>();
  const values = new Map<string, Json>();
  const sources = new Map<string, string>();
  field.lastIndex = 0;
  for (let match = field.exec(inner); match; match = field.exec(inner)) {
    const [, tag = "", doubleQuoted, singleQuoted] = match;
    const end = inner.indexOf(`</${prefix}${tag}>`, field.lastIndex);
    if (end < 0) break;
    const spelled = inner.slice(field.lastIndex, end);
    field.lastIndex = end;
    if (tag === "param") {
      const name = readName(doubleQuoted ?? singleQuoted ?? "");
      const { value, source } = readParam(spelled, name);
      values.set(name, value);
      sources.set(name, source);
    } else if (!tags.has(tag)) tags.set(tag, readName(spelled));
  }
  const name = tags.get("tool_name") ?? "";
  const json = tags.get("arguments");
  const call =
    json === undefined ? { name, arguments: Object.fromEntries(values), sources } : callFromJson(name, json);
  return { ...call, id: tags.get("tool_id") };
}
