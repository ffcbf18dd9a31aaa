import { LiveChat } from "../agent/live-chat.ts";
import type { Edit } from "../chat/edit.ts";
import type { Chat } from "../chat/parse.ts";
import { type QueueChange, queueEdit } from "../chat/queue-edits.ts";
import { routeFrom } from "../common/paths.ts";
import type { ChatFile } from "../storage/chat-file.ts";
import { lockChat } from "../storage/lock.ts";
import { realPath } from "../storage/real-path.ts";

/** A run of this engine. It has no `live` once it has stopped looking at its queue. */
export interface Running {
  live?: LiveChat;
  readonly ended: Promise<unknown>;
}

/** `paused`: no run will take the queue up until one is started. */
export async function changeQueue(
  running: ReadonlyMap<string, Running>,
  file: ChatFile,
  change: QueueChange,
): Promise<"running" | "paused"> {
  const path = realPath(file.path);
  const links = change.kind === "add" ? change.links?.map((link) => routeFrom(path, link)) : [];
  const plan = (chat: Chat): Edit | undefined =>
    queueEdit(chat, change.kind === "add" ? { ...change, links } : change);
  const run = running.get(path);
  if (run?.live) {
    await run.live.changeQueue(plan);
    return "running";
  }
  if (run) return run.ended.then(() => changeQueue(running, file, change));
  const unlock = lockChat(path);
  try {
    await new LiveChat(file).changeQueue(plan);
    await file.save();
    return "paused";
  } finally {
    file.close();
    unlock();
  }
}
