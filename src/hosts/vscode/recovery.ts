import * as vscode from "vscode";
import { messageOf } from "../../common/failure.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { hasJournal } from "../../storage/journal.ts";
import { realPath } from "../../storage/real-path.ts";
import { runAt } from "./activity.ts";
import { isChat } from "./chat-documents.ts";
import { notify } from "./notices.ts";

/** A chat that is opened gets back what a dead run had not saved, and one that is renamed keeps its state. */
export function keepChatsWhole(): vscode.Disposable {
  const { workspace } = vscode;
  const recover = (document: vscode.TextDocument): void => {
    if (isChat(document)) void recoverAt(realPath(document.fileName));
  };
  workspace.textDocuments.forEach(recover);
  return vscode.Disposable.from(
    workspace.onDidOpenTextDocument(recover),
    workspace.onDidRenameFiles(async ({ files }) => {
      const { moveState } = await import("../../app/history/belongings.ts");
      for (const { oldUri, newUri } of files)
        await moveState(realPath(oldUri.fsPath), realPath(newUri.fsPath));
    }),
  );
}

/** It starts no run, and never rejects. */
export async function recoverAt(realChatPath: string): Promise<void> {
  if (!hasJournal(stateFolder(realChatPath))) return;
  const [{ recoverChat }, { chatFileAt }] = await Promise.all([
    import("../../app/history/unsaved.ts"),
    import("./buffer/chat-at.ts"),
  ]);
  if (runAt(realChatPath)) return;
  const warn = (message: string): void => notify("warning", message);
  await recoverChat(chatFileAt(realChatPath), warn).catch((error: unknown) => warn(messageOf(error)));
}
