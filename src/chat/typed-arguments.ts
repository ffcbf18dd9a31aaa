import { isJsonObject, type Json, type JsonObject, parseJson } from "../common/json.ts";
import type { Call } from "./calls.ts";

/** A param's spelling carries no type, so a value that its schema refuses is read the other way. */
export function typedArguments(call: Call, schema: JsonObject): JsonObject {
  const properties = isJsonObject(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required : [];
  const typed = Object.entries(call.arguments).map(([name, value = null]) => {
    const types = typesOf(properties[name]);
    // Models send null for an argument that they mean to leave out.
    if (types.length === 0 || (value === null && !required.includes(name))) return [name, value];
    const readings = [value, ...otherReadings(value, call.sources?.get(name))];
    return [name, readings.filter((reading) => fits(reading, types)).concat([value])[0]];
  });
  return Object.fromEntries(typed);
}

function otherReadings(value: Json, source: string | undefined): Json[] {
  if (typeof value !== "string") return [source ?? JSON.stringify(value)];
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
