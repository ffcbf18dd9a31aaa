import { isJsonObject, type Json, type JsonObject, parseJson, unicodeEscape } from "./json.ts";
import { ownWord } from "./synonyms.ts";

export interface WrittenCall {
  readonly name: string;
  readonly arguments: JsonObject;
  /** Each param's text, for a tool whose schema wants a string where the text looks like JSON. */
  readonly sources?: ReadonlyMap<string, string>;
  /** The arguments as one JSON object, where params would lose a value's type or a number's spelling. */
  readonly json?: string | undefined;
}

/**
 * A value that its schema refuses is read the other way, at any depth. Any param may be text, since its spelling
 * carries no type. In JSON only an integer or a flag may, as it was written: `1.0` stays "1.0".
 */
export function typedArguments(call: WrittenCall, inputSchema: JsonObject): JsonObject {
  const typed = (given: Json, schema: Json | undefined, written: Json | undefined): Json => {
    if (!isJsonObject(schema)) return given;
    const readings = [given, ...otherReadings(given, written)];
    const [value = given] = readings.filter((reading) => fits(reading, typesOf(schema)));
    if (typeof value !== "object" || value === null) return value;
    const parts = (typeof written === "string" ? parseAsWritten(written) : written) as JsonObject;
    if (Array.isArray(value)) return value.map((item, index) => typed(item, schema.items, parts?.[index]));
    const properties = isJsonObject(schema.properties) ? schema.properties : {};
    const entries = Object.entries(value).map(([key, part = null]) => {
      const name = ownWord(call.name, key);
      // Models send null for an argument that they mean to leave out.
      const isLeftOut = part === null && ![schema.required].flat().includes(name);
      return [key, isLeftOut ? part : typed(part, properties[key] ?? properties[name], parts?.[key])];
    });
    return Object.fromEntries(entries);
  };
  const written = call.sources ? Object.fromEntries(call.sources) : jsonOf(call);
  return typed(call.arguments, inputSchema, written) as JsonObject;
}

export function jsonOf(call: WrittenCall): string {
  return call.json ?? JSON.stringify(call.arguments);
}

/** Those that would be written back another way, such as `1.0`. */
export function respeltIntegers(json: string): string[] {
  return tokensOf(json).filter((token) => Number.isInteger(Number(token)) && `${Number(token)}` !== token);
}

/** A 19-digit id would reach the tool as another number. */
export function losesDigits(json: string): boolean {
  return /\d{16}/.test(json) && respeltIntegers(json).some((token) => /^-?\d{16,}$/.test(token));
}

/** Reads each integer and flag as a string that keeps its spelling. */
function parseAsWritten(json: string): Json | undefined {
  const isWord = (token: string): boolean => Number.isInteger(Number(token)) || /^[tf]/.test(token);
  return parseJson(tokensOf(json).reduce((text, token) => text + (isWord(token) ? `"${token}"` : token), ""));
}

/** Escaped quotes go first, since a pattern that steps over escapes overflows the stack on a long string. */
function tokensOf(json: string): string[] {
  return json.replace(/\\(["\\])/g, (_, sign) => unicodeEscape(sign)).match(/"[^"]*"|[\w.+-]+|\S/g) ?? [];
}

function otherReadings(value: Json, written: Json | undefined): Json[] {
  if (typeof value !== "string") return typeof written === "string" ? [written] : [];
  if (value === "") return [null, false];
  const parsed = parseJson(/^(?:true|false)$/i.test(value) ? value.toLowerCase() : value);
  return parsed === undefined || losesDigits(value) ? [] : [parsed];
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
