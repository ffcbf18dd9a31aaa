import type OpenAI from "openai";
import type { ThinkingSignature } from "../../prompt/request.ts";
import type { Emit, Reader, SentRequest } from "../dialect.ts";
import { reportedFault } from "../faults/wire-fault.ts";
import type { ReplyEnd, Usage } from "../reply.ts";

type Event = OpenAI.Responses.ResponseStreamEvent;
type OutputItem = OpenAI.Responses.ResponseOutputItem;
type Call = OpenAI.Responses.ResponseFunctionToolCall;

export function responsesReader(emit: Emit, { profile }: SentRequest): Reader {
  const calls: (Call & { position?: number })[] = [];
  let encrypted = false;
  let rawThinking = false;
  let summaryPart: string | undefined;
  let refused = false;
  let hasText = false;
  const finished: OutputItem[] = [];
  let stop: ReplyEnd["stop"] | undefined;

  /** llama.cpp gives no `output_index`, and some builds no `id`. Some gateways change the id in each event. */
  function findCall(position: number | undefined, id: string | undefined): Call | undefined {
    return calls.findLast((call) =>
      position === undefined
        ? id !== undefined && (call.id === id || call.call_id === id)
        : call.position === position,
    );
  }

  function signRaw(): void {
    if (rawThinking) emit({ type: "signature", signature: { kind: "raw", field: "reasoning_text" } });
    rawThinking = false;
  }

  function signEncrypted(item: OutputItem, extra?: Partial<ThinkingSignature>): void {
    if (item.type !== "reasoning" || !item.encrypted_content) return;
    const signature = {
      kind: "openai_encrypted",
      itemId: item.id,
      encryptedContent: item.encrypted_content,
      ...extra,
    };
    emit({ type: "signature", signature });
    encrypted = true;
    rawThinking = false;
    summaryPart = undefined;
  }

  function addCall(item: Call, position: number | undefined): void {
    signRaw();
    calls.push({ ...item, arguments: item.arguments ?? "", position });
    emit({ type: "callStarted", name: item.name });
  }

  function addText(text: string, isRefusal: boolean): void {
    refused ||= isRefusal;
    hasText ||= Boolean(text);
    signRaw();
    emit({ type: "text", text });
  }

  /** For a gateway that streams no words. */
  function addWholeText(items: readonly OutputItem[]): void {
    if (hasText) return;
    for (const part of items.flatMap((item) => (item.type === "message" && item.content) || []))
      addText(part.type === "refusal" ? part.refusal : part.text, part.type === "refusal");
  }

  function finishItem(item: OutputItem, position: number | undefined): void {
    finished.push(item);
    if (item.type === "reasoning") {
      signEncrypted(item);
      signRaw();
    } else if (item.type === "function_call") {
      const call = findCall(position, item.call_id || item.id);
      if (call) call.arguments = item.arguments || call.arguments;
      else addCall(item, position);
    }
  }

  function finish(
    { output, usage, incomplete_details: cutBy }: OpenAI.Responses.Response,
    whole: boolean,
  ): void {
    signRaw();
    // Azure gives the encrypted reasoning only here, after the text that it came before.
    if (!encrypted) for (const item of output ?? []) signEncrypted(item, { late: true });
    addWholeText(output?.length ? output : finished);
    const listed = (output ?? []).filter((item) => item.type === "function_call");
    if (calls.length === 0) for (const item of listed) addCall(item, undefined);
    for (const call of calls)
      call.arguments ||= listed.find((item) => item.call_id === call.call_id)?.arguments ?? "";
    if (usage) emit({ type: "usage", usage: usageOf(usage) });
    // llama.cpp calls a reply complete even when the cap cut it.
    const atCap = usage?.output_tokens === profile.maxTokens;
    if (refused || cutBy?.reason === "content_filter") stop = "refusal";
    else stop = whole && !atCap ? "done" : "length";
  }

  function read(event: Event): void {
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        addText(event.delta, event.type === "response.refusal.delta");
        break;
      case "response.reasoning_summary_text.delta": {
        const part = `${event.output_index}.${event.summary_index}`;
        const gap = summaryPart === undefined || summaryPart === part ? "" : "\n\n";
        summaryPart = part;
        emit({ type: "thinking", text: gap + event.delta });
        break;
      }
      case "response.reasoning_text.delta":
        rawThinking = true;
        emit({ type: "thinking", text: event.delta });
        break;
      case "response.output_item.added":
        if (event.item.type === "function_call") addCall(event.item, event.output_index);
        break;
      case "response.function_call_arguments.delta": {
        const call = findCall(event.output_index, event.item_id);
        if (call) call.arguments += event.delta;
        break;
      }
      case "response.output_item.done":
        finishItem(event.item, event.output_index);
        break;
      case "response.completed":
      case "response.incomplete":
        finish(event.response, event.type === "response.completed" && event.response.status !== "incomplete");
        break;
      case "response.failed":
        throw reportedFault(event.response);
    }
  }

  return {
    read: (event) => read(event as unknown as Event),
    stopped: () => stop !== undefined,
    end: () => ({
      stop: stop ?? "done",
      calls: calls.map((call) => ({ name: call.name, argumentsText: call.arguments })),
    }),
  };
}

function usageOf(usage: Partial<OpenAI.Responses.ResponseUsage>): Usage {
  return {
    input: usage.input_tokens ?? 0,
    cached: usage.input_tokens_details?.cached_tokens ?? 0,
    cacheWrite: usage.input_tokens_details?.cache_write_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    reasoning: usage.output_tokens_details?.reasoning_tokens ?? 0,
  };
}
