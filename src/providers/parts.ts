import type { Content, ImageContent, PdfContent } from "../common/content.ts";
import type { ReplyPart } from "../prompt/request.ts";

export function dataUrl(content: ImageContent | PdfContent): string {
  return `data:${content.type === "pdf" ? "application/pdf" : content.mediaType};base64,${content.base64}`;
}

export function textOf(parts: readonly (Content | ReplyPart)[]): string {
  return parts
    .filter((part) => part.type === "text")
    .map(({ text }) => text)
    .join("\n\n");
}

export function isAllText(parts: readonly Content[]): boolean {
  return parts.every((part) => part.type === "text");
}

/** Services refuse reasoning that leads to no text or call. */
export function withoutTrailingThinking(parts: readonly ReplyPart[]): readonly ReplyPart[] {
  return parts.slice(0, parts.findLastIndex((part) => part.type !== "thinking") + 1);
}
