import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { configFilePath } from "../../../app/settings/files.ts";
import * as setup from "../../../app/settings/setup.ts";
import { MODES } from "../../../common/modes.ts";
import { writePrivateFile } from "../../../storage/private-files.ts";
import { activeChat, requireChat } from "../chat-documents.ts";
import { chatSettings, setChatSetting } from "../chat-settings.ts";
import { pick } from "../person.ts";
import type { Session } from "../session.ts";
import { strings } from "../strings.ts";

type Told = Promise<string | undefined>;

export const addApiConfig = ({ host }: Session): Told => setup.addConfig(host);
export const editApiConfig = ({ host }: Session): Told => setup.editConfig(host);
export const removeApiConfig = ({ host }: Session): Told => setup.removeConfig(host);
export const moveKeys = ({ host }: Session): Told => setup.moveKeysToSecrets(host);
export const addMcpServer = ({ host }: Session): Told => setup.addMcpServer(host);
export const reviewWorkspaceSettings = ({ host }: Session): Told => setup.reviewWorkspaceSettings(host);
export const chooseModel = ({ host }: Session): Told => setup.chooseModel(host, openChat());
export const hideModels = ({ host }: Session): Told => setup.excludeModels(host, openChat());
export const chooseThinking = ({ host }: Session): Told => setup.chooseThinkingDepth(host, openChat());
export const selectApiConfig = ({ host }: Session, index?: number): Told =>
  setup.selectConfig(host, { index, chat: openChat() });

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

function openChat(): setup.OpenChat | undefined {
  const chat = activeChat();
  return chat && { settings: chatSettings(chat), set: (key, value) => setChatSetting(chat, key, value) };
}
