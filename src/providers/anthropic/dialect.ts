import type Anthropic from "@anthropic-ai/sdk";
import type { Profile } from "../../config/profile.ts";
import type { Message, ModelRequest } from "../../prompt/request.ts";
import type { Dialect, Remedy, RequestDraft } from "../dialect.ts";
import { accepted, dropping, droppingEffort } from "../remedies.ts";
import type { Quirks } from "../reply.ts";
import { strings } from "../strings.ts";
import { wireTools } from "../tool-schema.ts";
import { anthropicMessages, replyBlocks } from "./messages.ts";
import { anthropicReader } from "./reader.ts";
import { thinkingFor, thinkingMode } from "./thinking.ts";

export const anthropic: Dialect = { path: "/messages", draft, remedies, reader: anthropicReader };

const BINDS_THINKING = "binds thinking";
const DROP_UNBOUND: Anthropic.Beta.BetaThinkingBlockBinding = { prefix_mismatch_behavior: "drop_block" };
/** The limits on output that models have. The cap cannot be left out, so it is lowered to the one that is named. */
const OUTPUT_LIMITS = [4096, 8192, 16_384, 32_000, 32_768, 64_000, 65_536, 128_000];

function draft(profile: Profile, request: ModelRequest, quirks: Quirks): RequestDraft {
  const limit =
    OUTPUT_LIMITS.find((tokens) => quirks.has(`output limit ${tokens}`)) ?? Number.POSITIVE_INFINITY;
  const { config, effort, extraTokens } = thinkingFor(profile, quirks, limit);
  const thinking =
    config?.type === "enabled" && turnBeganWithoutThinking(request.messages) ? undefined : config;
  const binds = thinking !== undefined && thinking.type !== "disabled" && quirks.has(BINDS_THINKING);
  const cached = accepted({ cache_control: { type: "ephemeral" } } as const, quirks);
  const settings: Omit<Anthropic.MessageCreateParams, "messages"> = {
    model: profile.model,
    stream: true,
    max_tokens: Math.min(profile.maxTokens + extraTokens, limit),
    thinking: thinking && { ...thinking, ...(binds && { block_binding: DROP_UNBOUND }) },
    output_config: effort ? { effort } : undefined,
    // This cache breakpoint follows the end of the history. The one on the system prompt serves other chats too.
    ...cached,
    tools: wireTools(request.tools, (name, description, input_schema) => ({
      name,
      description,
      input_schema,
    })),
    system: request.system.trim() ? [{ type: "text", text: request.system, ...cached }] : undefined,
  };
  return {
    headers: binds ? { "anthropic-beta": "thinking-binding-controls-2026-08-01" } : undefined,
    settings,
    historyKey: "messages",
    encodingKey: "anthropic",
    items: anthropicMessages,
  };
}

/** A thinking budget is refused amid tool calls that began with no thinking, as after a change of model. */
function turnBeganWithoutThinking(messages: readonly Message[]): boolean {
  const opener = messages[messages.findLastIndex((message) => message.role === "user") + 1];
  return opener?.role === "assistant" && !replyBlocks(opener.parts)[0]?.type.endsWith("thinking");
}

function remedies(profile: Profile, quirks: Quirks): Remedy[] {
  const mode = thinkingMode(profile, quirks);
  return [
    { complaint: /bound to a different conversation/, quirk: BINDS_THINKING },
    ...OUTPUT_LIMITS.map((tokens) => ({
      complaint: new RegExp(`max_tokens: \\d+ > ${tokens}\\b`),
      quirk: `output limit ${tokens}`,
    })),
    dropping("cache_control"),
    dropping("display"),
    {
      complaint:
        /thinking\.(type|enabled|adaptive)|thinking"?:|thinking\W* is (not |un)supported|support thinking|"thinking"/i,
      quirk: `no thinking ${mode}`,
      warning: mode === "disabled" ? strings.alwaysThinks(profile.model) : undefined,
    },
    droppingEffort(profile),
  ];
}
