import * as vscode from "vscode";
import { watchComposition } from "../buffer/composition.ts";
import { activeChat } from "../chat-documents.ts";
import { runOf, statusChanged } from "../runs.ts";

/** The paste key and an input method's commands are ours only while the active chat runs. */
export function takeInputDuringRuns(): vscode.Disposable {
  let taken: vscode.Disposable | undefined;
  const update = (): void => {
    const runs = runOf(activeChat()) !== undefined;
    if (runs === (taken !== undefined)) return;
    taken?.dispose();
    taken = runs ? watchComposition() : undefined;
    void vscode.commands.executeCommand("setContext", "chatmd.activeChatRuns", runs);
  };
  update();
  return vscode.Disposable.from(
    statusChanged.event(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    {
      dispose: () => taken?.dispose(),
    },
  );
}
