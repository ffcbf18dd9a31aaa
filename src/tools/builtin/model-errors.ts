import { Failure } from "../../common/failure.ts";
import { mayBeHeld } from "../../storage/held-files.ts";
import type { PreparedCall, Tool } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { outsideAdvice } from "./path-advice.ts";
import { BODY_LIMIT_BYTES, printable, truncated } from "./result-text.ts";

/** Turns file system errors into `Failure`s for the model, and keeps control codes out of them and the summary. */
export function withModelErrors(workspace: Workspace, tool: Tool): Tool {
  return {
    ...tool,
    async prepare(input): Promise<PreparedCall> {
      const { effects, summary, preview, run } = await asFailure(async () => tool.prepare(input));
      return {
        effects,
        adviceIfRefused: () => outsideAdvice(workspace, effects),
        summary: printable(summary).replaceAll("\n", "␊"),
        ...(preview && { preview: () => asFailure(preview) }),
        run: (context) => asFailure(() => run(context)),
      };
    },
  };
}

async function asFailure<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isExpected = error instanceof Failure || (error instanceof Error && "syscall" in error);
    if (!isExpected) throw error;
    const hint = mayBeHeld(error) ? " It may be read-only, or open in another program: ask the user." : "";
    throw new Failure(truncated(printable(error.message), BODY_LIMIT_BYTES) + hint);
  }
}
