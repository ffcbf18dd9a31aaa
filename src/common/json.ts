export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asString(value: Json | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** JSON can be read at any depth, but writing or comparing it overflows the stack. */
const DEEPEST = 200;

/** Undefined when the text is not JSON, or nests too deeply. */
export function parseJson(text: string): Json | undefined {
  try {
    const value = JSON.parse(text);
    return text.length > 2 * DEEPEST && nestsTooDeeply(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

export function nestsTooDeeply(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === DEEPEST || Object.values(value).some((inner) => nestsTooDeeply(inner, depth + 1));
}

/** One UTF-16 code unit, as JSON escapes it. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
