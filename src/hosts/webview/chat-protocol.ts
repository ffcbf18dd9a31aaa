import type {
  Attached,
  Draft,
  Setup,
  SkillChoice,
  StepDetail,
  TranscriptUpdate,
  Work,
} from "../../app/transcript/view.ts";
import type { EntryChange, QueuedName } from "../../chat/queue-edits.ts";
import type { Preset } from "../../common/modes.ts";
import type { Choice } from "../../common/person.ts";

/** Turns are named by their id in the transcript. */
export interface TranscriptRequests {
  /** `latest` also lets go of all but the last few. */
  showTurns(which: "older" | "newer" | "latest"): void;
  stepDetail(turn: number, call: number): StepDetail;
  /** With `retry`, the model then answers the new words. */
  rewordTurn(turn: number, text: string, retry: boolean): void;
  deleteTurn(turn: number): void;
  retryTurn(turn: number): void;
  branchFrom(turn: number): void;
  /** A path that is relative to the chat. Another chat opens in the panel, and any other file in the editor. */
  openBeside(path: string): void;
  /** A picture that was pasted, as a `data:` address. */
  thumbnail(path: string): string | undefined;
}

export interface RunRequests {
  /** During a run it is queued: in `lane`, else wherever it is sorted. It fails only if the chat did not take it. */
  send(draft: Draft, lane?: "steer" | "later"): void;
  stop(): void;
  /** Goes on with no new message. `takeOver` first stops the window or terminal that runs the chat. */
  resume(options?: { takeOver?: true; executePlan?: true }): void;
  answer(id: number, answer: Answer): void;
  changeQueue(change: QueuedName & EntryChange): void;
  /** Summarises the chat so far, as the message `/compact` does. */
  compact(): void;
}

export interface ComposerRequests {
  saveDraft(chat: string, draft: Draft): void;
  /** What `@` offers for the letters typed after it. */
  mentions(query: string): Suggestion[];
  /** The skills and templates that `/` offers. */
  slashCommands(): Suggestion[];
  /** It offers these too, but a server may be slow to start. */
  mcpPrompts(): Suggestion[];
  /** What a suggestion adds to the draft. Undefined if a question about it was dismissed. */
  accept(suggestion: Suggestion): Draft | undefined;
  attachBytes(name: string, base64: string): Attached;
  /** With no addresses, the person picks files. */
  attachFiles(uris?: string[]): Attached[];
  detach(path: string): void;
}

export interface SetupRequests {
  /** Writes to the chat's preamble. */
  choose(key: "mode" | "selectedConfig" | "model" | "reasoningEffort", value: string): void;
  choosePreset(preset: Preset): void;
  /** The models of the chat's config. Fetching them also tells their thinking depths. */
  chatModels(): string[];
  typeModel(): void;
  chatSkills(): SkillChoice[];
  chooseSkills(names: string[]): void;
}

export interface ChatRequests extends TranscriptRequests, RunRequests, ComposerRequests, SetupRequests {}

export interface Suggestion {
  readonly kind: "file" | "folder" | "selection" | "problems" | "action" | "skill" | "template" | "prompt";
  /** What tells it from the others of its kind. */
  readonly value: string;
  readonly label: string;
  readonly detail?: string;
}

/** An empty one dismisses a question, and denies an approval. */
export interface Answer {
  readonly allow?: "once" | "always";
  /** An index into a question's choices. */
  readonly choice?: number;
  /** The person's own words, or their reason for denying. */
  readonly text?: string;
}

export type Asking =
  | {
      readonly kind: "approval";
      readonly summary: string;
      readonly preview?: { readonly language: string; readonly text: string };
      readonly reason: string;
      readonly rule: string;
      /** What "always" would allow. */
      readonly grant?: string;
    }
  | {
      readonly kind: "question";
      readonly text: string;
      readonly detail?: string;
      readonly choices: readonly Choice[];
      /** Present when words are an answer too. */
      readonly typed?: { readonly initial?: string };
    };

/** `owner` is the chat that asks or, for a sub-task, the one that delegated to it. */
export type WaitingView = Asking & { readonly id: number; readonly chatPath: string; readonly owner: string };

export type RunView =
  | { readonly kind: "idle"; readonly ending?: Ending }
  /** Another window or the terminal holds the chat. */
  | { readonly kind: "elsewhere" }
  | {
      readonly kind: "working";
      readonly label: string;
      readonly output: string;
      readonly subTasks: readonly { readonly path: string; readonly task: string }[];
    }
  | { readonly kind: "retrying"; readonly at: number; readonly reason: string };

/** Why a run ended before the model was done. */
export interface Ending {
  readonly kind: "failed" | "paused";
  readonly message: string;
}

export interface ChatState {
  /** Pushed when a chat is opened. `path` is empty for one that is not yet started. */
  readonly opened: { readonly path: string; readonly draft: Draft };
  /** `problem` is why the file cannot be read, and `isGone` that there is none. */
  readonly heading: { readonly title: string; readonly problem?: string; readonly isGone?: boolean };
  readonly transcript: TranscriptUpdate;
  readonly work: Work;
  readonly setup: Setup;
  readonly run: RunView;
  /** Of every chat in the window. */
  readonly waiting: readonly WaitingView[];
  /** The turn that a search has led to, if one has. */
  readonly found: { readonly id?: number };
  /** Changes whenever the message box should take the keyboard. */
  readonly focus: number;
}
