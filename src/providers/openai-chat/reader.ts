import type OpenAI from "openai";
import type { JsonObject } from "../../common/json.ts";
import type { ModelRequest } from "../../prompt/request.ts";
import type { Emit, Reader, SentRequest } from "../dialect.ts";
import { WireFault } from "../faults/wire-fault.ts";
import { textOf } from "../parts.ts";
import type { ReplyEnd, Usage } from "../reply.ts";
import { strings } from "../strings.ts";
import { assembleCalls, type CallFragment } from "./calls.ts";
import { addDetail, REASONING_FIELDS } from "./reasoning.ts";
import { splitThinkTags } from "./think-tags.ts";

type Counts = Partial<OpenAI.CompletionUsage> & { prompt_cache_hit_tokens?: number; cached_tokens?: number };

interface Delta extends Pick<OpenAI.ChatCompletionChunk.Choice.Delta, "refusal"> {
  /** Mistral's reasoning models send lists. */
  content?: string | { text?: string; thinking?: { text?: string }[] }[] | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: JsonObject[] | null;
  tool_calls?: CallFragment[] | null;
}

interface Chunk {
  /** `message` comes from a server that does not stream. */
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; usage?: Counts }[];
  usage?: Counts | null;
  x_groq?: { usage?: Counts };
  system_fingerprint?: string;
}

const STOPS = new Map<string | undefined, ReplyEnd["stop"]>([
  ["length", "length"],
  ["model_length", "length"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["content_filter", "refusal"],
  ["sensitive", "refusal"],
]);
const FAULTS = ["error", "abort", "network_error", "insufficient_system_resource"];

/** Prose has about 4 characters a token, and code fewer. */
const MOST_CHARACTERS_A_TOKEN = 6;

export function chatReader(emit: Emit, { request, profile }: SentRequest): Reader {
  let unsigned: { field?: string } | undefined;
  let details: JsonObject[] = [];
  let finish: string | undefined;
  let refused = false;
  let streamed = false;

  function addThinking(text: string, field?: string): void {
    unsigned ??= { field };
    emit({ type: "thinking", text });
  }

  function endThinking(): void {
    if (details.length > 0) {
      emit({ type: "signature", signature: { kind: "reasoning_details", reasoningDetails: details } });
      details = [];
    } else if (unsigned)
      emit({ type: "signature", signature: unsigned.field ? { kind: "raw", ...unsigned } : { kind: "raw" } });
    unsigned = undefined;
  }

  const content = splitThinkTags((type, text) => {
    if (!text) return;
    if (type === "thinking") return addThinking(text);
    endThinking();
    emit({ type, text });
  });
  const assembler = assembleCalls((name) => emit({ type: "callStarted", name }));

  function add(delta: Delta): void {
    const field = REASONING_FIELDS.find((name) => delta[name]);
    if (field) addThinking(delta[field] ?? "", field);
    for (const detail of delta.reasoning_details ?? []) {
      addDetail(details, detail);
      const text = detail.text ?? detail.summary;
      if (!field && text) addThinking(String(text));
    }
    if (typeof delta.content === "string") content.push(delta.content);
    else {
      for (const part of delta.content ?? []) {
        for (const thought of part.thinking ?? []) addThinking(thought.text ?? "");
        content.push(part.text ?? "");
      }
    }
    if (delta.refusal) {
      refused = true;
      content.push(delta.refusal);
    }
    for (const fragment of delta.tool_calls ?? []) assembler.add(fragment);
  }

  function count(usage: Usage, server: string | undefined): void {
    emit({ type: "usage", usage });
    if (server !== "fp_ollama" || usage.input === 0) return;
    const fillsWindow = usage.input === profile.contextWindow;
    if (fillsWindow || charactersOf(request) > usage.input * MOST_CHARACTERS_A_TOKEN)
      emit({ type: "warning", message: strings.promptCut(usage.input) });
  }

  return {
    read(data): void {
      const chunk = data as Chunk;
      const choice = chunk.choices?.[0];
      // After deltas, a whole message only repeats them.
      streamed ||= Boolean(choice?.delta);
      add((streamed ? choice?.delta : choice?.message) ?? {});
      const counts = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage;
      if (counts) count(usageOf(counts), chunk.system_fingerprint);
      if (choice?.finish_reason && FAULTS.includes(choice.finish_reason))
        throw new WireFault("broken", choice.finish_reason);
      finish = choice?.finish_reason || finish;
    },
    stopped: () => finish !== undefined,
    end(): ReplyEnd {
      content.flush();
      endThinking();
      const calls = assembler.calls();
      const signatures = calls.map((call) => call.signature ?? null);
      if (signatures.some(Boolean))
        emit({ type: "signature", signature: { kind: "gemini_signatures", signatures } });
      return {
        stop: refused ? "refusal" : (STOPS.get(finish) ?? "done"),
        calls: calls.map(({ name, argumentsText }) => ({ name, argumentsText })),
      };
    },
  };
}

function usageOf(counts: Counts): Usage {
  const input = counts.prompt_tokens ?? 0;
  const details = counts.prompt_tokens_details;
  return {
    input,
    cached: details?.cached_tokens || counts.prompt_cache_hit_tokens || counts.cached_tokens || 0,
    cacheWrite: details?.cache_write_tokens ?? 0,
    // Gemini and xAI count reasoning only in the total.
    output: Math.max(counts.completion_tokens ?? 0, (counts.total_tokens ?? 0) - input),
    reasoning: counts.completion_tokens_details?.reasoning_tokens ?? 0,
  };
}

function charactersOf({ system, messages }: ModelRequest): number {
  const parts = messages.map((message) =>
    message.role === "results" ? message.results.flatMap(({ content }) => content) : message.parts,
  );
  return parts.reduce((sum, some) => sum + textOf(some).length, system.length);
}
