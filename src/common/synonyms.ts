import { isJsonObject, type Json, type JsonObject } from "./json.ts";

/** What other agents call an argument or a state. The file keeps their word, since the provider gets it back. */
const SYNONYMS: readonly (readonly [tools: RegExp, synonym: string, own: string])[] = [
  [/^(?!rename_)\w+_(?:files?|problems)$/, "file_path", "path"],
  [/^edit_file$/, "old_string", "old_text"],
  [/^edit_file$/, "new_string", "new_text"],
  [/^search_\w+$/, "pattern", "query"],
  [/^list_files$/, "pattern", "glob"],
  [/^update_todos$/, "content", "step"],
  [/^update_todos$/, "status", "state"],
  [/^update_todos$/, "pending", "waiting"],
  [/^update_todos$/, "completed", "done"],
];

export function ownWord(tool: string, word: string): string {
  return SYNONYMS.find(([tools, synonym]) => synonym === word && tools.test(tool))?.[2] ?? word;
}

/** The arguments, and those in their lists, in the tool's own words. Models send null for one that they leave out. */
export function ownArguments(tool: string, input: JsonObject): JsonObject {
  const inList = (item: Json): Json => (isJsonObject(item) ? ownArguments(tool, item) : item);
  const entries = Object.entries(input).flatMap(([key, value = null]) => {
    const name = (input[ownWord(tool, key)] ?? null) === null ? ownWord(tool, key) : key;
    if (name === "state" && typeof value === "string") return [[name, ownWord(tool, value)]];
    return value === null ? [] : [[name, Array.isArray(value) ? value.map(inList) : value]];
  });
  return Object.fromEntries(entries);
}
