import { Failure } from "../../common/failure.ts";
import { mayBeHeld } from "../../storage/held-files.ts";
import type { PreparedCall, Tool } from "../tool.ts";
import { BODY_LIMIT_BYTES, clipped, printable } from "./bounded.ts";

/** What the file system refuses is the model's to hear of, not a bug; and no name may carry control codes. */
export function withPlainFaults(tool: Tool): Tool {
  return {
    ...tool,
    async prepare(input): Promise<PreparedCall> {
      const { effects, summary, preview, run } = await plainly(async () => tool.prepare(input));
      return {
        effects,
        summary: printable(summary).replaceAll("\n", "␊"),
        ...(preview && { preview: () => plainly(preview) }),
        run: (context) => plainly(() => run(context)),
      };
    },
  };
}

async function plainly<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isExpected = error instanceof Failure || (error instanceof Error && "syscall" in error);
    if (!isExpected) throw error;
    const hint = mayBeHeld(error) ? " It may be read-only, or open in another program: ask the user." : "";
    throw new Failure(clipped(printable(error.message), BODY_LIMIT_BYTES) + hint);
  }
}
