import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { addConfig } from "../../../app/setup/dialogs/add-config.ts";
import { addServer } from "../../../app/setup/dialogs/add-mcp-server.ts";
import {
  chooseThinkingDepth,
  excludeModels,
  type OpenChat,
  chooseModel as pickModel,
} from "../../../app/setup/dialogs/choose-model.ts";
import type { DialogResult } from "../../../app/setup/dialogs/dialog.ts";
import { editConfig, removeConfig, selectConfig } from "../../../app/setup/dialogs/edit-config.ts";
import { reviewWorkspace } from "../../../app/setup/dialogs/review-workspace.ts";
import { moveKeysToSecrets } from "../../../app/setup/keys.ts";
import { MODES } from "../../../common/modes.ts";
import { configFilePath } from "../../../storage/folders.ts";
import { writePrivateFile } from "../../../storage/private-files.ts";
import { activeChat, requireChat } from "../chat-documents.ts";
import { chatSettings, setChatSetting } from "../chat-settings.ts";
import { pick } from "../person.ts";
import type { Session } from "../session.ts";
import { strings } from "../strings.ts";

export const addApiConfig = ({ host }: Session): DialogResult => addConfig(host);
export const editApiConfig = ({ host }: Session): DialogResult => editConfig(host);
export const removeApiConfig = ({ host }: Session): DialogResult => removeConfig(host);
export const moveKeys = ({ host }: Session): DialogResult => moveKeysToSecrets(host);
export const addMcpServer = ({ host }: Session): DialogResult => addServer(host);
export const reviewWorkspaceSettings = ({ host }: Session): DialogResult => reviewWorkspace(host);
export const chooseModel = ({ host }: Session): DialogResult => pickModel(host, openChat());
export const hideModels = ({ host }: Session): DialogResult => excludeModels(host, openChat());
export const chooseThinking = ({ host }: Session): DialogResult => chooseThinkingDepth(host, openChat());
export const selectApiConfig = ({ host }: Session, index?: number): DialogResult =>
  selectConfig(host, { index, chat: openChat() });

export async function chooseMode(): Promise<void> {
  const chat = await requireChat();
  const mode = await pick(strings.whichMode, MODES, (label) => ({ label, detail: strings[`${label}Mode`] }));
  if (mode) await setChatSetting(chat, "mode", mode);
}

export async function openConfigFile(): Promise<void> {
  const path = configFilePath();
  if (!existsSync(path)) writePrivateFile(path, "{\n}\n");
  const { document } = await vscode.window.showTextDocument(vscode.Uri.file(path));
  await vscode.languages.setTextDocumentLanguage(document, "jsonc");
}

/** What a click on the idle status bar item offers. */
export async function showMenu(): Promise<void> {
  const commands = [
    "chooseModel",
    "chooseThinking",
    "chooseMode",
    "choosePreset",
    "selectApiConfig",
  ] as const;
  const command = await pick("ChatMD", commands, (name) => ({ label: strings[name] }));
  if (command) await vscode.commands.executeCommand(`chatmd.${command}`);
}

function openChat(): OpenChat | undefined {
  const chat = activeChat();
  return chat && { settings: chatSettings(chat), set: (key, value) => setChatSetting(chat, key, value) };
}
