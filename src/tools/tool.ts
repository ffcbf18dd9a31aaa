import type { ResultContent, ToolSpec } from "../common/content.ts";
import type { JsonObject } from "../common/json.ts";
import type { Clearance, Effect } from "../policy/effect.ts";
import type { SubTask } from "../storage/journal.ts";

export interface Tool extends ToolSpec {
  /** Such a tool exists in Plan mode, and its calls may run side by side. */
  readonly readOnly: boolean;
  /** Its calls may run side by side although they are not read-only. */
  readonly independent?: boolean;
  /** A call that a crash cut short did nothing, so it simply runs again. */
  readonly repeatable?: boolean;
  /** Checks what `typedArguments` gave, and declares the effects. It touches nothing. A `Failure` goes to the model. */
  prepare(input: JsonObject): PreparedCall | Promise<PreparedCall>;
}

export interface PreparedCall {
  readonly effects: readonly Effect[];
  /** One line for people: the exact command, or the tool and its file. */
  readonly summary: string;
  /** The chat that it will run, and how its parent links to it. After a crash, its cost is read from there. */
  readonly subTask?: SubTask;
  /** Added to what the model reads when the policy denies the call. */
  adviceIfRefused?(): string | undefined;
  /** What an approval shows under the summary. Called only when no effect is denied. */
  preview?(): Promise<Preview>;
  /** Called only when every effect is allowed. A `Failure` goes to the model. */
  run(context: CallContext): Promise<ToolOutput>;
}

export interface Preview {
  readonly language: "diff" | "json" | "shell";
  readonly text: string;
}

/** What the person sends while a task runs. */
export interface Inbox {
  /** Aborted for as long as a message waits to join the task. */
  readonly steered: AbortSignal;
  /** Resolves when no message is being sorted. */
  sorted(): Promise<void>;
}

export interface CallContext {
  readonly signal: AbortSignal;
  /** Live output or progress, for people. The model sees only the result. */
  progress(text: string): void;
  /** What the policy gave a command. Without it, the command gets the plain sandbox. */
  readonly clearance?: Clearance;
  /** For a call that waits for the person, or works in steps. */
  readonly inbox?: Inbox;
}

export interface ToolOutput {
  readonly content: readonly ResultContent[];
  readonly isError?: boolean;
  /** Absolute paths of the files that the call changed. */
  readonly changedFiles?: readonly string[];
  /** The edit went into the file's unsaved text in an editor. */
  readonly unsavedEdit?: { readonly path: string; readonly before: string; readonly after: string };
  /** For a command that goes on after its call: resolves when it has ended. */
  readonly backgroundEnd?: Promise<void>;
  /** More fields for the audit note. */
  readonly note?: JsonObject;
}

/** The most text that one result may bring to the model. */
export const RESULT_LIMIT_BYTES = 50_000;

export function textOutput(text: string): ToolOutput {
  return { content: [{ type: "text", text }] };
}
