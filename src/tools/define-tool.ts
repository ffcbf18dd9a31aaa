import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { Failure } from "../common/failure.ts";
import { type Json, type JsonObject, parseJson } from "../common/json.ts";
import type { Tool } from "./tool.ts";

type ArgumentsSchema = v.ObjectSchema<v.ObjectEntries, undefined>;

interface ToolDefinition<Schema extends ArgumentsSchema> extends Omit<Tool, "inputSchema" | "prepare"> {
  /** A `v.object`. Word an argument for the model with `v.description`. */
  readonly schema: Schema;
  prepare(input: v.InferOutput<Schema>): ReturnType<Tool["prepare"]>;
}

/** One schema gives a tool its types, what the model is told, and the check of its arguments. */
export function defineTool<Schema extends ArgumentsSchema>(definition: ToolDefinition<Schema>): Tool {
  const { schema, prepare, ...tool } = definition;
  const { type, properties, required } = toJsonSchema(schema);
  return {
    ...tool,
    inputSchema: { type, properties, ...(required?.length ? { required } : {}) } as JsonObject,
    prepare: (input) => prepare(checkArguments(tool.name, schema, input)),
  };
}

function checkArguments<Schema extends ArgumentsSchema>(
  name: string,
  schema: Schema,
  input: JsonObject,
): v.InferOutput<Schema> {
  const known: Record<string, Json> = {};
  const faults: string[] = [];
  for (const [key, value] of Object.entries(input)) {
    // Many models send null for an argument that they mean to leave out.
    if (value === null || value === undefined) continue;
    const entry = Object.hasOwn(schema.entries, key) ? schema.entries[key] : undefined;
    if (entry) known[key] = unquoted(entry, value);
    else faults.push(`there is no argument "${key}"`);
  }
  const result = v.safeParse(schema, known);
  if (result.success && faults.length === 0) return result.output;
  faults.push(...(result.issues ?? []).map(describeIssue));
  const names = Object.entries(schema.entries).map(([key, { type }]) =>
    type === "optional" ? `${key}?` : key,
  );
  throw new Failure(
    `Invalid arguments: ${faults.slice(0, 10).join("; ")}. Call ${name}(${names.join(", ")}) again.`,
  );
}

/** Smaller models put numbers, booleans and lists in quotes. */
function unquoted(entry: v.GenericSchema, value: Json): Json {
  return typeof value === "string" && !v.is(entry, value) ? (parseJson(value) ?? value) : value;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const fault = issue.input === undefined ? " is missing" : `: ${issue.message.slice(0, 200)}`;
  return `"${v.getDotPath(issue)}"${fault}`;
}
