export type Protocol = "anthropic" | "openai-chat" | "openai-responses";

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

/** US dollars per million tokens. */
export interface Prices {
  readonly input: number;
  readonly output: number;
  readonly cachedInput?: number;
  readonly cacheWrite?: number;
}

/** Where a config's requests go, with secrets and `${env:NAME}` already filled in. */
export interface Endpoint {
  /** The named config. */
  readonly name: string;
  readonly type: "anthropic" | "openai";
  /** `/messages`, `/chat/completions`, `/responses` and `/models` go after its path. It may carry a query. */
  readonly baseUrl: string;
  readonly apiKey?: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** The model that answers one chat, after the preamble, named config and global settings are merged. */
export interface Profile extends Endpoint {
  readonly protocol: Protocol;
  readonly model: string;
  readonly maxTokens: number;
  /** Only what the user set, so that the effort can decide otherwise. */
  readonly maxThinkingTokens?: number;
  readonly reasoningEffort?: Effort;
  readonly toolProtocol: "auto" | "native" | "text";
  readonly contextWindow?: number;
  /** The server drops what does not fit, where others refuse the request. */
  readonly dropsOverflow?: boolean;
  readonly prices?: Prices;
}
