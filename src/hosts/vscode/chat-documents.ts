import { join, relative } from "node:path";
import * as vscode from "vscode";
import { isChatPath } from "../../common/chat-path.ts";
import { Failure } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { checkChatSize } from "../../storage/chat-file.ts";
import { realPath } from "../../storage/real-path.ts";
import { strings } from "./strings.ts";
import { activeTabUri } from "./tabs.ts";

export function isChat({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && isChatPath(uri.path);
}

/** Calls `listener` for each chat that is open now, and for each that opens later. */
export function onEachChat(listener: (document: vscode.TextDocument) => void): vscode.Disposable {
  const ifChat = (document: vscode.TextDocument): unknown => isChat(document) && listener(document);
  vscode.workspace.textDocuments.forEach(ifChat);
  return vscode.workspace.onDidOpenTextDocument(ifChat);
}

/** The editor may have the chat open through a link. */
export function documentAt(realChatPath: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    (document) => isChat(document) && realPath(document.fileName) === realChatPath,
  );
}

/**
 * A real path as the window spells it. Under another spelling, as when the workspace lies behind a link or on
 * a mapped drive, VS Code would keep a second buffer for the file.
 */
export function uriOf(path: string): vscode.Uri {
  const root = vscode.workspace.workspaceFolders?.find(({ uri }) => isInside(realPath(uri.fsPath), path))?.uri
    .fsPath;
  return documentAt(path)?.uri ?? vscode.Uri.file(root ? join(root, relative(realPath(root), path)) : path);
}

export function editorsOf(document: vscode.TextDocument): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
}

export function activeChat(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && isChat(document) ? document : undefined;
}

/** The chat at `uri`, else the active one. One that has a name but was never saved is saved first. */
export async function requireChat(uri?: vscode.Uri): Promise<vscode.TextDocument> {
  const document = uri
    ? await vscode.workspace.openTextDocument(uri)
    : vscode.window.activeTextEditor?.document;
  if (document && isChat(document)) return document;
  if (!document) await refuseHugeChat();
  if (!document?.isUntitled || !isChatPath(document.fileName)) throw new Failure(strings.openAChat);
  const saved = await vscode.workspace.save(document.uri);
  if (!saved) throw new Failure(strings.cannotSave(document.fileName));
  return requireChat((await vscode.window.showTextDocument(saved)).document.uri);
}

/** VS Code shows a very large file, but hides its editor from extensions. */
async function refuseHugeChat(): Promise<void> {
  const uri = activeTabUri();
  if (uri && isChatPath(uri.path)) checkChatSize(uri.fsPath, (await vscode.workspace.fs.stat(uri)).size);
}

/** An output channel counts as an editor, but has no column. */
export function lastEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.viewColumn !== undefined);
}
