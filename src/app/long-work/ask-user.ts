import * as v from "valibot";
import { defineTool } from "../../tools/define-tool.ts";
import { type Tool, textOutput } from "../../tools/tool.ts";

export interface Question {
  readonly chatPath: string;
  readonly question: string;
  /** The person may also answer in their own words. */
  readonly choices: readonly string[];
}

/** Undefined when dismissed. Must settle soon after `signal` aborts. */
export type Asker = (question: Question, signal: AbortSignal) => Promise<string | undefined>;

export function askUserTool(chatPath: string, ask: Asker): Tool {
  return defineTool({
    name: "ask_user",
    description:
      "Ask the user and wait for the answer. Only for a decision that is theirs and that you cannot find out.",
    readOnly: true,
    repeatable: true,
    schema: v.object({ question: v.string(), choices: v.optional(v.array(v.string())) }),
    prepare: ({ question, choices = [] }) => ({
      effects: [],
      summary: "ask_user",
      run: async ({ signal, inbox }) => {
        const withdrawn = inbox ? AbortSignal.any([signal, inbox.steered]) : signal;
        const answer = await ask({ chatPath, question, choices }, withdrawn);
        signal.throwIfAborted();
        if (answer?.trim()) return textOutput(answer);
        return textOutput(
          withdrawn.aborted
            ? "The user sent a message instead. Read it."
            : "The user gave no answer. Use your own judgement.",
        );
      },
    }),
  });
}
