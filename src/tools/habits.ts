import { isJsonObject, type Json, type JsonObject, parseJson } from "../common/json.ts";
import { ownArguments } from "../common/synonyms.ts";

/** The part of JSON Schema that built-in tools use. */
interface Shape {
  readonly type?: string;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  readonly items?: Shape;
  readonly minimum?: number;
}

/** Unknown arguments that could not have changed what the call does. */
const IDLE = /^(?:run_command\.description$|list_files\.recursive$|update_todos\.todos\.)/;

/**
 * Reads what a model plainly meant, at any depth, so that a habit learnt on other tools costs no step.
 * `input` has been through `typedArguments`. Whatever is left wrong is for the schema to refuse.
 */
export function mendArguments(
  tool: string,
  schema: object,
  input: JsonObject,
): { mended: JsonObject; unknown: string[] } {
  const unknown: string[] = [];

  const mendObject = (
    { properties = {}, required = [] }: Shape,
    given: JsonObject,
    at: string,
  ): JsonObject => {
    const mended: Record<string, Json> = {};
    for (const [name, value = null] of Object.entries(given)) {
      const shape = Object.hasOwn(properties, name) ? properties[name] : undefined;
      if (!shape) {
        if (!IDLE.test(`${tool}.${at}${name}`)) unknown.push(at + name);
        continue;
      }
      const read = mendValue(shape, value, `${at}${name}.`);
      if (required.includes(name) || !meansUnset(name, shape, read)) mended[name] = read;
    }
    return mended;
  };

  const mendValue = (shape: Shape, value: Json, at: string): Json => {
    const { items, properties } = shape;
    if (items && Array.isArray(value))
      return value.map((item, index) => mendValue(items, item, `${at}${index}.`));
    return properties && isJsonObject(value) ? mendObject(shape, value, at) : value;
  };

  const own = ownArguments(tool, input);
  return { mended: withTextsOfValues(mendObject(schema, own, "")), unknown };
}

/** A negative offset is no such filler: it asks for the end of the file. */
function meansUnset(name: string, { type, minimum }: Shape, value: Json): boolean {
  if (value === "") return type !== "string";
  return minimum === 1 && (value === 0 || (value === -1 && name === "limit"));
}

/** The two places where a value for a string has only one meaning: a list of globs, and a JSON file's object. */
function withTextsOfValues(input: JsonObject): JsonObject {
  const { glob, content, path } = input;
  const globs = typeof glob === "string" && glob.startsWith('["') ? parseJson(glob) : glob;
  if (Array.isArray(globs) && globs.every((item) => typeof item === "string"))
    return { ...input, glob: globs.join(",") };
  if (isJsonObject(content) && typeof path === "string" && path.endsWith(".json"))
    return { ...input, content: `${JSON.stringify(content, null, 2)}\n` };
  return input;
}
