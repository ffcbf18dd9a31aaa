import { ROLES, SECTIONS } from "../../chat/markers.ts";
import type { Chat } from "../../chat/parse.ts";
import type { ToolSpec } from "../../common/content.ts";
import { asString, isJsonObject } from "../../common/json.ts";
import { PREAMBLE_KEYS } from "../../config/preamble.ts";
import type { Position } from "./hover.ts";
import { blockAt, layoutOf, type Placed } from "./layout.ts";
import { strings } from "./strings.ts";

export interface Completion {
  readonly kind: "marker" | "key" | "value" | "file" | "tool" | "parameter";
  readonly label: string;
  /** It replaces what lies between this column and the caret. */
  readonly from: number;
  /** And so many characters after the caret. */
  readonly beyond?: number;
  /** What comes before the caret, in place of the label, and what comes after it. */
  readonly insert?: string;
  readonly closing?: string;
  readonly detail?: string;
  readonly about?: string;
}

/** What only the settings, the disk or a server can tell. Each is asked only where it is needed. */
export interface Vocabulary {
  valuesOf(key: string): readonly string[];
  files(): Promise<readonly { readonly shown: string; readonly target: string }[]>;
  tools(): Promise<readonly ToolSpec[]>;
}

/** The caret's line, split at the caret. */
interface Caret extends Pick<Position, "line"> {
  readonly before: string;
  readonly after: string;
}

export async function completionsAt(chat: Chat, caret: Caret, vocabulary: Vocabulary): Promise<Completion[]> {
  const placed = blockAt(chat, caret.line);
  const level = /^(#{1,2}) ?(?:%{1,2} ?\w*)?$/.exec(caret.before)?.[1];
  // Once the marker is whole, Enter is meant to send and not to accept.
  if (level) return caret.after.trim() === "" && placed?.first !== caret.line ? markers(level, placed) : [];
  if (!placed) return inPreamble(caret, vocabulary);
  if (placed.block.role === "user") return inLink(caret, vocabulary);
  return placed.block.role === "assistant" ? inCall(placed, caret, vocabulary) : [];
}

function markers(level: string, placed: Placed | undefined): Completion[] {
  const sections = placed?.block.role === "assistant" ? SECTIONS.slice(0, 2) : [];
  const names: readonly string[] = level === "#" ? ROLES : sections;
  return names.map((name) => ({ kind: "marker", label: `${level} %% ${name}`, from: 0 }));
}

function inPreamble({ before, after }: Caret, { valuesOf }: Vocabulary): Completion[] {
  if (/^\w*$/.test(before) && after.trim() === "")
    return PREAMBLE_KEYS.map((key) => ({
      kind: "key",
      label: key,
      from: 0,
      insert: `${key}="`,
      closing: '"',
    }));
  const [, key, value = ""] = /^\s*(\w+)\s*=(.*)/.exec(before) ?? [];
  const quotes = value.split(/["']/).length - 1;
  if (!key || (quotes > 0 && quotes % 2 === 0)) return [];
  const typed = value.split(/["',]/).at(-1)?.trimStart() ?? "";
  const [from, beyond] = [before.length - typed.length, after.search(/["',]|$/)];
  return valuesOf(key).map((label) => ({ kind: "value", label, from, beyond }));
}

async function inLink({ before, after }: Caret, { files }: Vocabulary): Promise<Completion[]> {
  const typed = /\]\(([^()]{0,1000})$/.exec(before)?.[1];
  if (typed === undefined) return [];
  const rest = /^(?:[^()<>]*>|<[^<>]*>|[^()\s]*)(?=\))/.exec(after)?.[0];
  return (await files()).map(({ shown, target }) => ({
    kind: "file",
    label: shown,
    from: before.length - typed.length,
    beyond: rest?.length,
    insert: rest === undefined ? `${target})` : target,
  }));
}

async function inCall({ block, first }: Placed, caret: Caret, { tools }: Vocabulary): Promise<Completion[]> {
  const { line, before, after } = caret;
  // The editor closes a `<` by itself.
  const beyond = after === ">" ? 1 : 0;
  const unlessThere = (closing: string): string => (after.slice(beyond).trim() === "" ? closing : "");
  const name = /<cmd:tool_name>([^<]*)$/.exec(before)?.[1];
  if (name !== undefined)
    return (await tools()).map(({ name: label, description: about }) => {
      const insert = label + unlessThere("</cmd:tool_name>");
      const rest = Math.max(beyond, after.indexOf("</cmd:tool_name>"));
      return { kind: "tool", label, from: before.length - name.length, beyond: rest, insert, about };
    });

  const tag = /^<(?:[\w:]*|cmd:param name="([^"]*))$/.exec(before);
  if (!tag) return [];
  const above = layoutOf(block)
    .lines.slice(0, line - first)
    .join("\n");
  const opening = above.lastIndexOf("<cmd:tool_call>");
  if (opening <= above.lastIndexOf("</cmd:tool_call>"))
    return tag[1] === undefined ? [{ ...newCall(), beyond }] : [];
  const call = above.slice(opening);
  const tool = (await tools()).find((known) => call.includes(`<cmd:tool_name>${known.name}<`));
  return parametersOf(tool)
    .filter(({ label }) => !call.includes(`<cmd:param name="${label}"`))
    .map((parameter) => ({
      ...parameter,
      kind: "parameter",
      from: 0,
      beyond,
      insert: `<cmd:param name="${parameter.label}${unlessThere('">')}`,
      closing: unlessThere("</cmd:param>"),
    }));
}

function newCall(): Completion {
  return {
    kind: "marker",
    label: "<cmd:tool_call>",
    from: 0,
    insert: "<cmd:tool_call>\n<cmd:tool_name>",
    closing: "</cmd:tool_name>\n</cmd:tool_call>",
    detail: strings.newCall,
  };
}

function parametersOf(tool: ToolSpec | undefined): Pick<Completion, "label" | "detail" | "about">[] {
  const { properties, required } = tool?.inputSchema ?? {};
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([label, schema]) => {
    const { type, description } = isJsonObject(schema) ? schema : {};
    const need = Array.isArray(required) && required.includes(label) && strings.required;
    return { label, detail: [asString(type), need].filter(Boolean).join(", "), about: asString(description) };
  });
}
