import { LiveChat } from "../../agent/live-chat.ts";
import { textOfChat } from "../../chat/parse.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { type Ledger, readLedger, writeLedger } from "../../storage/checkpoints/ledger.ts";
import { diskChatFile } from "../../storage/disk-file.ts";
import { lockChat } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { recoverChat } from "../history/unsaved.ts";
import type { Host } from "../host.ts";
import type { Editing } from "./editor-files.ts";
import { recoverSpan } from "./open-span.ts";
import { shownPath } from "./shown-path.ts";
import { fingerprints, renumberSpans } from "./user-turns.ts";

export type ReviewHost = Editing & Pick<Host, "chatFile">;

/** A chat whose lock is held, with nothing left over from a crash. */
export interface LockedChat {
  readonly host: ReviewHost;
  readonly live: LiveChat;
  /** Numbered for the chat as it was when the lock was taken. */
  readonly ledger: Ledger;
  /** With its queue. */
  text(): string;
  displayPath(path: string): string;
  writeLedger(ledger: Ledger): void;
}

const lockedPaths = new Set<string>();

/** Such a chat is locked by this process, but is not running. */
export function isLockedForReview(realChatPath: string): boolean {
  return lockedPaths.has(realChatPath);
}

export async function withLockedChat<T>(
  host: ReviewHost,
  path: string,
  use: (locked: LockedChat) => Promise<T>,
): Promise<T> {
  const chatPath = realPath(path);
  const state = stateFolder(chatPath);
  const open = host.chatFile ?? diskChatFile;
  // Otherwise the next run would put a crashed run's text back into a chat that was rewound.
  await recoverChat(open(chatPath), () => {});
  const file = open(chatPath);
  const unlock = lockChat(chatPath);
  lockedPaths.add(chatPath);
  try {
    const live = new LiveChat(file);
    await recoverSpan(state);
    const ledger = renumberSpans(readLedger(state), fingerprints(live.chat));
    const result = await use({
      host,
      live,
      ledger,
      text: () => textOfChat(live.chat) + live.queue.map(({ raw }) => raw).join(""),
      displayPath: (place) => shownPath(ledger.roots, place),
      writeLedger: (next) => writeLedger(state, next),
    });
    await live.save();
    return result;
  } finally {
    file.close();
    unlock();
    lockedPaths.delete(chatPath);
  }
}
