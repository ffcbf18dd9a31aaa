import type OpenAI from "openai";
import type { Content } from "../../common/content.ts";
import type { Message, ReplyPart, ThinkingPart } from "../../prompt/request.ts";
import { dataUrl, isAllText, textOf, withoutTrailingThinking } from "../parts.ts";

/** No item has an `id`: an id ties it to neighbours that an edit of the chat may have removed. */
type Item = OpenAI.Responses.ResponseInputItem | Omit<OpenAI.Responses.ResponseReasoningItem, "id">;

export function responsesItems(message: Message, phased: boolean): Item[] {
  if (message.role === "user")
    return [{ type: "message", role: "user", content: message.parts.map(inputPart) }];
  if (message.role === "assistant") return replyItems(message.parts, phased);
  return message.results.map(({ callId, content }) => ({
    type: "function_call_output",
    call_id: callId,
    output: isAllText(content) ? textOf(content) : content.map(inputPart),
  }));
}

function inputPart(part: Content): OpenAI.Responses.ResponseInputContent {
  if (part.type === "text") return { type: "input_text", text: part.text };
  if (part.type === "image") return { type: "input_image", image_url: dataUrl(part), detail: "auto" };
  return { type: "input_file", filename: part.name, file_data: dataUrl(part) };
}

function replyItems(stored: readonly ReplyPart[], phased: boolean): Item[] {
  const isLate = (part: ReplyPart): boolean => part.type === "thinking" && part.signature?.late === true;
  const parts = withoutTrailingThinking([
    ...stored.filter(isLate),
    ...stored.filter((part) => !isLate(part)),
  ]);
  return parts.flatMap((part, index): Item | Item[] => {
    if (part.type === "thinking") return reasoningItems(part);
    if (part.type === "call") {
      const text = JSON.stringify(part.arguments);
      return {
        type: "function_call",
        call_id: part.id,
        name: part.name,
        arguments: text,
        status: "completed",
      };
    }
    // The phase follows from the reply's shape, so it is right for edited and foreign replies too.
    const phase = index === parts.length - 1 ? "final_answer" : "commentary";
    return { type: "message", role: "assistant", content: part.text, phase: phased ? phase : undefined };
  });
}

function reasoningItems({ text, signature }: ThinkingPart): Item[] {
  if (signature?.kind === "openai_encrypted") {
    const summary = text ? [{ type: "summary_text" as const, text }] : [];
    return [{ type: "reasoning", summary, encrypted_content: String(signature.encryptedContent) }];
  }
  if (signature?.field !== "reasoning_text") return [];
  return [{ type: "reasoning", summary: [], content: [{ type: "reasoning_text", text }] }];
}
