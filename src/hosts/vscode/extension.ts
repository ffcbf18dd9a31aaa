import * as vscode from "vscode";
import { isChatPath } from "../../common/chat-path.ts";
import { extendMarkdownIt } from "./language/preview-hook.ts";
import type { Session } from "./session.ts";

/** Called by keys and buttons, and so not in the manifest's list. */
const UNLISTED_COMMANDS = [
  "chatmd.clickStatus",
  "chatmd.enterTyped",
  "chatmd.pasteDuringRun",
  "chatmd.press",
  "chatmd.showMenu",
];
/** It is given the text as it is at the key press, since the person may type on while its code loads. */
const SEND = "chatmd.insertNextBlock";

let opened: Promise<Session> | undefined;

/** Any Markdown file activates the extension, so all else waits for a chat or a command. */
export function activate(context: vscode.ExtensionContext): { extendMarkdownIt: typeof extendMarkdownIt } {
  const session = (): Promise<Session> => (opened ??= open(context));
  const register = (id: string): vscode.Disposable =>
    vscode.commands.registerCommand(id, async (given) => {
      const value = id === SEND ? vscode.window.activeTextEditor?.document.getText() : given;
      return (await session()).execute(id.slice("chatmd.".length), value);
    });
  const openForChat = ({ fileName }: vscode.TextDocument): void => {
    if (isChatPath(fileName)) setImmediate(session);
  };
  const listed: { command: string }[] = context.extension.packageJSON.contributes.commands;
  context.subscriptions.push(
    ...[...listed.map(({ command }) => command), ...UNLISTED_COMMANDS].map(register),
    vscode.workspace.onDidOpenTextDocument(openForChat),
    vscode.window.registerWebviewViewProvider(
      "chatmd.panel",
      { resolveWebviewView: async (view) => (await session()).showPanelIn(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
  );
  vscode.workspace.textDocuments.forEach(openForChat);
  return { extendMarkdownIt };
}

async function open(context: vscode.ExtensionContext): Promise<Session> {
  const [{ openSession }, { followFolders }] = await Promise.all([
    import("./session.ts"),
    import("./folders.ts"),
  ]);
  const session = openSession(context);
  context.subscriptions.push(followFolders(session, context.storageUri));
  return session;
}

export async function deactivate(): Promise<void> {
  await (await opened)?.close();
}
