import type { Edit } from "../chat/edit.ts";
import { type Chat, sliceChat } from "../chat/parse.ts";
import { type Passage, rescueText } from "../storage/journal.ts";
import type { RunEvent } from "./events.ts";
import type { LiveChat } from "./live-chat.ts";
import { strings } from "./strings.ts";

/** Puts back what an earlier run wrote but never got to disk. What no longer fits is kept in a file. */
export async function putBack(
  live: LiveChat,
  passages: readonly Passage[],
  emit: (event: RunEvent) => void,
): Promise<void> {
  let restored = false;
  let lost = "";
  for (const passage of passages.filter(({ text }) => text !== "")) {
    await live.change((chat) => {
      const repair = repairFor(chat, passage);
      // A later passage that fits shows that the earlier ones were there, and were changed on purpose.
      lost = repair === "misfit" ? lost + passage.text : "";
      if (typeof repair === "string") return undefined;
      restored = true;
      return repair;
    });
  }
  if (restored) emit({ type: "warning", message: strings.restored });
  if (lost !== "") emit(rescue(lost));
}

/** Keeps text that the chat cannot take. With no room anywhere, the warning itself holds it. */
export function rescue(text: string): RunEvent {
  const path = rescueText(text);
  return { type: "warning", message: path ? strings.rescued(path) : strings.notRescued(text) };
}

export function repairFor(chat: Chat, { at, anchor, removed, text }: Passage): Edit | "present" | "misfit" {
  const whole = sliceChat(chat, 0, chat.length);
  const found = whole.startsWith(anchor, at - anchor.length) ? at - anchor.length : whole.lastIndexOf(anchor);
  if (found < 0) return "misfit";
  const from = found + anchor.length;
  const below = whole.slice(from);
  if (below.startsWith(text)) return "present";
  if (text.startsWith(below)) return { from: chat.length, to: chat.length, insert: text.slice(below.length) };
  // The editor may have added a final newline when it saved.
  const replaceable = below === removed || text.startsWith(below.trimEnd());
  return replaceable ? { from, to: chat.length, insert: text } : "misfit";
}
