import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";

export interface Rules {
  /** Adds the demands of one service that speaks Chat Completions. */
  plays?: "deepseek" | "gemini" | "groq";
  refusesTools?: boolean;
  /** A thinking signature also covers the system prompt, the tools and all earlier messages. */
  bindsSignatures?: boolean;
}

/** Becomes an HTTP 400. */
export class Refusal extends Error {}

function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Refusal(message);
}

const digest = (...values: unknown[]) =>
  createHash("sha256")
    .update(JSON.stringify(values, (key, value) => (key === "cache_control" ? undefined : value)))
    .digest("base64");

// Signatures are computed, not stored, so that a chat can go on against a fresh server.
export function anthropicSignature(
  text: string,
  body: Anthropic.MessageCreateParams,
  turn: number,
  rules: Rules,
) {
  const signature = digest(body.model, text);
  if (!rules.bindsSignatures) return signature;
  return `${signature}.${digest(body.system, body.tools, body.messages.slice(0, turn))}`;
}

export const encryptedReasoning = (model: unknown) => digest("reasoning", model);

export const GEMINI_SIGNATURE = "Z2VtaW5p";

function checkTools(names: string[], model: unknown, rules: Rules) {
  demand(names.length === 0 || !rules.refusesTools, `${model} does not support tools`);
  demand(new Set(names).size === names.length, "tools: Tool names must be unique.");
  names.forEach(checkName);
}

function checkName(name: string) {
  demand(/^[A-Za-z][A-Za-z0-9_-]{0,63}$/.test(name), `Invalid tool name '${name}'.`);
}

function checkArguments(text: string) {
  try {
    JSON.parse(text);
  } catch {
    throw new Refusal("Invalid JSON in the arguments of a tool call.");
  }
}

/** Demands that each call has an id of its own and is answered once, before anything else is said. */
function callLedger(legalId: RegExp) {
  const seen = new Set<string>();
  const open = new Set<string>();
  return {
    call(id: string, name: string) {
      demand(legalId.test(id ?? ""), `Invalid tool call id '${id}'.`);
      demand(!seen.has(id), "Tool call ids must be unique.");
      checkName(name);
      seen.add(id);
      open.add(id);
    },
    result: (id: string) => demand(open.delete(id), `No tool call found for the result '${id}'.`),
    settled: () => demand(open.size === 0, `No tool result directly after the call '${[...open][0]}'.`),
  };
}

export function checkAnthropic(
  body: Anthropic.MessageCreateParams,
  headers: IncomingHttpHeaders,
  rules: Rules,
) {
  demand(headers["anthropic-version"], "anthropic-version: header is required");
  demand(body.max_tokens >= 1, "max_tokens: Field required");
  const tools = (body.tools ?? []) as Anthropic.Tool[];
  checkTools(
    tools.map((tool) => tool.name),
    body.model,
    rules,
  );
  for (const { input_schema: schema } of tools) {
    demand(schema?.type === "object", "tools.0.custom.input_schema.type: Field required");
    demand(
      !(schema.anyOf || schema.oneOf || schema.allOf),
      "input_schema does not support oneOf, allOf, or anyOf at the top level",
    );
  }
  checkThinking(body);
  demand(body.messages[0]?.role === "user", 'messages: first message must use the "user" role');
  demand(body.messages.at(-1)?.role === "user", "This model does not support assistant message prefill.");
  const marked: object[] = [body, ...tools];
  const ledger = callLedger(/^[a-zA-Z0-9_-]+$/);
  for (const block of blocksOf(body.system ?? [])) {
    checkText(block);
    marked.push(block);
  }
  body.messages.forEach((message, turn) => {
    const blocks = blocksOf(message.content);
    demand(blocks.length > 0, `messages.${turn}: all messages must have non-empty content`);
    if (message.role === "assistant") ledger.settled();
    for (const block of blocks) {
      marked.push(block);
      checkText(block);
      if (block.type === "tool_use") {
        demand(block.input?.constructor === Object, "tool_use.input: Input should be a valid dictionary");
        ledger.call(block.id, block.name);
      } else if (block.type === "tool_result") {
        ledger.result(block.tool_use_id);
        const content = blocksOf((block.content ?? []) as Anthropic.ContentBlockParam[]);
        content.forEach(checkText);
        demand(
          !block.is_error || content.every(({ type }) => type === "text"),
          "all content must be type `text` if `is_error` is true",
        );
      } else if (block.type === "thinking") {
        const [own, binding] = anthropicSignature(block.thinking, body, turn, rules).split(".");
        const [givenOwn, givenBinding] = String(block.signature).split(".");
        demand(givenOwn === own, `messages.${turn}.content.0: Invalid \`signature\` in \`thinking\` block`);
        demand(
          givenBinding === binding || dropsUnboundThinking(body, headers),
          `messages.${turn}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
        );
      } else if (message.role === "user") ledger.settled();
    }
    if (message.role === "user") ledger.settled();
  });
  const marks = marked.filter((holder) => "cache_control" in holder);
  demand(marks.length <= 4, "A maximum of 4 blocks with cache_control may be provided.");
}

const blocksOf = (content: string | Anthropic.ContentBlockParam[]): Anthropic.ContentBlockParam[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

function checkText(block: Anthropic.ContentBlockParam) {
  demand(
    block.type !== "text" || /\S/.test(block.text),
    "text content blocks must contain non-whitespace text",
  );
}

function checkThinking({ thinking, model, max_tokens }: Anthropic.MessageCreateParams) {
  const budgetOnly = /^claude-(3|\w+-4(-[015])?(-\d{8})?$)/.test(model);
  const adaptiveOnly = /^claude-\w+-(4-[78]|5)\b/.test(model);
  const alwaysThinks = /^claude-(fable|(opus|sonnet)-5-[56])/.test(model);
  demand(thinking?.type !== "adaptive" || !budgetOnly, "adaptive thinking is not supported on this model");
  demand(
    thinking?.type !== "disabled" || !alwaysThinks,
    '"thinking.type.disabled" is not supported for this model.',
  );
  if (thinking?.type !== "enabled") return;
  demand(
    !adaptiveOnly,
    '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.',
  );
  demand(
    thinking.budget_tokens >= 1024,
    "thinking.enabled.budget_tokens: Input should be greater than or equal to 1024",
  );
  demand(thinking.budget_tokens < max_tokens, "`max_tokens` must be greater than `thinking.budget_tokens`.");
}

function dropsUnboundThinking(body: Anthropic.MessageCreateParams, headers: IncomingHttpHeaders) {
  const thinking = body.thinking as Anthropic.Beta.BetaThinkingConfigAdaptive | undefined;
  return (
    headers["anthropic-beta"]?.includes("thinking-binding-controls-2026-08-01") &&
    thinking?.block_binding?.prefix_mismatch_behavior === "drop_block"
  );
}

export function checkChat(body: OpenAI.ChatCompletionCreateParams, _: IncomingHttpHeaders, rules: Rules) {
  const tools = body.tools as OpenAI.ChatCompletionFunctionTool[] | undefined;
  demand(tools?.length !== 0, "Invalid 'tools': empty array.");
  checkTools(tools?.map((tool) => tool.function.name) ?? [], body.model, rules);
  demand(rules.plays !== "gemini" || !("store" in body), 'Unknown name "store": Cannot find field.');
  demand(body.messages.at(-1)?.role !== "assistant", "The last message must be from the user or a tool.");
  const ledger = callLedger(/^.{1,40}$/);
  for (const message of body.messages) {
    demand(message.role !== "developer", "Unexpected message role.");
    if (message.role === "tool") {
      ledger.result(message.tool_call_id);
      const textOnly =
        typeof message.content === "string" || message.content.every(({ type }) => type === "text");
      demand(textOnly, "Image URLs are only allowed for messages with role 'user'.");
      continue;
    }
    ledger.settled();
    if (message.role !== "assistant") continue;
    const made = (message.tool_calls ?? []) as OpenAI.ChatCompletionMessageFunctionToolCall[];
    demand(message.tool_calls?.length !== 0, "Invalid 'tool_calls': empty array.");
    demand(
      message.content?.length || made.length,
      "Invalid assistant message: content or tool_calls must be set",
    );
    for (const call of made) {
      ledger.call(call.id, call.function.name);
      checkArguments(call.function.arguments);
    }
    const reasons = "reasoning_content" in message;
    demand(
      rules.plays !== "deepseek" || reasons,
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
    );
    demand(
      rules.plays !== "groq" || !reasons,
      "for 'role:assistant' the following must be satisfied[property 'reasoning_content' is unsupported]",
    );
    if (rules.plays === "gemini" && made[0]) {
      const signed = made[0] as { extra_content?: { google?: { thought_signature?: string } } };
      const signature = signed.extra_content?.google?.thought_signature ?? "";
      demand(
        [GEMINI_SIGNATURE, "skip_thought_signature_validator"].includes(signature),
        "Function call is missing a thought_signature in functionCall parts.",
      );
    }
  }
  ledger.settled();
}

export function checkResponses(
  body: OpenAI.Responses.ResponseCreateParams,
  _: IncomingHttpHeaders,
  rules: Rules,
) {
  checkTools(
    ((body.tools ?? []) as OpenAI.Responses.FunctionTool[]).map((tool) => tool.name),
    body.model,
    rules,
  );
  const items = Array.isArray(body.input) ? body.input : [];
  const isReply = (item?: OpenAI.Responses.ResponseInputItem) =>
    item !== undefined && (item.type === "function_call" || ("role" in item && item.role === "assistant"));
  demand(!isReply(items.at(-1)), "The last item must be from the user or a tool.");
  const ledger = callLedger(/^.{1,64}$/);
  let reasoned = false;
  items.forEach((item, index) => {
    const id = ("id" in item && item.id) || "";
    demand(id.length <= 64, `Invalid 'input[${index}].id': string too long.`);
    demand(
      reasoned || !/^(fc|msg)_/.test(id),
      `Item '${id}' was provided without its required 'reasoning' item.`,
    );
    if (item.type === "function_call") {
      demand(
        !id || id.startsWith("fc"),
        `Invalid 'input[${index}].id': '${id}'. Expected an ID that begins with 'fc'.`,
      );
      ledger.call(item.call_id, item.name);
      checkArguments(item.arguments);
    } else if (item.type === "function_call_output") ledger.result(item.call_id);
    else ledger.settled();
    if (item.type === "reasoning") {
      const next = items[index + 1];
      demand(
        isReply(next) || next?.type === "reasoning",
        "Item of type 'reasoning' was provided without its required following item.",
      );
      demand(Array.isArray(item.summary), `Missing required parameter: 'input[${index}].summary'.`);
      demand(
        item.encrypted_content === encryptedReasoning(body.model),
        "The encrypted content could not be verified.",
      );
    }
    reasoned = item.type === "reasoning" || (reasoned && isReply(item));
  });
  ledger.settled();
}
