import type * as vscode from "vscode";
import { settingsOf, withFirstMarker } from "../../app/chat-settings.ts";
import { setPreambleValue } from "../../chat/preamble.ts";
import type { ChatSettings } from "../../config/preamble.ts";
import { chatOf } from "./buffer/buffers.ts";
import { editDocument } from "./buffer/submit.ts";

/** What the chat's preamble sets. A malformed one is a `SettingsFailure`. */
export function chatSettings(document: vscode.TextDocument): ChatSettings {
  return settingsOf(withFirstMarker(chatOf(document)));
}

export function setChatSetting(document: vscode.TextDocument, key: string, value: string): Promise<void> {
  return editDocument(document, (text) => setPreambleValue(text, key, value));
}
