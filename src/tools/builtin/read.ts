import { createReadStream, existsSync, readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Failure } from "../../common/failure.ts";
import { withLf } from "../../common/line-ends.ts";
import { modelMediaType } from "../../common/media.ts";
import { type PreparedCall, type ToolOutput, textOutput } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { configuredEncoding, encodingOf } from "./encoding.ts";
import { excerpt, type Range } from "./excerpt.ts";
import { rootOf, type Target, targetOf } from "./paths.ts";
import type { SeenFiles } from "./seen-files.ts";
import { throughTempFolder } from "./temp-paths.ts";
import { loadText, notFound, notText, regularFile, WHOLE_FILE_LIMIT_BYTES } from "./text-file.ts";
import { withoutSpan } from "./unread-spans.ts";

/** In base64 this makes the 5 MB that the strictest provider accepts. */
const IMAGE_LIMIT_BYTES = 3_750_000;

export function prepareRead(
  workspace: Workspace,
  seen: SeenFiles,
  input: Range & { path: string },
): PreparedCall {
  const named = targetOf(workspace.roots, throughTempFolder(workspace, input.path));
  const target = screenshotTarget(workspace, named) ?? named;
  return {
    effects: [{ kind: "read", path: target.path }],
    summary: `read_file ${target.shown}`,
    async run({ signal }): Promise<ToolOutput> {
      const size = regularFile(target)?.size;
      if (size !== undefined && size > WHOLE_FILE_LIMIT_BYTES)
        return textOutput((await excerpt(streamText(workspace, target, size, signal), input)).text);

      const bytes = size === undefined ? undefined : readFileSync(target.path);
      const mediaType = bytes && modelMediaType(bytes);
      if (mediaType) return imageOutput(target, mediaType, bytes);
      const file = await loadText(workspace, target, bytes);
      if (file.source.kind === "absent") throw notFound(target);
      const { text, span } = await excerpt(file.text, input);
      const { length } = withLf(file.text);
      const unread = span[1] - span[0] === length ? [] : seen.compare(file.real, file.text).unread;
      seen.record(file.real, file.text, withoutSpan(unread ?? [[0, length]], span));
      const note =
        file.source.kind === "unsaved" ? "\n[This is the editor's text, with unsaved changes.]" : "";
      return textOutput(text + note);
    },
  };
}

/** macOS puts a narrow space before a screenshot's AM or PM, which models retype as a plain one. */
function screenshotTarget({ roots }: Workspace, { path }: Target): Target | undefined {
  const narrow = path.replace(/ (?=[AP]M\.\w+$)/i, "\u202f");
  if (narrow === path || rootOf(roots, path) === undefined) return undefined;
  return !existsSync(path) && existsSync(narrow) ? targetOf(roots, narrow) : undefined;
}

function imageOutput({ shown }: Target, mediaType: string, bytes: Buffer): ToolOutput {
  if (!mediaType.startsWith("image/"))
    throw new Failure(`${shown} is a PDF. Extract its text with a command, or ask the user to attach it.`);
  if (bytes.length > IMAGE_LIMIT_BYTES)
    throw new Failure(
      `${shown} is an image of ${bytes.length} bytes, and the limit is ${IMAGE_LIMIT_BYTES}. Read a smaller copy.`,
    );
  return { content: [{ type: "image", mediaType, base64: bytes.toString("base64") }] };
}

async function* streamText(
  workspace: Workspace,
  target: Target,
  size: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const head = await buffer(createReadStream(target.path, { end: 200_000 }));
  // The sample ends where a UTF-8 character begins, since half of one would not pass for UTF-8.
  const sample = head.subarray(
    0,
    head.findLastIndex((byte) => byte >> 6 !== 0b10),
  );
  const encoding = await encodingOf(sample, await configuredEncoding(workspace, target.path));
  if (!encoding) throw notText(target, size);
  const decoder = (await import("iconv-lite")).getDecoder(encoding.name);
  for await (const chunk of createReadStream(target.path, { highWaterMark: 1 << 20, signal }))
    yield decoder.write(chunk);
  yield decoder.end() ?? "";
}
