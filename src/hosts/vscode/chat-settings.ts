import * as vscode from "vscode";
import { readChat, settingsOf } from "../../app/chat-settings.ts";
import { parseChat } from "../../chat/parse.ts";
import { setPreambleValue } from "../../chat/preamble.ts";
import type { ChatSettings } from "../../config/preamble.ts";
import { editDocument } from "./buffer/submit.ts";

/** What the chat's preamble sets. A malformed one is a `SettingsFailure`. */
export function chatSettings(document: vscode.TextDocument): ChatSettings {
  return settingsOf(readChat(topOf(document)));
}

export function setChatSetting(document: vscode.TextDocument, key: string, value: string): Promise<void> {
  return editDocument(document, (text) => setPreambleValue(text, key, value));
}

/** Enough of the chat to hold its preamble and first marker, found without reading the whole. */
export function topOf(document: vscode.TextDocument): string {
  for (let lines = 16; ; lines *= 4) {
    const top = document.getText(new vscode.Range(0, 0, lines, 0));
    if (lines >= document.lineCount || parseChat(top).blocks.length > 0) return top;
  }
}
