import * as vscode from "vscode";
import { messageOf } from "../../common/failure.ts";
import { stateFolder } from "../../storage/chat-folders.ts";
import { hasJournal } from "../../storage/journal.ts";
import { isLocked } from "../../storage/lock.ts";
import { realPath } from "../../storage/real-path.ts";
import { reopenAsUnicode } from "./buffer/encoding.ts";
import { onEachChat } from "./chat-documents.ts";
import { notify } from "./notices.ts";
import { runAt } from "./runs.ts";

/** Those under way, by real path. Each holds its chat's lock, so a run waits for it. */
export const recoveries = new Map<string, Promise<void>>();

/** A chat that is opened gets back what a dead run had not saved, and one that is renamed keeps its state. */
export function recoverOpenedChats(): vscode.Disposable {
  return vscode.Disposable.from(
    onEachChat((document) => recoverAt(realPath(document.fileName), document)),
    vscode.workspace.onDidRenameFiles(async ({ files }) => {
      const { moveState } = await import("../../app/history/chat-files.ts");
      for (const { oldUri, newUri } of files)
        await moveState(realPath(oldUri.fsPath), realPath(newUri.fsPath));
    }),
  );
}

/** It starts no run, and never rejects. `opened` is a document that has just been read from disk. */
export async function recoverAt(realChatPath: string, opened?: vscode.TextDocument): Promise<void> {
  if (!hasJournal(stateFolder(realChatPath))) return;
  const [{ recoverChat }, { chatFileAt }, { bufferFile }] = await Promise.all([
    import("../../app/history/unsaved.ts"),
    import("./buffer/chat-at.ts"),
    import("./buffer/buffer-file.ts"),
    opened && reopenAsUnicode(opened),
  ]);
  if (runAt(realChatPath) || recoveries.has(realChatPath)) return recoveries.get(realChatPath);
  const warn = (message: string): void => notify("warning", message);
  // Its tab is not there yet, and a write to the disk would leave it behind.
  const file = opened ? bufferFile(opened) : chatFileAt(realChatPath);
  const recovery = recoverChat(file, warn)
    .catch((error: unknown) => warn(messageOf(error)))
    .finally(() => recoveries.delete(realChatPath));
  recoveries.set(realChatPath, recovery);
  return recovery;
}

export function isHeldElsewhere(realChatPath: string): boolean {
  return !runAt(realChatPath) && !recoveries.has(realChatPath) && isLocked(realChatPath);
}
