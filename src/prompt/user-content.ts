import { bodyOf, readPiece } from "../chat/body.ts";
import { fenced } from "../chat/fences.ts";
import { findLinks, type Link } from "../chat/links.ts";
import { unescapeMarkers } from "../chat/markers.ts";
import { type Block, perBlock } from "../chat/parse.ts";
import type { Content } from "../common/content.ts";
import { isNotBlank } from "../common/content.ts";
import type { Attachment, Sources } from "./sources.ts";

export const linksOf = perBlock((block): readonly Link[] => findLinks(unescapeMarkers(bodyOf(block).text)));

/** The user's words, links and all, and then each linked file once. */
export function userContent(block: Block, sources: Sources): Content[] {
  const { text: body, exact } = bodyOf(block);
  const text = unescapeMarkers(body);
  const skill = sources.skill?.(block) ?? "";
  if (skill === "" && linksOf(block).length === 0) {
    const words = { type: "text", text: readPiece(text, exact) } as const;
    return isNotBlank(words) ? [words] : [];
  }
  const files = new Map<string, Content>();
  const parts: Content[] = [];
  let words = "";
  let position = 0;
  /** All below a fence that is never closed lies inside it. */
  let mayCopy = true;
  const endWords = (end?: number): void => {
    parts.push({ type: "text", text: readPiece(words + text.slice(position, end), exact) });
    words = "";
  };
  for (const link of linksOf(block)) {
    const attachment = link.start < position ? undefined : sources.attachment(block, link);
    if (!attachment) continue;
    if (link.kind === "prompt" && attachment.type === "text") {
      endWords(link.start);
      parts.push(attachment);
      position = link.end;
      continue;
    }
    files.set(link.target, fileContent(sources.toolPath?.(link.target) ?? link.target, attachment));
    if (link.kind === "quoted" && attachment.type === "text") {
      words += text.slice(position, link.end);
      const copy: number | "unclosed" = mayCopy ? copyLength(text.slice(link.end)) : 0;
      mayCopy &&= copy !== "unclosed";
      position = link.end + (copy === "unclosed" ? 0 : copy);
    }
  }
  endWords();
  parts.push({ type: "text", text: skill });
  return [...parts, ...files.values()].filter(isNotBlank);
}

function fileContent(target: string, attachment: Attachment): Content {
  if (attachment.type === "absent") return { type: "text", text: `[${attachment.reason}: ${target}]` };
  if (attachment.type !== "text") return attachment;
  return { type: "text", text: `Attached file: ${target}\n${fenced(attachment.text)}` };
}

/** A fence directly below "Attached file at" is an old copy of that file. */
function copyLength(below: string): number | "unclosed" {
  if (!below.startsWith("\n```")) return 0;
  return /^\n(`{3,})(?!`)[^\n]*\n(?:.*?\n)??\1[ \t]*(?=\n|$)/s.exec(below)?.[0].length ?? "unclosed";
}
