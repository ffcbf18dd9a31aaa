import type Anthropic from "@anthropic-ai/sdk";
import type { ThinkingSignature } from "../../prompt/request.ts";
import type { Emit, Reader } from "../dialect.ts";
import { WireFault } from "../faults/wire-fault.ts";
import type { ReplyEnd, Usage } from "../reply.ts";

const STOPS = new Map<Anthropic.StopReason | undefined, ReplyEnd["stop"]>([
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refusal"],
  ["pause_turn", "pause"],
]);

type Counts = Partial<Anthropic.MessageDeltaUsage>;

export function anthropicReader(emit: Emit): Reader {
  /** Some gateways give every block the same index. */
  const calls: { index: number; name: string; input: unknown; json: string }[] = [];
  let signature: string | undefined;
  let counts: Counts = {};
  let reason: Anthropic.StopReason | undefined;

  function endThinking(): void {
    if (signature !== undefined) emit({ type: "signature", signature: signatureFrom(signature) });
    signature = undefined;
  }

  function start(index: number, block: Anthropic.ContentBlock): void {
    // llama.cpp closes its blocks only when the whole reply is over.
    endThinking();
    if (block.type === "text") emit({ type: "text", text: block.text });
    else if (block.type === "thinking") {
      signature = block.signature ?? "";
      emit({ type: "thinking", text: block.thinking });
    } else if (block.type === "redacted_thinking") {
      emit({ type: "signature", signature: { kind: "anthropic_redacted", data: block.data } });
    } else if (block.type === "tool_use") {
      calls.push({ index, name: block.name, input: block.input, json: "" });
      emit({ type: "callStarted", name: block.name });
    }
  }

  function add(index: number, delta: Anthropic.RawContentBlockDelta): void {
    if (delta.type === "text_delta") emit({ type: "text", text: delta.text });
    else if (delta.type === "thinking_delta") emit({ type: "thinking", text: delta.thinking });
    else if (delta.type === "signature_delta" && delta.signature)
      signature = (signature ?? "") + delta.signature;
    else if (delta.type === "input_json_delta") {
      const call = calls.findLast((known) => known.index === index);
      if (call) call.json += delta.partial_json;
    }
  }

  function count(update: Counts | undefined): void {
    if (!update) return;
    counts = {
      ...counts,
      ...Object.fromEntries(Object.entries(update).filter(([, value]) => value !== null)),
    };
    emit({ type: "usage", usage: usageOf(counts) });
  }

  return {
    read(data): void {
      const event = data as unknown as Anthropic.RawMessageStreamEvent;
      if (event.type === "content_block_delta") add(event.index, event.delta);
      else if (event.type === "content_block_start") start(event.index, event.content_block);
      else if (event.type === "content_block_stop") endThinking();
      else if (event.type === "message_start") count(event.message?.usage);
      else if (event.type === "message_stop") reason ??= "end_turn";
      else if (event.type === "message_delta") {
        count(event.usage);
        if (event.delta.stop_reason === "schema_enforcement_failed")
          throw new WireFault("broken", event.delta.stop_reason);
        reason = event.delta.stop_reason ?? reason;
      }
    },
    stopped: () => reason !== undefined,
    end: () => ({
      stop: STOPS.get(reason) ?? "done",
      calls: calls.map(({ name, input, json }) => ({
        name,
        argumentsText: json || wholeInput(input),
      })),
    }),
  };
}

/** Servers that imitate the protocol sign nothing. */
function signatureFrom(signature: string): ThinkingSignature {
  return signature ? { kind: "anthropic_signature", signature } : { kind: "raw", field: "thinking" };
}

/** Some gateways put the arguments in the block's start, and stream none. */
function wholeInput(input: unknown): string {
  return input && Object.keys(input).length > 0 ? JSON.stringify(input) : "";
}

function usageOf(counts: Counts): Usage {
  const cached = counts.cache_read_input_tokens ?? 0;
  const cacheWrite = counts.cache_creation_input_tokens ?? 0;
  return {
    input: (counts.input_tokens ?? 0) + cached + cacheWrite,
    cached,
    cacheWrite,
    output: counts.output_tokens ?? 0,
    reasoning: counts.output_tokens_details?.thinking_tokens ?? 0,
  };
}
