import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import { mendArguments } from "./habits.ts";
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
  const inputSchema = { type, properties, ...(required?.length ? { required } : {}) } as JsonObject;
  return {
    ...tool,
    inputSchema,
    prepare: (input) => prepare(checkArguments(tool.name, schema, inputSchema, input)),
  };
}

function checkArguments<Schema extends ArgumentsSchema>(
  name: string,
  schema: Schema,
  inputSchema: JsonObject,
  input: JsonObject,
): v.InferOutput<Schema> {
  const { mended, unknown } = mendArguments(name, inputSchema, input);
  const faults = unknown.map((key) => `there is no argument "${key}"`);
  const result = v.safeParse(schema, mended);
  if (result.success && faults.length === 0) return result.output;
  faults.push(...(result.issues ?? []).map(describeIssue));
  const names = Object.entries(schema.entries).map(([key, { type }]) =>
    type === "optional" ? `${key}?` : key,
  );
  throw new Failure(
    `Invalid arguments: ${faults.slice(0, 10).join("; ")}. Call ${name}(${names.join(", ")}) again.`,
  );
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const fault = issue.input === undefined ? " is missing" : `: ${issue.message.slice(0, 200)}`;
  return `"${v.getDotPath(issue)}"${fault}`;
}
