import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import type { Chat } from "../chat/parse.ts";
import { readResult } from "../chat/results.ts";
import { pairResults, turnsOf } from "../chat/turns.ts";
import { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import { typedArguments } from "../common/typed-arguments.ts";
import { defineTool } from "../tools/define-tool.ts";
import { mendArguments } from "../tools/habits.ts";
import { type Tool, textOutput } from "../tools/tool.ts";

const NAME = "update_todos";
const MARKS = { waiting: "[ ]", in_progress: "[>]", done: "[x]" };

const schema = v.object({
  todos: v.array(v.object({ step: v.string(), state: v.picklist(["waiting", "in_progress", "done"]) })),
});

export type Todo = v.InferOutput<typeof schema>["todos"][number];

export function todosTool(onUpdate: (todos: readonly Todo[]) => void): Tool {
  return defineTool({
    name: NAME,
    description:
      "Show the user your steps, for work of three or more. Send the whole list whenever a step starts or ends; at most one is in_progress.",
    readOnly: true,
    repeatable: true,
    schema,
    prepare({ todos }) {
      if (todos.filter(({ state }) => state === "in_progress").length > 1)
        throw new Failure("At most one step may be in_progress. Send the list again.");
      return {
        effects: [],
        summary: NAME,
        run: async () => {
          onUpdate(todos);
          return textOutput(formatTodos(todos) || "The list is empty.");
        },
      };
    },
  });
}

export function todosOf(chat: Chat): readonly Todo[] {
  return lastTodos(chat) ?? [];
}

/** The list is the last call that succeeded: the file holds nothing else of it. */
export function lastTodos({ blocks }: Chat): readonly Todo[] | undefined {
  const turns = turnsOf(blocks).filter(({ block }) => block.role === "assistant" && block.raw.includes(NAME));
  for (const { call, result } of turns.flatMap((turn) => pairResults(turn).answers).reverse()) {
    if (call.name !== NAME || !result || readResult(result).isError) continue;
    const shape = toJsonSchema(schema) as JsonObject;
    const read = v.safeParse(schema, mendArguments(NAME, shape, typedArguments(call, shape)).mended);
    if (read.success) return read.output.todos;
  }
  return undefined;
}

export function formatTodos(todos: readonly Todo[]): string {
  return todos.map(({ step, state }, index) => `${index + 1}. ${MARKS[state]} ${step}`).join("\n");
}
