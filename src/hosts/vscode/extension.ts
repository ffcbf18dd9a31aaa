import * as vscode from "vscode";
import { setLanguage } from "../../common/language.ts";
import { watchBuffers } from "./buffer/buffers.ts";
import { activeChat } from "./chat-documents.ts";
import type { Session } from "./session.ts";

/** Called by keys and buttons, and so not in the manifest's list. */
const UNLISTED_COMMANDS = ["chatmd.enterTyped", "chatmd.press", "chatmd.showMenu"];

let opened: Promise<Session> | undefined;

/** Any Markdown file activates the extension, so all else waits for a chat or a command. */
export function activate(context: vscode.ExtensionContext): void {
  setLanguage(vscode.env.language);
  const session = (): Promise<Session> =>
    (opened ??= import("./session.ts").then(({ openSession }) => openSession(context)));
  const listed: { command: string }[] = context.extension.packageJSON.contributes.commands;
  const register = (id: string): vscode.Disposable =>
    vscode.commands.registerCommand(id, async (value) =>
      (await import("./commands/all.ts")).execute(await session(), id.slice("chatmd.".length), value),
    );
  const openForChat = (): void => void (activeChat() && session());
  context.subscriptions.push(
    ...[...listed.map(({ command }) => command), ...UNLISTED_COMMANDS].map(register),
    watchBuffers(),
    vscode.window.onDidChangeActiveTextEditor(openForChat),
  );
  setImmediate(openForChat);
}

export async function deactivate(): Promise<void> {
  await (await opened)?.close();
}
