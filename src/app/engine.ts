import type { RunEvent, RunOutcome } from "../agent/events.ts";
import type { Mode, Preset } from "../common/modes.ts";
import type { ChatFile } from "../storage/chat-file.ts";

/** Choices for one run, above the preamble and the settings. */
export interface Overrides {
  readonly mode?: Mode;
  readonly preset?: Preset;
  readonly profile?: string;
}

export interface RunOptions extends Overrides {
  readonly signal: AbortSignal;
  readonly onEvent: (event: RunEvent) => void;
  /** Added as a user turn first. The text is literal; only `attachments` (absolute paths) bring files. */
  readonly message?: { readonly text: string; readonly attachments: readonly string[] };
  /** Go on with the last reply even if it looks finished. */
  readonly resume?: boolean;
}

export interface Engine {
  /** Holds the chat's lock until the model is done. An expected fault rejects with a `Failure`. */
  run(file: ChatFile, options: RunOptions): Promise<RunOutcome>;
  /** The body of the request that this chat would send next. */
  nextRequest(path: string, text: string, overrides: Overrides): Promise<string>;
  /** Ends MCP servers and background commands. */
  dispose(): Promise<void>;
}
