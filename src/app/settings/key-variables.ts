import { isJsonObject } from "../../common/json.ts";
import type { Entry, Layer } from "../../config/layer.ts";
import { mapValues } from "../../config/variables.ts";
import { keysInArguments, keysInValues } from "../../policy/keys-in-settings.ts";

/** In `TOKEN_FILE=<APPDATA>/token`, the variable holds no key. */
const NOT_A_FOLDER = /<(\w+)>(?![\\/])/g;

/** The variables that a layer's configs and servers use as keys, even those that are broken or switched off. */
export function keyVariables({ apiConfigs = [], mcpServers = [] }: Partial<Layer>): string[] {
  return [...apiConfigs, ...mcpServers]
    .flatMap(keysOf)
    .flatMap((key) => [...key.matchAll(NOT_A_FOLDER)].map(([, name = ""]) => name));
}

/** With `<NAME>` for each variable, whose own spelling would be taken for a name and a value. */
function keysOf({ value, source }: Entry): string[] {
  if (!isJsonObject(value) || !JSON.stringify(value).includes("${")) return [];
  const variable = source.kind === "mcp-json" ? /\$\{(?:env:)?(\w+)(?::-[^}]*)?\}/g : /\$\{env:(\w+)\}/g;
  const marked = (item: unknown): string => (typeof item === "string" ? item.replace(variable, "<$1>") : "");
  const byName = (items: unknown): Record<string, string> =>
    isJsonObject(items) ? mapValues(items, marked) : {};
  return [
    ...Object.entries(byName(value.headers)),
    ...[value, value.env, value.oauth].map(byName).flatMap(keysInValues),
    ...keysInArguments(Array.isArray(value.args) ? value.args.map(marked) : []),
  ].map(([, key]) => key);
}
