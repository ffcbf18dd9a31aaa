import { readChat } from "../../app/chat-settings.ts";
import type { Engine } from "../../app/engine.ts";
import { type Queued, splitQueue } from "../../chat/queue.ts";
import { nameIn, type QueueChange } from "../../chat/queue-edits.ts";
import { Failure } from "../../common/failure.ts";
import { diskChatFile, readChatText } from "../../storage/disk-file.ts";
import { isLocked } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { recoveredText } from "./recovered-text.ts";
import { strings } from "./strings.ts";
import { tell } from "./terminal/output.ts";

export const QUEUE_COMMANDS = ["/queue", "/steer", "/later", "/drop", "/move", "/edit"];

/** Carries out one of `QUEUE_COMMANDS`, and lists the queue. */
export async function runQueueCommand(
  engine: Engine,
  path: string,
  name: string,
  argument: string,
): Promise<"running" | "paused" | undefined> {
  // The journal of a run that died would undo the change.
  if (!isLocked(realPath(path))) await recoveredText(path);
  const queued = (): readonly Queued[] => splitQueue(readChat(readChatText(path))).queue;
  const change = changeFor(name, argument, queued());
  const state = change && (await engine.changeQueue(diskChatFile(path), change));
  const lines = queued().map(({ lane, text }, index) => `${index + 1}. [${lane}] ${text}`);
  tell(lines.join("\n") || strings.emptyQueue, "dim");
  return state;
}

function changeFor(name: string, rest: string, queue: readonly Queued[]): QueueChange | undefined {
  if (name === "/queue") return undefined;
  const lane = name === "/steer" ? "steer" : name === "/later" ? "later" : undefined;
  if (lane && /\D/.test(rest)) return { kind: "add", text: rest, lane };
  const [, number, text = ""] = /^(\d+)\s*(.*)$/s.exec(rest) ?? [];
  const entry = queue[Number(number) - 1];
  if (!entry) throw new Failure(strings.noSuchMessage);
  const named = nameIn(queue, entry);
  if (lane) return { kind: "force", ...named, lane };
  if (name === "/move") return { kind: "move", ...named, to: (Number(text) || 1) - 1 };
  return name === "/drop" ? { kind: "drop", ...named } : { kind: "edit", ...named, text: text || entry.text };
}
