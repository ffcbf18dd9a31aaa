import { LiveChat } from "../agent/live-chat.ts";
import type { Edit } from "../chat/edit.ts";
import type { Chat } from "../chat/parse.ts";
import { type QueueChange, queueEdit } from "../chat/queue-edits.ts";
import { relativeLink } from "../common/paths.ts";
import type { ChatFile } from "../storage/chat-file.ts";
import { realPath } from "../storage/real-path.ts";
import { type LockHolders, takeLock } from "./lock-holders.ts";

/** `paused`: no run will take the queue up until one is started. */
export async function changeQueue(
  holders: LockHolders,
  file: ChatFile,
  change: QueueChange,
): Promise<"running" | "paused"> {
  const path = realPath(file.path);
  const links = change.kind === "add" ? change.links?.map((link) => relativeLink(path, link)) : [];
  const plan = (chat: Chat): Edit | undefined =>
    queueEdit(chat, change.kind === "add" ? { ...change, links } : change);
  const run = holders.get(path);
  if (run?.live) {
    await run.live.changeQueue(plan);
    return "running";
  }
  if (run) return run.ended.then(() => changeQueue(holders, file, change));
  const holder = takeLock(holders, path);
  try {
    await new LiveChat(file).changeQueue(plan);
    await file.save();
    return "paused";
  } finally {
    file.close();
    holder.release();
  }
}
