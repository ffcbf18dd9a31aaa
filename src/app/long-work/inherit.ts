import { applyEdit } from "../../chat/edit.ts";
import { setPreambleValue } from "../../chat/preamble.ts";
import type { ChatSettings } from "../../config/preamble.ts";

/** Puts above `text` the preamble that a chat passes on to one that comes from it. */
export function withInheritedPreamble(text: string, settings: ChatSettings): string {
  const { title: _title, pinned: _pinned, archived: _archived, ...inherited } = settings;
  return Object.entries(inherited).reduceRight(
    (chat, [key, value]) => applyEdit(chat, setPreambleValue(chat, key, String(value))),
    text,
  );
}
