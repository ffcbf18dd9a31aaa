import { userBlock, withLineEnds } from "../../chat/blocks.ts";
import { bodyOf, isBlank, readProse } from "../../chat/body.ts";
import type { Edit } from "../../chat/edit.ts";
import { blockMarker } from "../../chat/markers.ts";
import { blockStart, type Chat, sliceChat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { type Change, isFileChange } from "../../storage/checkpoints/versions.ts";

const LEAD = "I undid these changes of yours. Read a file again before you rely on it:";
const MOST_LISTED = 30;

/**
 * Tells the model what was undone, in a message above whatever the person is typing. It names places and
 * never quotes a file, so nothing sensitive can reach the model this way.
 */
export function noticeEdit(
  whole: Chat,
  made: readonly Change[],
  displayPath: (path: string) => string,
): Edit | undefined {
  const undone = made.filter(isFileChange).map(({ path }) => displayPath(path));
  if (undone.length === 0) return undefined;
  const chat = splitQueue(whole).active;
  const lastOutput = chat.blocks.findLastIndex((block) => block.role !== "user" && !isBlank(block));
  const index = chat.blocks.findIndex((block, at) => at > lastOutput && block.role === "user");
  const next = chat.blocks[index];
  const earlier = next && bodyOf(next).note.undone ? next : undefined;
  const more = undone.length - MOST_LISTED;
  const items = [...undone.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${more} more files`] : [])];
  const text = [earlier ? readProse(earlier) : LEAD, ...items.map((item) => `- ${item}`)].join("\n");

  const from = next ? blockStart(chat, index) : chat.length;
  const to = from + (earlier?.raw.length ?? 0);
  const gap = next || /[\r\n]$/.test(sliceChat(chat, from - 1, from)) ? "" : "\n";
  const invitation = to === chat.length ? blockMarker("user") : "";
  return {
    from,
    to,
    insert: withLineEnds(chat, `${gap}${userBlock(text, { undone: true })}\n${invitation}`),
  };
}
