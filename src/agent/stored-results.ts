import type { Result, ResultPiece } from "../chat/results.ts";
import { clip } from "../common/clip.ts";
import type { ResultContent } from "../common/content.ts";
import { codeOf } from "../common/failure.ts";
import { modelMediaType } from "../common/media.ts";
import type { Asset, Assets } from "../storage/assets.ts";
import { RESULT_LIMIT_BYTES, type ToolOutput } from "../tools/tool.ts";

const INLINE_LINES = 30;
const INLINE_CHARACTERS = 3000;

/** Images, and text that would drown the chat, go to the assets folder, if that can be written. */
export function storeOutput(tool: string, output: ToolOutput, assets: Assets | undefined): Result {
  try {
    if (assets) return withAssets(tool, output, assets);
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
  }
  const lost = output.content
    .filter(({ type }) => type === "image")
    .map(() => "[An image could not be stored.]");
  const text = [clip(textOf(output), RESULT_LIMIT_BYTES / 3), ...lost].join("\n");
  return { pieces: [{ type: "text", text }], isError: output.isError === true };
}

function withAssets(tool: string, output: ToolOutput, assets: Assets): Result {
  const text = textOf(output);
  const images = output.content.filter((part) => part.type === "image");
  const isLong = text.length > INLINE_CHARACTERS || text.split("\n", INLINE_LINES + 1).length > INLINE_LINES;
  const pieces: ResultPiece[] = [];
  if (isLong)
    pieces.push({ type: "link", label: "Tool Result", target: assets.add(text, "txt"), image: false });
  else if (text !== "") pieces.push({ type: "text", text });
  for (const [index, { base64, mediaType }] of images.entries()) {
    const target = assets.add(Buffer.from(base64, "base64"), /^image\/(\w+)$/.exec(mediaType)?.[1] ?? "bin");
    pieces.push({ type: "link", label: `${tool} image ${index + 1}`, target, image: true });
  }
  return { pieces, isError: output.isError === true };
}

export function textOf({ content }: ToolOutput): string {
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** What the model gets of a stored result: at most the limit, with the way to the rest. */
export function assetContent({ path, bytes }: Asset): ResultContent | undefined {
  const mediaType = modelMediaType(bytes);
  if (mediaType?.startsWith("image/")) return { type: "image", mediaType, base64: bytes.toString("base64") };
  if (mediaType || /\.(?!txt$|md$)\w+$/.test(path)) return undefined;
  if (bytes.length <= RESULT_LIMIT_BYTES) return { type: "text", text: bytes.toString() };
  const half = (RESULT_LIMIT_BYTES - 1000) / 2;
  const head = bytes.toString("utf8", 0, half).replace(/\ufffd$/, "");
  const tail = bytes.toString("utf8", bytes.length - half).replace(/^\ufffd+/, "");
  const notice = `[${bytes.length - 2 * half} bytes are cut here. Read or search ${path} for all of the result.]`;
  return { type: "text", text: `${head}\n${notice}\n${tail}` };
}
