import type { RunEvent } from "../../agent/events.ts";
import { LiveChat } from "../../agent/live-chat.ts";
import { recover } from "../../agent/recover.ts";
import { queueRepair, withUnsavedEdits } from "../../agent/unsaved-edits.ts";
import { applyEdit } from "../../chat/edit.ts";
import { parseChat, textOfChat } from "../../chat/parse.ts";
import type { ChatFile } from "../../storage/chat-file.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { hasJournal, Journal } from "../../storage/journal.ts";
import { isLocked, lockChat } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";

/** Puts back what a run that died had not saved, and marks its started calls as interrupted. It runs nothing. */
export async function recoverChat(file: ChatFile, warn: (message: string) => void): Promise<void> {
  const path = realPath(file.path);
  if (!hasJournal(stateFolder(path)) || isLocked(path)) return;
  const emit = (event: RunEvent): void => (event.type === "warning" ? warn(event.message) : undefined);
  const unlock = lockChat(path);
  try {
    const journal = new Journal(stateFolder(path));
    // It writes no entries of its own: if it dies too, the same ones serve again.
    const live = new LiveChat(file);
    await recover({ live, emit, signal: new AbortController().signal }, journal.leftovers);
    await live.save();
    journal.close("discard");
  } finally {
    file.close();
    unlock();
  }
}

/** For one who watches a run in another window: `saved`, and what has streamed into that window's buffer since. */
export function withUnsaved(realChatPath: string, saved: string): string {
  const { leftovers } = new Journal(stateFolder(realChatPath));
  const { edits, queue, draft } = leftovers;
  if (edits.length === 0 && !queue && !draft) return saved;
  const found = parseChat(saved);
  const { chat } = withUnsavedEdits(found, edits);
  const text = chat === found ? saved : textOfChat(chat);
  const repair = queueRepair(chat, leftovers);
  return repair ? applyEdit(text, repair) : text;
}
