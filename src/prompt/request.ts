import type { Content, ResultContent, TextContent, ToolSpec } from "../common/content.ts";
import type { JsonObject } from "../common/json.ts";

/**
 * A request in no provider's dialect. It is always valid: it starts with a user message and ends with a
 * user message or results, no text is blank, every call is answered by the message right after it, and
 * ids and tool names are legal everywhere.
 */
export interface ModelRequest {
  /** May be empty. */
  readonly system: string;
  readonly tools: readonly ToolSpec[];
  /** A message that has not changed is the same object in the next request, so its encoding can be kept. */
  readonly messages: readonly Message[];
  /** The same for every request of one chat. */
  readonly cacheKey: string;
}

export type Message =
  | { readonly role: "user"; readonly parts: readonly Content[] }
  | { readonly role: "assistant"; readonly parts: readonly ReplyPart[] }
  | { readonly role: "results"; readonly results: readonly CallResult[] };

/** Calls come last. A reply holds at least one text or call. */
export type ReplyPart = TextContent | ThinkingPart | CallPart;

/** Only thinking made by the model that is now asked is in a request. */
export interface ThinkingPart {
  readonly type: "thinking";
  /** May be empty. */
  readonly text: string;
  /** Missing when it was lost, or when a person edited the text. */
  readonly signature?: ThinkingSignature;
}

/** What a provider needs to accept its reasoning back: an entry of `thinking_map.json`. */
export interface ThinkingSignature extends JsonObject {
  readonly kind: string;
}

export interface CallPart {
  readonly type: "call";
  readonly id: string;
  readonly name: string;
  readonly arguments: JsonObject;
}

export interface CallResult {
  readonly callId: string;
  /** Never empty. */
  readonly content: readonly ResultContent[];
  readonly isError: boolean;
}

export function userMessage(text: string): Message {
  return { role: "user", parts: [{ type: "text", text }] };
}
