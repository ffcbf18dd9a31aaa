import * as vscode from "vscode";

export async function openPanel(): Promise<void> {
  await vscode.commands.executeCommand("chatmd.panel.focus");
}
