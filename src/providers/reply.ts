import { Failure } from "../common/failure.ts";
import type { Profile } from "../config/profile.ts";
import type { Message, ModelRequest, ThinkingSignature } from "../prompt/request.ts";

export interface Usage {
  /** All input tokens, cached ones included. */
  readonly input: number;
  readonly cached: number;
  readonly cacheWrite: number;
  /** All output tokens, reasoning included. */
  readonly output: number;
  readonly reasoning: number;
}

export type ReplyEvent =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "thinking"; readonly text: string }
  /** Ends the thinking that came just before it; with none, it stands for empty thinking. */
  | { readonly type: "signature"; readonly signature: ThinkingSignature }
  /** For display only: a call counts when the reply has ended. */
  | { readonly type: "callStarted"; readonly name: string }
  /** The total so far; a later one replaces it. */
  | { readonly type: "usage"; readonly usage: Usage }
  | { readonly type: "retry"; readonly attempt: number; readonly waitMs: number; readonly reason: string }
  | { readonly type: "warning"; readonly message: string };

export interface StreamedCall {
  readonly name: string;
  /** As the model wrote it, which may not be JSON. */
  readonly argumentsText: string;
}

export interface ReplyEnd {
  /** `pause` asks to be sent again, to go on. */
  readonly stop: "done" | "length" | "refusal" | "pause";
  readonly calls: readonly StreamedCall[];
}

/** What one model at one endpoint has refused before. */
export interface Quirks {
  has(quirk: string): boolean;
  add(quirk: string): void;
}

export interface ReplyOptions {
  readonly profile: Profile;
  readonly request: ModelRequest;
  /** What the person has asked. It is answered with its images and PDFs, or not at all. */
  readonly inHand?: () => readonly Message[];
  readonly quirks: Quirks;
  readonly signal: AbortSignal;
  readonly onEvent: (event: ReplyEvent) => void;
}

/**
 * - `tools-refused`: the model takes no `tools`.
 * - `overflow`: the request is larger than the model's window, or its text than the server's limit.
 * - `interrupted`: a transient fault after text or thinking was emitted, so the caller must ask to go on.
 * - `final`: trying again will not help, or did not.
 */
type ProviderFault = "tools-refused" | "overflow" | "interrupted" | "final";

export class ProviderFailure extends Failure {
  constructor(
    readonly fault: ProviderFault,
    message: string,
  ) {
    super(message);
  }
}
