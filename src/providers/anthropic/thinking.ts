import type Anthropic from "@anthropic-ai/sdk";
import type { Effort, Profile } from "../../config/profile.ts";
import { acceptedEffort } from "../remedies.ts";
import type { Quirks } from "../reply.ts";

const DEFAULT_BUDGET = 16_000;
const LEAST_BUDGET = 1024;
const MOST_FROM_EFFORT = 32_000;

/** The budget that an effort stands for, as a share of `maxTokens`. */
const SHARES: Record<Effort, number> = {
  none: 0,
  minimal: 0.1,
  low: 0.2,
  medium: 0.5,
  high: 0.8,
  xhigh: 2,
  max: 4,
};

type Mode = "enabled" | "adaptive" | "disabled";

interface Thinking {
  readonly config?: Anthropic.ThinkingConfigParam;
  readonly effort?: Anthropic.OutputConfig["effort"];
  /** On top of `maxTokens`. */
  readonly extraTokens: number;
}

/** `limit` is the most that the model can write, thinking included. */
export function thinkingFor(profile: Profile, quirks: Quirks, limit: number): Thinking {
  const type = thinkingMode(profile, quirks);
  if (type === undefined) return { extraTokens: 0 };
  if (type === "disabled") return { config: { type }, extraTokens: 0 };
  const { maxThinkingTokens: chosen, reasoningEffort, maxTokens } = profile;
  const share =
    reasoningEffort && Math.min(Math.floor(maxTokens * SHARES[reasoningEffort]), MOST_FROM_EFFORT);
  if (type === "enabled") {
    const most = Math.max(limit - maxTokens, limit / 2);
    const budget = Math.max(Math.min(chosen ?? share ?? DEFAULT_BUDGET, most), LEAST_BUDGET);
    return { config: { type, budget_tokens: budget }, extraTokens: budget };
  }
  const effort = acceptedEffort(profile, quirks);
  return {
    config: quirks.has("no display") ? { type } : { type, display: "summarized" },
    effort: effort === "none" || effort === "minimal" ? "low" : effort,
    // An adaptive model keeps to no budget: too little room would only cut its answer off.
    extraTokens: chosen || Math.max(share ?? 0, DEFAULT_BUDGET),
  };
}

/** The first fitting mode that has not been refused. With none, the model does as it likes. */
export function thinkingMode(profile: Profile, quirks: Quirks): Mode | undefined {
  return fittingModes(profile).find((mode) => !quirks.has(`no thinking ${mode}`));
}

function fittingModes({ model, reasoningEffort, maxThinkingTokens }: Profile): Mode[] {
  const generation = generationOf(model);
  const thinksUnasked = generation !== undefined && generation >= 5;
  if (reasoningEffort === "none" || maxThinkingTokens === 0) {
    if (thinksUnasked) return ["disabled", "adaptive"];
    return generation === undefined ? ["disabled"] : [];
  }
  // Naming the mode that the model is in anyway is what makes its reasoning visible.
  if (reasoningEffort === undefined && maxThinkingTokens === undefined)
    return thinksUnasked ? ["adaptive"] : [];
  return generation !== undefined && generation >= 4.6 ? ["adaptive", "enabled"] : ["enabled", "adaptive"];
}

/** 4.5 for `claude-haiku-4-5-20251001`, 3.7 for `claude-3-7-sonnet-latest`. */
function generationOf(model: string): number | undefined {
  const match = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d)(?!\d))?/.exec(model);
  return match ? Number(`${match[1]}.${match[2] ?? 0}`) : undefined;
}
