import type { JsonObject } from "./json.ts";

export interface TextContent {
  readonly type: "text";
  readonly text: string;
}

export interface ImageContent {
  readonly type: "image";
  readonly mediaType: string;
  readonly base64: string;
}

export interface PdfContent {
  readonly type: "pdf";
  readonly name: string;
  readonly base64: string;
}

export type Content = TextContent | ImageContent | PdfContent;

export type ResultContent = TextContent | ImageContent;

/** What a model is told about a tool. */
export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonObject;
}

/** Providers refuse a text that is blank. */
export function isNotBlank(part: Content): boolean {
  return part.type !== "text" || part.text.trim() !== "";
}
