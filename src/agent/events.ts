import type { JsonObject } from "../common/json.ts";
import type { Verdict } from "../policy/effect.ts";
import type { ReplyEvent, Usage } from "../providers/reply.ts";
import type { Todo } from "./todos.ts";

/** What a run tells its host. `chatmd run --json` prints these, one a line. */
export type RunEvent =
  | { readonly type: "request"; readonly config: string; readonly model: string }
  | Exclude<ReplyEvent, { type: "signature" | "usage" }>
  | { readonly type: "replyEnd"; readonly usage?: Usage; readonly cost?: number }
  | { readonly type: "call"; readonly name: string; readonly arguments: JsonObject; readonly summary: string }
  | { readonly type: "progress"; readonly name: string; readonly text: string }
  | {
      readonly type: "result";
      readonly name: string;
      readonly text: string;
      readonly isError: boolean;
      readonly verdict?: Verdict;
      readonly rule?: string;
    }
  /** The list as it now stands. */
  | { readonly type: "todos"; readonly todos: readonly Todo[] }
  /** Where a message that was sent during the run has gone. `admitted`: it is being answered now. */
  | { readonly type: "queue"; readonly text: string; readonly lane: "steer" | "later" | "admitted" }
  /** A sub-task has begun in a chat of its own. */
  | { readonly type: "delegated"; readonly path: string; readonly task: string }
  /** The run has ended, and changed this many files and lines. */
  | { readonly type: "changes"; readonly files: number; readonly added: number; readonly removed: number }
  /** A guard has stopped the run, which can be resumed. */
  | { readonly type: "paused"; readonly message: string }
  /** What the run is waiting for, such as a server that is starting. */
  | { readonly type: "status"; readonly message: string };

/**
 * `unfinished`: the last reply was cut at the token limit, declined, or ended in a call that could not be read.
 * `idle`: the file asked for nothing. `edited`: a person changed the growing reply.
 */
export type RunOutcome = "done" | "unfinished" | "idle" | "cancelled" | "edited" | "paused";

/** Whether it is the person's turn because the model has stopped by itself. */
export function modelStopped(outcome: unknown): outcome is "done" | "unfinished" {
  return outcome === "done" || outcome === "unfinished";
}
