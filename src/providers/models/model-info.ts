import type { Effort, Prices } from "../../config/profile.ts";

/** `fixed`: the model thinks, but its depth cannot be chosen. `unknown`: the endpoint does not say. */
export type ThinkingSupport =
  | { readonly kind: "levels"; readonly levels: readonly Effort[] }
  | { readonly kind: "unsupported" | "fixed" | "unknown" };

export interface ModelInfo {
  readonly id: string;
  readonly displayName?: string;
  /** Its own API has answered, so a run can ask it for the window in use. */
  readonly server?: "ollama";
  readonly contextWindow?: number;
  readonly maxOutput?: number;
  readonly prices?: Prices;
  readonly thinking: ThinkingSupport;
}
