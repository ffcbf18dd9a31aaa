import type { ToolSpec } from "../common/content.ts";
import { isJsonObject, type Json, type JsonObject } from "../common/json.ts";
import { objectsOf } from "./json-paths.ts";

type ObjectSchema = JsonObject & { type: "object" };

/** Undefined for no tools, since services refuse an empty list. */
export function wireTools<T>(
  tools: readonly ToolSpec[],
  convert: (name: string, description: string, schema: ObjectSchema) => T,
): T[] | undefined {
  if (tools.length === 0) return undefined;
  return tools.map(({ name, description, inputSchema }) =>
    convert(name, description, objectSchema(inputSchema)),
  );
}

/**
 * Services want a plain object at a schema's root. Alternatives there are merged into one looser
 * schema; the tool still checks its own arguments.
 */
function objectSchema(schema: JsonObject): ObjectSchema {
  const { anyOf, oneOf, allOf, ...root } = schema;
  const always = [root, ...branches(allOf)];
  const properties = new Map<string, Map<string, Json | undefined>>();
  for (const part of [...always, ...branches(anyOf), ...branches(oneOf)]) {
    for (const [name, shape] of Object.entries(isJsonObject(part.properties) ? part.properties : {})) {
      properties.set(name, (properties.get(name) ?? new Map()).set(JSON.stringify(shape), shape));
    }
  }
  const required = new Set(always.flatMap((part) => (Array.isArray(part.required) ? part.required : [])));
  return {
    ...root,
    type: "object",
    properties: Object.fromEntries(
      [...properties].map(([name, shapes]) => [name, either([...shapes.values()])]),
    ),
    required: required.size > 0 ? [...required] : undefined,
  };
}

function branches(list: Json | undefined): JsonObject[] {
  return objectsOf(list).map(objectSchema);
}

function either(shapes: readonly (Json | undefined)[]): Json | undefined {
  return shapes.length === 1 ? shapes[0] : { anyOf: shapes as Json[] };
}
