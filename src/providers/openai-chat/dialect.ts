import type OpenAI from "openai";
import type { Effort, Profile } from "../../config/profile.ts";
import type { ModelRequest } from "../../prompt/request.ts";
import type { Dialect, Remedy, RequestDraft } from "../dialect.ts";
import { accepted, acceptedCap, acceptedEffort, dropping, droppingCap, droppingEffort } from "../remedies.ts";
import type { Quirks } from "../reply.ts";
import { strings } from "../strings.ts";
import { wireTools } from "../tool-schema.ts";
import { type Vendor, vendorOf } from "../vendor.ts";
import { chatMessages, type ReplayStyle } from "./messages.ts";
import { chatReader } from "./reader.ts";

export const openaiChat: Dialect = { path: "/chat/completions", draft, remedies, reader: chatReader };

const NEEDS_REASONING = "needs reasoning back";
const REFUSES_REASONING = "takes no reasoning back";
const NEEDS_SIGNATURES = "needs signed calls";
const TOOLS_WITHOUT_EFFORT = "takes tools only without effort";
const NO_SYSTEM_ROLE = "no system role";
const OTHER_CAP_NAME = "names the cap otherwise";

const OLD_CAP_NAME: readonly (Vendor | undefined)[] = ["deepseek", "kimi", "glm", "together"];

function draft(profile: Profile, request: ModelRequest, quirks: Quirks): RequestDraft {
  const vendor = vendorOf(profile.baseUrl);
  const tools = wireTools<OpenAI.ChatCompletionTool>(request.tools, (name, description, parameters) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const effort = tools && quirks.has(TOOLS_WITHOUT_EFFORT) ? "none" : acceptedEffort(profile, quirks);
  const optional = {
    stream_options: { include_usage: true },
    prompt_cache_key: vendor === "openai" || vendor === "azure" ? request.cacheKey : undefined,
    cache_control:
      vendor === "openrouter" && /^~?anthropic\//.test(profile.model) ? { type: "ephemeral" } : undefined,
    ...(effort && thinkingSwitch(vendor, profile.model, effort)),
  };
  const replay: ReplayStyle = {
    reasoning: reasoningReplay(vendor, profile.model, quirks),
    signsCalls: vendor === "gemini" || quirks.has(NEEDS_SIGNATURES),
  };
  return {
    settings: {
      model: profile.model,
      stream: true,
      [capName(profile, quirks)]: acceptedCap(profile, quirks),
      ...accepted(optional, quirks),
      tools,
    },
    historyKey: "messages",
    leadingItems: request.system ? instructions(request.system, quirks) : [],
    encodingKey: JSON.stringify(replay),
    items: (message) => chatMessages(message, replay),
  };
}

function instructions(content: string, quirks: Quirks): OpenAI.ChatCompletionMessageParam[] {
  if (!quirks.has(NO_SYSTEM_ROLE)) return [{ role: "system", content }];
  return [
    { role: "user", content },
    { role: "assistant", content: "Understood." },
  ];
}

function capName(profile: Profile, quirks: Quirks): string {
  const usesOld = OLD_CAP_NAME.includes(vendorOf(profile.baseUrl)) !== quirks.has(OTHER_CAP_NAME);
  return usesOld ? "max_tokens" : "max_completion_tokens";
}

function reasoningReplay(
  vendor: Vendor | undefined,
  model: string,
  quirks: Quirks,
): ReplayStyle["reasoning"] {
  if (quirks.has(REFUSES_REASONING)) return "never";
  const isDeepSeek = vendor === "deepseek" || /^deepseek-(?:v\d|flash|reasoner)/.test(model);
  return isDeepSeek || quirks.has(NEEDS_REASONING) ? "always" : "as received";
}

function thinkingSwitch(vendor: Vendor | undefined, model: string, effort: Effort): object {
  const on = effort !== "none";
  const depth = on ? { reasoning_effort: effort } : {};
  switch (vendor) {
    case "openrouter":
      return { reasoning: { effort } };
    case "deepseek":
    case "glm":
    case "kimi":
      return { thinking: { type: on ? "enabled" : "disabled" }, ...depth };
    case "qwen":
      return { enable_thinking: on, ...depth };
    case "together":
      return { reasoning: { enabled: on }, ...depth };
    default:
      return {
        reasoning_effort: effort,
        chat_template_kwargs: /qwen/i.test(model) ? { enable_thinking: on } : undefined,
      };
  }
}

function remedies(profile: Profile, quirks: Quirks): Remedy[] {
  return [
    {
      complaint: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/i,
      quirk: NEEDS_REASONING,
    },
    {
      complaint: /reasoning_(content|details)|(messages|assistant).*\breasoning\b/,
      quirk: REFUSES_REASONING,
    },
    { complaint: /missing a thought_signature/, quirk: NEEDS_SIGNATURES },
    {
      complaint: /tools with reasoning_effort/i,
      quirk: TOOLS_WITHOUT_EFFORT,
      warning: strings.toolsWithoutEffort(profile.model),
    },
    {
      complaint:
        /system role (is )?not supported|developer instruction is not enabled|does not support 'system'/i,
      quirk: NO_SYSTEM_ROLE,
    },
    droppingCap(profile),
    {
      complaint: new RegExp(`^(?!.*context (length|window)).*\\b${capName(profile, quirks)}\\b`, "s"),
      quirk: OTHER_CAP_NAME,
    },
    ...[
      "stream_options",
      "prompt_cache_key",
      "cache_control",
      "chat_template_kwargs",
      "enable_thinking",
      "thinking",
    ].map(dropping),
    droppingEffort(profile),
  ];
}
