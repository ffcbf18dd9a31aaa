import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { type Edit, editBetween } from "../../../chat/edit.ts";
import { Failure } from "../../../common/failure.ts";
import { oneAtATime } from "../../../common/one-at-a-time.ts";
import type { ChatFile } from "../../../storage/chat-file.ts";
import { strings } from "../strings.ts";
import { bufferOf } from "./buffers.ts";
import type { ChatBuffer } from "./chat-buffer.ts";
import { reopenAsUnicode, requireFileEncoding } from "./encoding.ts";

/** VS Code turns down an edit while an editor closes, and a save while another is under way. */
const RETRY_DELAYS_MS = [0, 50, 500];

/** The chat in a document. If its tab is closed in mid-run, the document is opened again. */
export function bufferFile(document: vscode.TextDocument): ChatFile {
  const { uri, fileName: path } = document;
  let buffer = bufferOf(document);
  let reopening: Promise<void> | undefined;
  let reports = 0;
  let savedReports = document.isDirty ? undefined : 0;
  const inTurn = oneAtATime();

  async function reopen(): Promise<void> {
    const closed = buffer;
    const opened = await vscode.workspace.openTextDocument(uri).then(bufferOf, () => {
      throw new Failure(strings.chatIsGone(path));
    });
    await reopenAsUnicode(opened.document);
    requireFileEncoding(opened.document);
    buffer = opened;
    buffer.listener = closed.listener;
    closed.listener = undefined;
    if (buffer.text() !== closed.text()) buffer.listener?.(editBetween(closed.text(), buffer.text()), false);
  }

  async function persist<T>(
    attempt: (buffer: ChatBuffer) => Promise<T | false>,
    failure: (path: string) => string,
  ): Promise<T> {
    for (const delay of RETRY_DELAYS_MS) {
      if (delay) await setTimeout(delay);
      if (buffer.document.isClosed) {
        reopening ??= reopen().finally(() => (reopening = undefined));
        await reopening;
      }
      await buffer.saved.requireUnchanged();
      const result = await attempt(buffer);
      if (result) return result;
    }
    throw new Failure(failure(path));
  }

  return {
    path,
    open(onEdit): string {
      requireFileEncoding(buffer.document);
      buffer.saved.wasReloaded = false;
      buffer.listener = (edit: Edit, own: boolean): void => {
        reports++;
        onEdit(edit, own);
      };
      return buffer.text();
    },
    apply(edit): Promise<"applied" | "stale"> {
      const seen = reports;
      return persist((current) => current.apply(edit, () => reports !== seen), strings.cannotEdit);
    },
    look: () => buffer.saved.requireUnchanged(),
    save(): Promise<void> {
      // One at a time, since a new save makes VS Code drop the one under way.
      return inTurn(async () => {
        const seen = reports;
        if (seen === savedReports) return;
        await persist((current) => current.saved.allowFor(current.save()), strings.cannotSave);
        savedReports = seen;
      });
    },
    close(): void {
      buffer.listener = undefined;
    },
  };
}
