import { isJsonObject, type Json, type JsonObject, parseJson } from "../common/json.ts";
import type { Call } from "./calls.ts";

/**
 * A param's spelling carries no type, so a value that its schema refuses is read the other way. In JSON, null,
 * a list and an object are what they say, and never text.
 */
export function typedArguments(call: Call, schema: JsonObject): JsonObject {
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required : [];
  const typed = Object.entries(call.arguments).map(([name, value = null]) => {
    const types = typesOf(properties[name]);
    // Models send null for an argument that they mean to leave out.
    if (types.length === 0 || (value === null && !required.includes(name))) return [name, value];
    const readings = [value, ...otherReadings(value, call.sources, name)];
    return [name, readings.filter((reading) => fits(reading, types)).concat([value])[0]];
  });
  return Object.fromEntries(typed);
}

/** Readies a live call for the file, so that it will be read from there as the model meant it. */
export function withSettledTypes(call: Call, schema: JsonObject): Call {
  const asParams = typedArguments({ ...call, sources: call.sources ?? new Map() }, schema);
  const texts = Object.entries(asParams).filter(
    ([name, value]) => typeof value === "string" && value !== call.arguments[name],
  );
  // Written as a value, the text of a JSON file would lose its layout.
  if (call.sources) return { ...call, arguments: { ...call.arguments, ...Object.fromEntries(texts) } };
  return texts.every(([name]) => isPlainWord(call.arguments[name])) ? call : { ...call, asJson: true };
}

/** Its text can only be what the model wrote. */
function isPlainWord(value: Json | undefined): boolean {
  return typeof value === "boolean" || Number.isInteger(value);
}

function otherReadings(value: Json, sources: Call["sources"], name: string): Json[] {
  if (typeof value !== "string")
    return sources || isPlainWord(value) ? [sources?.get(name) ?? JSON.stringify(value)] : [];
  if (value === "") return [null, false];
  const parsed = parseJson(value);
  return parsed === undefined ? [] : [parsed];
}

/** Empty when the schema does not limit the type. */
function typesOf(schema: Json | undefined): Json[] {
  if (!isJsonObject(schema)) return [];
  if (schema.type !== undefined) return [schema.type].flat();
  const choices = schema.anyOf ?? schema.oneOf;
  const types = Array.isArray(choices) ? choices.map(typesOf) : [];
  return types.some((choice) => choice.length === 0) ? [] : types.flat();
}

function fits(value: Json, types: readonly Json[]): boolean {
  if (value === null) return types.includes("null");
  if (Array.isArray(value)) return types.includes("array");
  return types.includes(typeof value) || (Number.isInteger(value) && types.includes("integer"));
}
