import type { JsonObject } from "../common/json.ts";
import type { Profile } from "../config/profile.ts";
import type { Message, ModelRequest } from "../prompt/request.ts";
import type { Quirks, ReplyEnd, ReplyEvent, ReplyOptions } from "./reply.ts";

/** One wire protocol. */
export interface Dialect {
  readonly path: string;
  draft(profile: Profile, request: ModelRequest, quirks: Quirks): RequestDraft;
  /** In the order to try them. */
  remedies(profile: Profile, quirks: Quirks): readonly Remedy[];
  reader(emit: Emit, sent: SentRequest): Reader;
}

/** A request whose history is not yet encoded. */
export interface RequestDraft {
  readonly headers?: Readonly<Record<string, string>>;
  /** The body up to the history, which comes last so that a request only grows at its end. */
  readonly settings: object;
  readonly historyKey: string;
  readonly leadingItems?: readonly object[];
  /** Stands for all that `items` depends on, other than the message. */
  readonly encodingKey: string;
  items(message: Message): readonly object[];
}

/** A change of the request for when a service's error text matches. `draft` makes it once the quirk is known. */
export interface Remedy {
  readonly complaint: { test(complaint: string): boolean };
  readonly quirk: string;
  /** For a change that sets aside what the user asked for. */
  readonly warning?: string;
}

export type SentRequest = Pick<ReplyOptions, "profile" | "request">;

export type Emit = (event: ReplyEvent) => void;

export interface Reader {
  /** Throws a `WireFault` when the event reports one. */
  read(event: JsonObject): void;
  /** True once the reply has said why it stopped. */
  stopped(): boolean;
  end(): ReplyEnd;
}
