import { readFileSync, statSync } from "node:fs";
import { dirname, extname } from "node:path";
import { pathToFileURL } from "node:url";
import { linkedPath } from "../../agent/attachments.ts";
import { fenced } from "../../chat/fences.ts";
import { findLinks } from "../../chat/links.ts";
import type { Chat } from "../../chat/parse.ts";
import { hasImageName, modelMediaType } from "../../common/media.ts";
import { visible } from "../../common/visible.ts";
import { isSensitive } from "../../policy/sensitive.ts";
import { type Asset, chatAssets } from "../../storage/assets.ts";
import { assetsFolder } from "../../storage/chat-folders.ts";
import { realPath } from "../../storage/real-path.ts";
import { decodeText } from "../../tools/builtin/encoding.ts";
import type { Host } from "../host.ts";
import { policyFor } from "../permissions.ts";
import { peekSettings } from "../settings/load.ts";
import { blockAt, layoutOf } from "./layout.ts";
import { strings } from "./strings.ts";
import { formatCount } from "./usage.ts";

const SHOWN = { lines: 20, columns: 160 };
const LARGEST_FILE_BYTES = 20 * 2 ** 20;

export interface Position {
  readonly line: number;
  readonly character: number;
}

/** Previews the attachment or stored result whose link lies between the columns `start` and `end`. */
export async function hoverAt(
  host: Host,
  realChatPath: string,
  chat: Chat,
  { line, character }: Position,
): Promise<{ start: number; end: number; markdown: string } | undefined> {
  const { block, first = 0 } = blockAt(chat, line) ?? {};
  if (block?.role !== "user" && block?.role !== "tool_execute") return undefined;
  const links = findLinks(layoutOf(block).lines[line - first] ?? "");
  const link = links.find(({ start, end }) => start <= character && character <= end);
  if (!link) return undefined;
  const settings = peekSettings(host);
  const folder = dirname(realChatPath);
  const assets = assetsFolder(realChatPath, settings.assetsPath);
  const file =
    block.role === "user"
      ? fileAt(linkedPath(link.target, folder))
      : chatAssets(folder, assets).read(link.target);
  if (!file) return undefined;
  // Over a link's path, Markdown shows the image itself.
  if (link.kind === "file" && character > link.pivot && hasImageName(link.target)) return undefined;
  const isSecret = isSensitive(file.path, { ...policyFor(host, settings), readableFolders: [assets] });
  return {
    start: link.start,
    end: link.end,
    markdown: isSecret ? strings.notPreviewed : await previewOf(host, file),
  };
}

function fileAt(named: string): Asset | undefined {
  try {
    const path = realPath(named);
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_FILE_BYTES
      ? { path, bytes: readFileSync(path) }
      : undefined;
  } catch {
    // The lint tells of an attachment that is missing.
    return undefined;
  }
}

async function previewOf(host: Host, { path, bytes }: Asset): Promise<string> {
  const mediaType = modelMediaType(bytes);
  if (mediaType?.startsWith("image/")) return `![](<${pathToFileURL(path)}|height=240>)`;
  const text = mediaType
    ? undefined
    : await decodeText({ roots: host.roots(), editor: host.editor }, path, bytes);
  if (text === undefined) return strings.bytes(formatCount(bytes.length));
  const lines = text.trimEnd().split(/\r?\n/);
  const shown = lines.slice(0, SHOWN.lines).map((line) => visible(line.slice(0, SHOWN.columns)));
  const more = lines.length > SHOWN.lines ? `\n\n${strings.moreLines(lines.length - SHOWN.lines)}` : "";
  return fenced(shown.join("\n"), /^\.(\w+)$/.exec(extname(path))?.[1]) + more;
}
