import { createWriteStream, existsSync, statSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { bodyOf } from "../../chat/body.ts";
import { openFenceAfter } from "../../chat/fences.ts";
import { type Chat, parseChat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { showBlock } from "../../chat/show.ts";
import { isChatPath } from "../../common/chat-path.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { type Assets, chatAssets } from "../../storage/assets.ts";
import { assetsFolder } from "../../storage/chat-folders.ts";
import { readChatTextOrEmpty } from "../../storage/disk-file.ts";
import { strings as storageStrings } from "../../storage/strings.ts";
import { readChat } from "../chat-settings.ts";
import { imageAddress, outputOf } from "../transcript/steps.ts";
import { shownTurns, turnView } from "../transcript/turn-view.ts";
import type { Part } from "../transcript/view.ts";
import { titleOf, usageOf } from "./facts.ts";
import { strings } from "./strings.ts";

export const EXPORT_FORMATS = ["md", "html", "json"] as const;
type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface Exported {
  readonly title: string;
  readonly chat: Chat;
  readonly assets: Assets;
}

/** A turn at a time, so that no more than one turn's assets are in memory. */
export async function exportChat(
  source: { readonly path: string; readonly text: string; readonly assetsPath: string },
  format: ExportFormat,
): Promise<Iterable<string>> {
  const { path, text, assetsPath } = source;
  const chat = splitQueue(readChat(text)).active;
  const assets = chatAssets(dirname(path), assetsFolder(path, assetsPath));
  const exported = { title: titleOf(chat) || basename(path), chat, assets };
  if (format === "html") return (await import("./export-html.ts")).asHtml(exported);
  return format === "md" ? asMarkdown(exported) : asJson(exported);
}

export function formatOf(file: string): ExportFormat | undefined {
  return EXPORT_FORMATS.find((format) => extname(file).toLowerCase() === `.${format}`);
}

export async function saveExport(pieces: Iterable<string>, file: string): Promise<void> {
  // A chat may have any name. A pipe or a device is not read.
  const holdsChat =
    existsSync(file) && statSync(file).isFile() && parseChat(readChatTextOrEmpty(file)).blocks.length > 0;
  if (isChatPath(file) || holdsChat) throw new Failure(strings.exportOverChat(file));
  try {
    await pipeline(pieces, createWriteStream(file));
  } catch (error) {
    throw new Failure(storageStrings.cannotUse(file, messageOf(error)));
  }
}

/** What was said, and each step in a line. */
function* asMarkdown({ title, chat, assets }: Exported): Generator<string> {
  yield `# ${title.replace(/[\\`*_[\]<&]/g, "\\$&")}\n`;
  let speaker: string | undefined;
  for (const turn of shownTurns(chat)) {
    const view = turnView(0, turn, assets);
    if (view.role !== speaker || view.role === "user") yield `\n## ${strings[view.role]}\n`;
    speaker = view.role;
    const paragraphs =
      view.role === "assistant"
        ? view.parts.map(paragraphOf)
        : [closed(view.text), ...view.attachments.map(({ name }) => `> ${strings.attached} ${code(name)}`)];
    for (const paragraph of paragraphs) if (paragraph.trim()) yield `\n${paragraph.trimEnd()}\n`;
  }
}

function paragraphOf(part: Part): string {
  if (part.type !== "step") return part.type === "text" ? closed(part.text) : "";
  const mark = { failed: strings.failed, denied: strings.denied }[part.outcome.kind as string];
  return `> ${code(`${part.name} ${part.subject}`.trim())}${mark ? ` ${mark}` : ""}`;
}

/** A fence that a turn leaves open would swallow those after it. */
function closed(text: string): string {
  const fence = openFenceAfter(text);
  return fence ? `${text}\n${fence}` : text;
}

function code(text: string): string {
  const ticks = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : ticks + text + ticks;
}

/** Every block that a model could see, with its note, and with long results and images in place. */
function* asJson({ title, chat, assets }: Exported): Generator<string> {
  yield `{"title":${JSON.stringify(title)},"usage":${JSON.stringify(usageOf(chat))},"blocks":[`;
  for (const [index, block] of chat.blocks.filter(({ role }) => role !== "settings").entries()) {
    const output = block.role === "tool_execute" ? outputOf(block, assets) : undefined;
    const whole = output && {
      text: output.text,
      images: output.images.flatMap((it) => imageAddress(it) ?? []),
    };
    yield `${index > 0 ? "," : ""}\n${JSON.stringify({ ...showBlock(block), ...whole, note: bodyOf(block).note })}`;
  }
  yield "\n]}\n";
}
