// Plain values for a view to draw. The webview reads these types, so nothing here may need Node.
import type { QueuedName } from "../../chat/queue-edits.ts";
import type { Mode, Preset } from "../../common/modes.ts";
import type { TotalUsage } from "../history/view.ts";

/** A step's result, in one line. */
export type Outcome =
  | { readonly kind: "pending" }
  | { readonly kind: "done" | "failed"; readonly text: string }
  | { readonly kind: "denied" | "skipped" }
  | { readonly kind: "lines"; readonly count: number }
  | { readonly kind: "changed"; readonly added: number; readonly removed: number };

export interface StepView {
  readonly type: "step";
  /** Its place among the reply's calls. */
  readonly call: number;
  readonly name: string;
  /** The file, command or query that it is about. */
  readonly subject: string;
  readonly outcome: Outcome;
  /** The chat of a sub-task. */
  readonly chat?: string;
}

/** What an opened step shows. */
export interface StepDetail {
  readonly input: { readonly language: string; readonly text: string };
  readonly output: string;
  /** As `data:` addresses. */
  readonly images: readonly string[];
  readonly verdict?: string;
  readonly rule?: string;
  readonly answer?: "allowed" | "denied" | "unasked";
  readonly ms?: number;
  readonly files: readonly string[];
}

export type Part = { readonly type: "text" | "thinking"; readonly text: string } | StepView;

/** A file that a message brings. `path` is absolute, or relative to the chat. */
export interface Attached {
  readonly name: string;
  readonly path: string;
}

/** A chat that was branched here, that this one came from, or that delegated to this one. */
export interface Relative {
  readonly kind: "branch" | "from" | "parent";
  /** Absolute, or relative to the chat. */
  readonly path: string;
}

interface AnyTurn {
  /** Stays the same while the turn grows or is edited, and while others come and go. */
  readonly id: number;
  readonly relatives: readonly Relative[];
}

export interface WrittenTurn extends AnyTurn {
  /** A summary stands for all the turns above it. */
  readonly role: "user" | "summary" | "system";
  /** It was sent during the task above, and joined it. */
  readonly steers: boolean;
  readonly text: string;
  readonly attachments: readonly Attached[];
}

/** What all of the model's turns since the last message add up to. */
export interface ReplyTotal {
  readonly usage: TotalUsage;
  readonly model?: string;
  /** Those that it really read. */
  readonly skills: readonly string[];
}

export interface ModelTurn extends AnyTurn {
  readonly role: "assistant";
  readonly parts: readonly Part[];
  /** It has its closing note, so no more words will come. */
  readonly closed: boolean;
  /** Why it is unfinished. */
  readonly stop?: string;
  /** On the last of the model's turns before a message, or before the end. */
  readonly total?: ReplyTotal;
}

export type TurnView = WrittenTurn | ModelTurn;

/** The turns that are shown, of which only those that changed since the last update are spelled out. */
export interface TranscriptUpdate {
  readonly ids: readonly number[];
  readonly changed: readonly TurnView[];
  readonly hasOlder: boolean;
  /** Present when turns below these are not shown: how many of them are the user's. */
  readonly newer?: { readonly messages: number };
  readonly usage: TotalUsage;
  /** The size of the last request and its reply, in tokens. */
  readonly context?: number;
}

/** A message that is not yet sent. */
export interface Draft {
  readonly text: string;
  readonly attachments: readonly Attached[];
}

/** What a chat is doing and has yet to do, as the file tells it. */
export interface Work {
  readonly task?: { readonly text: string; readonly steers: readonly string[] };
  readonly queue: readonly QueuedView[];
  readonly todos: readonly { readonly step: string; readonly state: "waiting" | "in_progress" | "done" }[];
  /** A run would find something to do. */
  readonly unfinished: boolean;
}

export interface QueuedView {
  /** Its `message` is the text with its links. */
  readonly name: QueuedName;
  readonly shown: Draft;
  readonly lane: "draft" | "sorting" | "steer" | "later";
}

/** The choices that a chat's next request is made with. */
export interface Setup {
  readonly mode: Mode;
  readonly preset: Preset;
  readonly configs: readonly string[];
  readonly config?: string;
  readonly model?: string;
  readonly effort?: string;
  /** The thinking depths that the endpoint declares, or why there are none. */
  readonly efforts: readonly string[] | string;
  readonly contextWindow?: number;
  /** With none, the model has no file tools or commands. */
  readonly hasFolder: boolean;
  /** A fault in the preamble or the settings. */
  readonly problem?: string;
}

export interface SkillChoice {
  readonly name: string;
  readonly description: string;
  readonly selected: boolean;
}
