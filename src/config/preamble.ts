import * as v from "valibot";
import { SettingsFailure } from "../common/failure.ts";
import { MODES } from "../common/modes.ts";
import { tuningSchema } from "./schema.ts";
import { strings } from "./strings.ts";
import { validate } from "./validate.ts";

const text = v.string();
const word = v.pipe(v.string(), v.toLowerCase());
const wholeNumber = v.pipe(
  text,
  v.transform((value) => (/^-?\d+$/.test(value) ? Number(value) : value)),
);
const flag = v.pipe(
  word,
  v.picklist(["true", "false"]),
  v.transform((value) => value === "true"),
);
const names = v.pipe(
  text,
  v.transform((value): readonly string[] => value.split(/[,，]/).flatMap((name) => name.trim() || [])),
);
const { maxTokens, maxThinkingTokens, reasoningEffort, openaiApi } = tuningSchema.entries;

const preambleSchema = v.partial(
  v.object({
    selectedConfig: text,
    model: text,
    reasoningEffort: v.pipe(word, reasoningEffort),
    openaiApi: v.pipe(word, openaiApi),
    maxTokens: v.pipe(wholeNumber, v.any(), maxTokens),
    maxThinkingTokens: v.pipe(wholeNumber, v.any(), maxThinkingTokens),
    mode: v.pipe(word, v.picklist(MODES)),
    skills: names,
    /** Servers, or `server.tool` names, that are switched off for this chat. */
    mcpOff: names,
    title: text,
    pinned: flag,
    archived: flag,
  }),
);

export const PREAMBLE_KEYS = Object.keys(preambleSchema.entries);

/** Only what the chat sets. */
export type ChatSettings = Readonly<v.InferOutput<typeof preambleSchema>>;

/** A chat may come from anyone, so it never sets an endpoint or a key. */
const FORBIDDEN = ["type", "apiKey", "base_url", "model_name", "apiConfigs"];

export function isPreambleKey(key: string): boolean {
  return Object.hasOwn(preambleSchema.entries, key) || FORBIDDEN.includes(key);
}

/** `line` counts from 1. Unknown keys and empty values are ignored, and a later line wins. */
export function readPreamble(entries: readonly { key: string; value: string; line: number }[]): ChatSettings {
  const settings: ChatSettings = {};
  for (const { key, value, line } of entries) {
    const where = strings.chatLine(line);
    if (FORBIDDEN.includes(key)) throw new SettingsFailure(`${where}: ${strings.notInChat(key)}`);
    if (value.trim()) Object.assign(settings, validate(preambleSchema, { [key]: value.trim() }, where));
  }
  return settings;
}
