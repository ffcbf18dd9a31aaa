import * as vscode from "vscode";
import { activeChat } from "../chat-documents.ts";
import { runOf, statusChanged } from "../runs.ts";

/** The paste key is ours only while the active chat runs. */
export function takePasteDuringRuns(): vscode.Disposable {
  let runs = false;
  const update = (): void => {
    if ((runOf(activeChat()) !== undefined) === runs) return;
    runs = !runs;
    void vscode.commands.executeCommand("setContext", "chatmd.activeChatRuns", runs);
  };
  update();
  return vscode.Disposable.from(
    statusChanged.event(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
