import type OpenAI from "openai";
import type { Content } from "../../common/content.ts";
import { isJsonObject, type JsonObject } from "../../common/json.ts";
import type { CallResult, Message, ReplyPart, ThinkingPart } from "../../prompt/request.ts";
import { dataUrl, isAllText, textOf } from "../parts.ts";
import { addDetail, REASONING_FIELDS } from "./reasoning.ts";

export interface ReplayStyle {
  readonly reasoning: "as received" | "always" | "never";
  readonly signsCalls: boolean;
}

type ChatMessage = OpenAI.ChatCompletionMessageParam;

/** What Gemini takes in place of a signature, for a call that it did not make. */
const UNSIGNED = "skip_thought_signature_validator";

export function chatMessages(message: Message, style: ReplayStyle): ChatMessage[] {
  if (message.role === "user") return [userMessage(message.parts)];
  return message.role === "assistant"
    ? [replyMessage(message.parts, style)]
    : resultMessages(message.results);
}

/** Plain text goes as a string, which is all that some servers take. */
function userMessage(parts: readonly Content[]): ChatMessage {
  return { role: "user", content: isAllText(parts) ? textOf(parts) : parts.map(userPart) };
}

function userPart(part: Content): OpenAI.ChatCompletionContentPart {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "image") return { type: "image_url", image_url: { url: dataUrl(part) } };
  return { type: "file", file: { filename: part.name, file_data: dataUrl(part) } };
}

/** A tool message may hold only text, so images follow in a user message. */
function resultMessages(results: readonly CallResult[]): ChatMessage[] {
  const answers = results.map(
    ({ callId, content }): ChatMessage => ({
      role: "tool",
      tool_call_id: callId,
      content: textOf(content) || "The result is an image, which follows.",
    }),
  );
  const images = results.flatMap(({ callId, content }): Content[] =>
    isAllText(content)
      ? []
      : [
          { type: "text", text: `From the result of ${callId}:` },
          ...content.filter((part) => part.type === "image"),
        ],
  );
  return images.length > 0 ? [...answers, userMessage(images)] : answers;
}

function replyMessage(parts: readonly ReplyPart[], style: ReplayStyle): ChatMessage {
  const thoughts = parts.filter((part) => part.type === "thinking");
  const signatures = thoughts.find(({ signature }) => signature?.kind === "gemini_signatures")?.signature
    ?.signatures;
  const calls = parts
    .filter((part) => part.type === "call")
    .map((call, index) => {
      const placeholder = style.signsCalls && index === 0 ? UNSIGNED : undefined;
      const signature = (Array.isArray(signatures) && signatures[index]) || placeholder;
      return {
        id: call.id,
        type: "function" as const,
        function: { name: call.name, arguments: JSON.stringify(call.arguments) },
        extra_content: signature && { google: { thought_signature: signature } },
      };
    });
  return {
    role: "assistant",
    content: textOf(parts) || null,
    ...reasoningOf(thoughts, style.reasoning),
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

function reasoningOf(thoughts: readonly ThinkingPart[], style: ReplayStyle["reasoning"]): JsonObject {
  const joined = (some: readonly ThinkingPart[]): string => some.map(({ text }) => text).join("");
  if (style === "never") return {};
  if (style === "always") return { reasoning_content: joined(thoughts) };
  if (thoughts.length === 0) return {};
  const details: JsonObject[] = [];
  for (const detail of thoughts.flatMap(({ signature }) => signature?.reasoningDetails)) {
    if (isJsonObject(detail)) addDetail(details, detail);
  }
  if (details.length > 0) return { reasoning_details: details };
  return Object.fromEntries(
    REASONING_FIELDS.map((field) => [
      field,
      joined(thoughts.filter(({ signature }) => signature?.field === field)) || undefined,
    ]),
  );
}
