import type OpenAI from "openai";
import type { Profile } from "../../config/profile.ts";
import type { ModelRequest } from "../../prompt/request.ts";
import type { Dialect, Remedy, RequestDraft } from "../dialect.ts";
import { accepted, acceptedCap, acceptedEffort, dropping, droppingCap, droppingEffort } from "../remedies.ts";
import type { Quirks } from "../reply.ts";
import { wireTools } from "../tool-schema.ts";
import { responsesItems } from "./items.ts";
import { responsesReader } from "./reader.ts";

export const openaiResponses: Dialect = { path: "/responses", draft, remedies, reader: responsesReader };

function draft(profile: Profile, request: ModelRequest, quirks: Quirks): RequestDraft {
  const effort = acceptedEffort(profile, quirks);
  const reasons = effort !== undefined || !/^(chat)?gpt-[34]/.test(profile.model);
  const tools = wireTools<OpenAI.Responses.Tool>(request.tools, (name, description, parameters) => ({
    type: "function",
    name,
    description,
    parameters,
    strict: false,
  }));
  const optional: OpenAI.Responses.ResponseCreateParams = {
    store: false,
    max_output_tokens: acceptedCap(profile, quirks),
    prompt_cache_key: request.cacheKey,
    reasoning: reasons ? { effort, ...accepted({ summary: "auto" } as const, quirks) } : undefined,
    include: reasons ? ["reasoning.encrypted_content"] : undefined,
  };
  const phased = !quirks.has("no phase");
  return {
    settings: {
      model: profile.model,
      stream: true,
      ...accepted(optional, quirks),
      tools,
      instructions: request.system || undefined,
    },
    historyKey: "input",
    encodingKey: phased ? "responses with phases" : "responses",
    items: (message) => responsesItems(message, phased),
  };
}

function remedies(profile: Profile): Remedy[] {
  return [
    droppingCap(profile),
    ...["summary", "include", "phase", "prompt_cache_key", "max_output_tokens", "store"].map(dropping),
    droppingEffort(profile),
    { complaint: /['"]reasoning['"]|\breasoning:/, quirk: "no reasoning" },
  ];
}
