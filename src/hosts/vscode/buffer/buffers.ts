import * as vscode from "vscode";
import { isChat } from "../chat-documents.ts";
import { ChatBuffer } from "./chat-buffer.ts";

const buffers = new WeakMap<vscode.TextDocument, ChatBuffer>();

export function bufferOf(document: vscode.TextDocument): ChatBuffer {
  const buffer = buffers.get(document) ?? new ChatBuffer(document);
  buffers.set(document, buffer);
  return buffer;
}

/** Every open chat is shielded from save participants, whether it is running or not. */
export function watchBuffers(): vscode.Disposable {
  const { workspace } = vscode;
  const adopt = (document: vscode.TextDocument): void => {
    if (isChat(document)) bufferOf(document);
  };
  workspace.textDocuments.forEach(adopt);
  return vscode.Disposable.from(
    workspace.onDidOpenTextDocument(adopt),
    workspace.onDidChangeTextDocument((event) => buffers.get(event.document)?.tracked.accept(event)),
    workspace.onWillSaveTextDocument((event) => {
      const buffer = buffers.get(event.document);
      if (buffer) event.waitUntil(buffer.willSave(event.reason));
    }),
    workspace.onDidSaveTextDocument((document) => buffers.get(document)?.didSave()),
  );
}
