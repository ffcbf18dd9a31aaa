import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import {
  anthropicSignature,
  encryptedReasoning,
  GEMINI_SIGNATURE,
  type Rules,
} from "./model-server-rules.ts";
import { type Beat, type Break, frame, type Step } from "./model-server-script.ts";

type Stream = Generator<string | Break>;
type Block = { type: "thinking" | "text"; beats: Beat[] } | Extract<Beat, { type: "call" }> | Break;

/** Gathers each run of deltas, with the breaks that fall inside it. */
function blocksOf(step: Step): Block[] {
  const blocks: Block[] = [];
  for (const beat of step) {
    const last = blocks.at(-1);
    const breaks = beat.type === "pause" || beat.type === "cut";
    if (last && "beats" in last && (breaks || beat.type === last.type)) last.beats.push(beat);
    else if ("delta" in beat) blocks.push({ type: beat.type, beats: [beat] });
    else if (breaks || beat.type === "call") blocks.push(beat);
  }
  return blocks;
}

function* deltas(beats: Beat[], encode: (delta: string) => string): Stream {
  for (const beat of beats) yield "delta" in beat ? encode(beat.delta) : (beat as Break);
}

const textOf = (beats: Beat[]) => beats.map((beat) => ("delta" in beat ? beat.delta : "")).join("");

function halves(text: string) {
  const middle = text.length >> 1;
  return [text.slice(0, middle), text.slice(middle)];
}

function finishOf(step: Step) {
  const finish = step.find((beat) => beat.type === "finish")?.finish;
  return finish ?? (step.some((beat) => beat.type === "call") ? "calls" : "done");
}

function usageOf(step: Step) {
  const usage = step.find((beat) => beat.type === "usage")?.usage;
  return { input: 10, output: 5, cached: 0, cacheWrite: 0, reasoning: 0, ...usage };
}

const ANTHROPIC_STOPS = {
  done: "end_turn",
  calls: "tool_use",
  length: "max_tokens",
  refusal: "refusal",
  pause: "pause_turn",
} as const;

export function* anthropicStream(step: Step, body: Anthropic.MessageCreateParams, rules: Rules): Stream {
  const send = (event: Anthropic.RawMessageStreamEvent) => frame(event);
  const { input, output, cached, cacheWrite, reasoning } = usageOf(step);
  const usage = {
    input_tokens: input - cached - cacheWrite,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: cacheWrite,
    output_tokens: 1,
  };
  const message = { id: "msg_1", type: "message", role: "assistant", model: body.model, content: [], usage };
  yield send({ type: "message_start", message: message as unknown as Anthropic.Message });
  yield frame({ type: "ping" });
  for (const [index, block] of blocksOf(step).entries()) {
    const start = (content_block: Anthropic.ContentBlock) =>
      send({ type: "content_block_start", index, content_block });
    const add = (delta: Anthropic.RawContentBlockDelta) =>
      send({ type: "content_block_delta", index, delta });
    if (block.type === "pause" || block.type === "cut") {
      yield block;
      continue;
    }
    if (block.type === "call") {
      const caller = { type: "direct" } as const;
      yield start({ type: "tool_use", id: `toolu_${index}`, name: block.name, input: {}, caller });
      for (const partial_json of halves(block.argumentsText))
        yield add({ type: "input_json_delta", partial_json });
    } else if (block.type === "text") {
      yield start({ type: "text", text: "", citations: null });
      yield* deltas(block.beats, (text) => add({ type: "text_delta", text }));
    } else {
      yield start({ type: "thinking", thinking: "", signature: "" });
      yield* deltas(block.beats, (thinking) => add({ type: "thinking_delta", thinking }));
      const signature = anthropicSignature(textOf(block.beats), body, body.messages.length, rules);
      yield add({ type: "signature_delta", signature });
    }
    yield send({ type: "content_block_stop", index });
  }
  const stop_reason = ANTHROPIC_STOPS[finishOf(step)];
  yield send({
    type: "message_delta",
    delta: { stop_reason, stop_sequence: null, stop_details: null, container: null },
    usage: {
      output_tokens: output,
      output_tokens_details: { thinking_tokens: reasoning },
      input_tokens: null,
      cache_read_input_tokens: null,
      cache_creation_input_tokens: null,
      server_tool_use: null,
    },
  });
  yield send({ type: "message_stop" });
}

const CHAT_STOPS = {
  done: "stop",
  calls: "tool_calls",
  length: "length",
  refusal: "content_filter",
  pause: "stop",
} as const;

export function* chatStream(step: Step, body: OpenAI.ChatCompletionCreateParams, rules: Rules): Stream {
  type Choice = OpenAI.ChatCompletionChunk.Choice;
  const send = (rest: Pick<OpenAI.ChatCompletionChunk, "choices" | "usage">) =>
    frame({ id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: body.model, ...rest });
  const add = (
    delta: Choice["delta"] & { reasoning_content?: string },
    finish_reason: Choice["finish_reason"] = null,
  ) => send({ choices: [{ index: 0, delta, finish_reason }] });
  const gemini = rules.plays === "gemini";
  yield add({ role: "assistant", content: "" });
  let index = 0;
  for (const block of blocksOf(step)) {
    if (block.type === "pause" || block.type === "cut") yield block;
    else if (block.type === "call") {
      const signed = gemini &&
        index === 0 && { extra_content: { google: { thought_signature: GEMINI_SIGNATURE } } };
      const call = { index, id: `call_wire${index}`, type: "function", ...signed } as const;
      yield add({ tool_calls: [{ ...call, function: { name: block.name, arguments: "" } }] });
      for (const half of halves(block.argumentsText))
        yield add({ tool_calls: [{ index, function: { arguments: half } }] });
      index++;
    } else if (block.type === "text") yield* deltas(block.beats, (content) => add({ content }));
    else yield* deltas(block.beats, (reasoning_content) => add({ reasoning_content }));
  }
  const finish = finishOf(step);
  yield add({}, gemini && finish === "calls" ? "stop" : CHAT_STOPS[finish]);
  if (body.stream_options?.include_usage) {
    const { input, output, cached, cacheWrite, reasoning } = usageOf(step);
    yield send({
      choices: [],
      usage: {
        prompt_tokens: input,
        completion_tokens: output,
        total_tokens: input + output,
        prompt_tokens_details: { cached_tokens: cached, cache_write_tokens: cacheWrite },
        completion_tokens_details: { reasoning_tokens: reasoning },
      },
    });
  }
  yield frame("[DONE]");
}

type Unnumbered<Event> = Event extends unknown ? Omit<Event, "sequence_number"> : never;

export function* responsesStream(step: Step, body: OpenAI.Responses.ResponseCreateParams): Stream {
  let sequence_number = 0;
  const send = (event: Unnumbered<OpenAI.Responses.ResponseStreamEvent>) =>
    frame({ ...event, sequence_number: sequence_number++ });
  const output: OpenAI.Responses.ResponseOutputItem[] = [];
  const response = (rest: Partial<OpenAI.Responses.Response>) =>
    ({ id: "resp_1", object: "response", model: body.model, output, ...rest }) as OpenAI.Responses.Response;
  const finish = finishOf(step);
  yield send({ type: "response.created", response: response({ status: "in_progress" }) });
  for (const block of blocksOf(step)) {
    if (block.type === "pause" || block.type === "cut") {
      yield block;
      continue;
    }
    const output_index = output.length;
    const id = `${{ call: "fc", text: "msg", thinking: "rs" }[block.type]}_${output_index}`;
    const at = { output_index, item_id: id };
    const added = (item: OpenAI.Responses.ResponseOutputItem) =>
      send({ type: "response.output_item.added", output_index, item });
    if (block.type === "call") {
      const item = {
        type: "function_call",
        id,
        call_id: `call_wire${output_index}`,
        name: block.name,
      } as const;
      yield added({ ...item, arguments: "", status: "in_progress" });
      for (const delta of halves(block.argumentsText))
        yield send({ type: "response.function_call_arguments.delta", ...at, delta });
      output.push({ ...item, arguments: block.argumentsText, status: "completed" });
    } else if (block.type === "text") {
      const phase = finish === "calls" ? "commentary" : "final_answer";
      const item = { type: "message", id, role: "assistant", phase } as const;
      yield added({ ...item, content: [], status: "in_progress" });
      yield* deltas(block.beats, (delta) =>
        send({ type: "response.output_text.delta", ...at, content_index: 0, delta, logprobs: [] }),
      );
      const text = textOf(block.beats);
      output.push({
        ...item,
        content: [{ type: "output_text", text, annotations: [] }],
        status: "completed",
      });
    } else {
      yield added({ type: "reasoning", id, summary: [], encrypted_content: "unfinished" });
      yield* deltas(block.beats, (delta) =>
        send({ type: "response.reasoning_summary_text.delta", ...at, summary_index: 0, delta }),
      );
      const summary = [{ type: "summary_text" as const, text: textOf(block.beats) }];
      output.push({ type: "reasoning", id, summary, encrypted_content: encryptedReasoning(body.model) });
    }
    yield send({ type: "response.output_item.done", output_index, item: output[output_index] });
  }
  const counts = usageOf(step);
  const usage = {
    input_tokens: counts.input,
    output_tokens: counts.output,
    total_tokens: counts.input + counts.output,
    input_tokens_details: { cached_tokens: counts.cached, cache_write_tokens: counts.cacheWrite },
    output_tokens_details: { reasoning_tokens: counts.reasoning },
  };
  if (finish === "length" || finish === "refusal") {
    const reason = finish === "length" ? "max_output_tokens" : "content_filter";
    const incomplete = response({ status: "incomplete", incomplete_details: { reason }, usage });
    yield send({ type: "response.incomplete", response: incomplete });
  } else yield send({ type: "response.completed", response: response({ status: "completed", usage }) });
}
