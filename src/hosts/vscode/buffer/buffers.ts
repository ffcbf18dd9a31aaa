import * as vscode from "vscode";
import type { Chat } from "../../../chat/parse.ts";
import { onEachChat } from "../chat-documents.ts";
import { ChatBuffer } from "./chat-buffer.ts";
import { reopenAsUnicode, resaveAsUnicode } from "./encoding.ts";

const buffers = new WeakMap<vscode.TextDocument, ChatBuffer>();

export function bufferOf(document: vscode.TextDocument): ChatBuffer {
  const buffer = buffers.get(document) ?? new ChatBuffer(document);
  buffers.set(document, buffer);
  return buffer;
}

/** The one parse that every view of an open chat shares. */
export function chatOf(document: vscode.TextDocument): Chat {
  return bufferOf(document).tracked.chat();
}

/** Every open chat is kept in Unicode and shielded from save participants, whether it is running or not. */
export function watchBuffers(): vscode.Disposable {
  const { workspace } = vscode;
  return vscode.Disposable.from(
    onEachChat(bufferOf),
    onEachChat(reopenAsUnicode),
    workspace.onDidChangeTextDocument((event) => {
      const buffer = buffers.get(event.document);
      if (!buffer) return;
      if (event.contentChanges.length > 0) buffer.saved.didChangeText(() => buffer.tracked.passedOn().text());
      buffer.tracked.accept(event);
      // VS Code may guess the encoding anew whenever it reads the file.
      void reopenAsUnicode(event.document);
    }),
    workspace.onWillSaveTextDocument((event) => {
      const buffer = buffers.get(event.document);
      if (buffer) event.waitUntil(buffer.willSave(event.reason));
    }),
    workspace.onDidSaveTextDocument((document) => {
      if (buffers.has(document)) resaveAsUnicode(document);
      buffers.get(document)?.didSave();
    }),
  );
}
