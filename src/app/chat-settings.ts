import { type Chat, parseChat, reparse } from "../chat/parse.ts";
import { missingUserMarker, readHead } from "../chat/preamble.ts";
import { SettingsFailure } from "../common/failure.ts";
import { type ChatSettings, isPreambleKey, readPreamble } from "../config/preamble.ts";
import { strings } from "./strings.ts";

export function readChat(text: string): Chat {
  return withFirstMarker(parseChat(text));
}

/** The chat as a run would see it: a question that has no marker gets one. */
export function withFirstMarker(chat: Chat): Chat {
  const edit = missingUserMarker(chat, isPreambleKey);
  return edit ? reparse(chat, edit) : chat;
}

/** What the preamble sets. A malformed one is a `SettingsFailure`. */
export function settingsOf({ head }: Chat): ChatSettings {
  const { entries, fault } = readHead(head);
  const settings = readPreamble(entries);
  if (!fault) return settings;
  throw new SettingsFailure(
    (fault.kind === "quote" ? strings.preambleQuote : strings.preambleText)(fault.line),
  );
}
