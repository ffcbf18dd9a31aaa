import { isJsonObject, type Json, type JsonObject } from "../common/json.ts";

/** The value at a dotted path. */
export function at(value: Json | undefined, path: string): Json | undefined {
  return path.split(".").reduce((inner, key) => (inner as JsonObject | null | undefined)?.[key], value);
}

export function objectsOf(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

/** The first of these paths that holds a positive number. */
export function countAt(entry: Json | undefined, ...paths: string[]): number | undefined {
  return paths
    .map((path) => at(entry, path))
    .find((value): value is number => typeof value === "number" && value > 0);
}
