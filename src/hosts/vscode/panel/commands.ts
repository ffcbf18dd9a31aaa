import type * as vscode from "vscode";
import { requireChat } from "../chat-documents.ts";
import type { Session } from "../session.ts";
import { revealPanel } from "./presence.ts";

export function openPanel(): Promise<void> {
  return revealPanel();
}

export async function openInPanel(_: Session, uri?: vscode.Uri): Promise<void> {
  await revealPanel(uri?.scheme === "file" ? uri.fsPath : (await requireChat(uri)).fileName);
}
