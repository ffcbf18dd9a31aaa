import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock, ReadResourceResult } from "@modelcontextprotocol/client";
import type { ResultContent } from "../../common/content.ts";
import { isJsonObject, parseJson } from "../../common/json.ts";
import { modelMediaType } from "../../common/media.ts";
import type { ToolOutput } from "../tool.ts";

export function toolOutput({ content, structuredContent, isError }: CallToolResult): ToolOutput {
  const parts = content.map(blockContent);
  if (structuredContent !== undefined && !isRepeated(structuredContent, content)) {
    parts.push(text(JSON.stringify(structuredContent)));
  }
  return { content: parts.length > 0 ? parts : [text("(no output)")], ...(isError && { isError }) };
}

/** Servers should repeat structured content as text. Some wrap their text in it; some send only a summary. */
function isRepeated(structured: unknown, blocks: readonly ContentBlock[]): boolean {
  const spellings: unknown[] = [blocks];
  for (const block of blocks) if (block.type === "text") spellings.push(block.text, parseJson(block.text));
  const values = isJsonObject(structured) ? Object.values(structured) : [];
  const meanings = values.length === 1 ? [structured, ...values] : [structured];
  return meanings.some((meaning) => spellings.some((spelling) => isDeepStrictEqual(meaning, spelling)));
}

export function blockContent(block: ContentBlock): ResultContent {
  switch (block.type) {
    case "text":
      return text(block.text);
    case "image":
    case "audio":
      return binary(block.data, block.mimeType, block.type);
    case "resource":
      return "text" in block.resource
        ? text(`Resource ${block.resource.uri}:\n${block.resource.text}`)
        : resourceContent(block.resource);
    case "resource_link":
      return text(`Resource ${block.uri} (${[block.name, block.description].filter(Boolean).join(": ")})`);
  }
}

export function resourceContent(resource: ReadResourceResult["contents"][number]): ResultContent {
  if ("text" in resource) return text(resource.text);
  return binary(resource.blob, resource.mimeType ?? "application/octet-stream", `resource ${resource.uri}`);
}

function binary(base64: string, declaredType: string, what: string): ResultContent {
  const bytes = Buffer.from(base64, "base64");
  const mediaType = modelMediaType(bytes);
  if (mediaType?.startsWith("image/")) return { type: "image", mediaType, base64: bytes.toString("base64") };
  if (/^text\/|^application\/json/.test(declaredType)) return text(bytes.toString());
  return text(
    `[Left out: ${what}, ${declaredType}, ${bytes.length} bytes. Models do not accept this format.]`,
  );
}

function text(text: string): ResultContent {
  return { type: "text", text };
}
