import * as vscode from "vscode";
import { isChat } from "../chat-documents.ts";

const LIST_ITEM = /^\s*(?:[-*+>]|\d+[.)])\s/;

/** Markdown extensions bind Enter to continue a list, which our binding would hide. */
export function leaveEnterInLists(): vscode.Disposable {
  let inList = false;
  return vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
    if (!isChat(document) || LIST_ITEM.test(document.lineAt(selection.active).text) === inList) return;
    inList = !inList;
    void vscode.commands.executeCommand("setContext", "chatmd.caretInList", inList);
  });
}
