import type Anthropic from "@anthropic-ai/sdk";
import type { Content, ResultContent } from "../../common/content.ts";
import type { CallResult, Message, ReplyPart, ThinkingPart } from "../../prompt/request.ts";
import { withoutTrailingThinking } from "../parts.ts";

type Block = Anthropic.ContentBlockParam;

export function anthropicMessages(message: Message): Anthropic.MessageParam[] {
  if (message.role === "user") return [{ role: "user", content: message.parts.map(userBlock) }];
  if (message.role === "assistant") return [{ role: "assistant", content: replyBlocks(message.parts) }];
  return [{ role: "user", content: resultBlocks(message.results) }];
}

export function replyBlocks(parts: readonly ReplyPart[]): Block[] {
  return withoutTrailingThinking(parts).flatMap((part): Block | Block[] => {
    if (part.type === "thinking") return thinkingBlocks(part);
    if (part.type === "text") return plainBlock(part);
    return { type: "tool_use", id: part.id, name: part.name, input: part.arguments };
  });
}

function thinkingBlocks({ text: thinking, signature }: ThinkingPart): Block[] {
  if (signature?.kind === "anthropic_redacted")
    return [{ type: "redacted_thinking", data: String(signature.data) }];
  if (signature?.kind === "anthropic_signature")
    return [{ type: "thinking", thinking, signature: String(signature.signature) }];
  return signature?.field === "thinking" ? [{ type: "thinking", thinking, signature: "" }] : [];
}

/** An error result may hold only text, so its images follow the results. */
function resultBlocks(results: readonly CallResult[]): Block[] {
  const answers = results.map(
    ({ callId, content, isError }): Block => ({
      type: "tool_result",
      tool_use_id: callId,
      content: content.filter((part) => !isError || part.type === "text").map(plainBlock),
      is_error: isError || undefined,
    }),
  );
  const moved = results.flatMap(({ content, isError }) =>
    content.filter((part) => isError && part.type === "image"),
  );
  return [...answers, ...moved.map(plainBlock)];
}

function userBlock(part: Content): Block {
  if (part.type !== "pdf") return plainBlock(part);
  return {
    type: "document",
    title: part.name,
    source: { type: "base64", media_type: "application/pdf", data: part.base64 },
  };
}

function plainBlock(part: ResultContent): Anthropic.TextBlockParam | Anthropic.ImageBlockParam {
  if (part.type === "text") return { type: "text", text: part.text };
  const media_type = part.mediaType as Anthropic.Base64ImageSource["media_type"];
  return { type: "image", source: { type: "base64", media_type, data: part.base64 } };
}
