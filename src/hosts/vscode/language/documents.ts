import * as vscode from "vscode";
import { isChat } from "../chat-documents.ts";
import type { Session } from "../session.ts";

export interface OpenChat {
  readonly session: Session;
  readonly document: vscode.TextDocument;
  /** With its links resolved. */
  readonly path: string;
}

export const CHATS: vscode.DocumentSelector = { scheme: "file", pattern: "**/*.[cC][hH][aA][tT].[mM][dD]" };

export function chatEditors(): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => isChat(document));
}
