import { LiveChat } from "../agent/live-chat.ts";
import type { Edit } from "../chat/edit.ts";
import type { Chat } from "../chat/parse.ts";
import { type QueueChange, queueEdit } from "../chat/queue-edits.ts";
import { relativeLink } from "../common/paths.ts";
import type { ChatFile } from "../storage/chat-file.ts";
import { lockChat } from "../storage/lock.ts";
import { realPath } from "../storage/real-path.ts";

/** What holds a chat in this engine. With no `live` it looks at no queue, and will soon let go. */
export interface Running {
  live?: LiveChat;
  readonly ended: Promise<unknown>;
}

/** Call it with the chat's lock taken, and `leave` once that is given back. */
export function enter(running: Map<string, Running>, path: string): { entry: Running; leave(): void } {
  let end = (): void => {};
  const entry: Running = { ended: new Promise<void>((resolve) => (end = resolve)) };
  running.set(path, entry);
  return {
    entry,
    leave(): void {
      running.delete(path);
      end();
    },
  };
}

/** `paused`: no run will take the queue up until one is started. */
export async function changeQueue(
  running: Map<string, Running>,
  file: ChatFile,
  change: QueueChange,
): Promise<"running" | "paused"> {
  const path = realPath(file.path);
  const links = change.kind === "add" ? change.links?.map((link) => relativeLink(path, link)) : [];
  const plan = (chat: Chat): Edit | undefined =>
    queueEdit(chat, change.kind === "add" ? { ...change, links } : change);
  const run = running.get(path);
  if (run?.live) {
    await run.live.changeQueue(plan);
    return "running";
  }
  if (run) return run.ended.then(() => changeQueue(running, file, change));
  const unlock = lockChat(path);
  const { leave } = enter(running, path);
  try {
    await new LiveChat(file).changeQueue(plan);
    await file.save();
    return "paused";
  } finally {
    file.close();
    unlock();
    leave();
  }
}
