import type { RunEvent } from "../agent/events.ts";
import type { Guards } from "../agent/guards.ts";
import type { Model } from "../agent/run.ts";
import type { Mode, Preset } from "../common/modes.ts";
import type { Limits } from "../config/schema.ts";
import type { Inbox } from "../tools/tool.ts";
import type { Checkpoints } from "./review/lazy-checkpoints.ts";

/** Choices for one run, above the preamble and the settings. */
export interface Overrides {
  readonly mode?: Mode;
  readonly preset?: Preset;
  readonly profile?: string;
  readonly limits?: Limits;
  readonly onEvent?: (event: RunEvent) => void;
}

/** What ties a sub-task to the run that delegated it. */
interface Parent {
  readonly chatPath: string;
  /** The sub-task's own, which count against its parent's. */
  readonly guards: Guards;
  readonly inbox?: Inbox;
  /** The sub-task's changes go into its parent's checkpoints. */
  readonly checkpoints?: Checkpoints;
}

export interface RunOptions extends Overrides {
  readonly signal: AbortSignal;
  readonly onEvent: (event: RunEvent) => void;
  /** Added as a user turn first. The text is literal; only `attachments` (absolute paths) bring files. */
  readonly message?: { readonly text: string; readonly attachments: readonly string[] };
  /** Go on with the last reply even if it looks finished. */
  readonly resume?: boolean;
  /** If another process runs the chat, it is asked to stop first. */
  readonly takeOver?: boolean;
  /** Switches the chat to Agent mode, and asks for its plan to be carried out. */
  readonly executePlan?: boolean;
  /** Only summarises the chat so far. */
  readonly compact?: { readonly focus?: string };
  readonly parent?: Parent;
  /** Answers in place of the configured model. */
  readonly model?: Model;
}
