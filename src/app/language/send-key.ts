import { applyEdit, type Edit, editBetween } from "../../chat/edit.ts";
import { nextBlock } from "../../chat/next-block.ts";
import { parseChat } from "../../chat/parse.ts";
import { splitQueue } from "../../chat/queue.ts";
import { admitEdit } from "../../chat/queue-edits.ts";

/**
 * The edit of Shift+Enter while no run goes. A draft with nothing else waiting is an ordinary message: in the
 * queue, it would set the stopped task going again.
 */
export function sendKeyEdit(text: string): Edit {
  const chat = parseChat(text);
  const { queue } = splitQueue(chat);
  const isLoneDraft = queue.every((entry) => entry.lane === "draft" && entry.text !== "");
  const admission = isLoneDraft && admitEdit(chat, () => true);
  if (!admission) return nextBlock(text).edit;
  const admitted = applyEdit(text, admission);
  return editBetween(text, applyEdit(admitted, nextBlock(admitted).edit));
}
