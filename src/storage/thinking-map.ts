import { mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { sha256 } from "../common/hash.ts";
import { isJsonObject, type Json, type JsonObject, parseJson } from "../common/json.ts";
import { readIfPresent } from "./private-files.ts";
import { realPath } from "./real-path.ts";

/** `thinking_map.json`, which the chats of one folder share with each other and with chat.md. */
export interface ThinkingMap {
  get(key: string): JsonObject | undefined;
  /** Returns the entry's key. */
  add(entry: JsonObject): string;
}

export function thinkingMap(assetsFolder: string): ThinkingMap {
  const path = join(assetsFolder, "thinking_map.json");
  const added = new Map<string, JsonObject>();
  let stored: JsonObject | undefined;

  /** Undefined for a file that is not ours to replace: a link, or one that does not parse. */
  function read(): JsonObject | undefined {
    if (realPath(path) !== path) return undefined;
    const bytes = readIfPresent(path);
    const map = bytes ? parseJson(new TextDecoder().decode(bytes)) : { entries: {} };
    return isJsonObject(map) && isJsonObject(map.entries) ? map.entries : undefined;
  }

  function get(key: string): JsonObject | undefined {
    stored ??= read() ?? {};
    const entry = added.get(key) ?? stored[key];
    return isJsonObject(entry) ? entry : undefined;
  }

  function add(entry: JsonObject): string {
    const key = sha256(JSON.stringify(entry, sortKeys)).slice(0, 8);
    if (get(key)) return key;
    added.set(key, { ...entry, createdAt: new Date().toISOString() });
    const current = read();
    if (current) {
      mkdirSync(assetsFolder, { recursive: true });
      const map = { version: 1, entries: { ...current, ...Object.fromEntries(added) } };
      writeFileAtomic.sync(path, `${JSON.stringify(map, null, 2)}\n`, { fsync: false });
    }
    return key;
  }

  return { get, add };
}

function sortKeys(_: string, value: Json): Json {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
