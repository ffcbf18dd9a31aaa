import { type Stats, statSync, utimesSync } from "node:fs";
import * as vscode from "vscode";
import { applyEdit, type Edit, editBetween } from "../../../chat/edit.ts";
import { Failure } from "../../../common/failure.ts";
import { withLf } from "../../../common/line-ends.ts";
import type { ChatFile } from "../../../storage/chat-file.ts";
import { diskChatFile, editOnDisk, readChatText, readChatTextOrEmpty } from "../../../storage/disk-file.ts";
import { documentAt, editorsOf } from "../chat-documents.ts";
import { nextEvent } from "../next-event.ts";
import { strings } from "../strings.ts";
import { tabsOf } from "../tabs.ts";
import { bufferFile } from "./buffer-file.ts";
import { bufferOf } from "./buffers.ts";
import { hasFileEncoding, reopenAsUnicode, requireFileEncoding } from "./encoding.ts";
import { editDocument } from "./submit.ts";

/** How long a write waits for an editor that has just opened to read the last one. */
const CATCH_UP_MS = 500;

let isClosing = false;

/**
 * From now on a write never returns, as an editor's does not once its window is gone. So a chat is left as it
 * stands, for recovery, and nothing is recorded as cancelled by the person.
 */
export function stopWritingChats(): void {
  isClosing = true;
}

/** Unsaved text is only in the editor. Otherwise the disk is as new, or newer. */
export function chatTextAt(path: string): string {
  const document = documentAt(path);
  return document?.isDirty ? document.getText() : readChatText(path);
}

/** A person's change, made where a run would make it. A chat that was saved stays saved. */
export async function changeChatAt(path: string, plan: (text: string) => Edit): Promise<void> {
  const document = editedIn(path);
  if (document) {
    const { isDirty } = document;
    requireFileEncoding(document);
    await editDocument(document, plan);
    if (!isDirty) await bufferOf(document).save();
    return;
  }
  await editOnDisk(path, plan);
}

/**
 * The chat in its editor for as long as it has one, and on disk otherwise: VS Code would open a tab for any
 * document that is edited. It changes over between two writes.
 */
export function chatFileAt(path: string): ChatFile {
  let document: vscode.TextDocument | undefined;
  let file = diskChatFile(path);
  let text = "";
  let report: (edit: Edit, own: boolean) => void = () => {};
  let onDiskSince: Stats | undefined;

  function use(next: vscode.TextDocument | undefined): string {
    file.close();
    if (onDiskSince && next?.isDirty === false) backdate(path, onDiskSince);
    onDiskSince = next ? undefined : statSync(path, { throwIfNoEntry: false });
    document = next;
    file = next ? bufferFile(next) : diskChatFile(path);
    return file.open(onFileEdit);
  }

  function onFileEdit(edit: Edit, own: boolean): void {
    text = applyEdit(text, edit);
    report(edit, own);
  }

  return {
    path,
    get writesThrough(): boolean | undefined {
      return file.writesThrough;
    },
    open(onEdit): string {
      report = onEdit;
      text = use(editedIn(path));
      return text;
    },
    async apply(edit): Promise<"applied" | "stale"> {
      if (isClosing) return new Promise(() => {});
      const planned = text;
      const opened = documentAt(path);
      if (!document && opened && editorsOf(opened).length > 0 && !isCurrent(opened)) await nextChange(opened);
      const next = document && hasEditor(document) ? document : editedIn(path);
      if (next !== document) {
        const now = use(next);
        if (now !== text) onFileEdit(editBetween(text, now), false);
      }
      return text === planned ? file.apply(edit) : "stale";
    },
    look: () => file.look?.(),
    save: () => file.save(),
    close: () => file.close(),
  };
}

/** A run on text that is older than the file could make a call again whose result is only on disk. */
export async function catchUp(document: vscode.TextDocument): Promise<void> {
  const isBehind = (): boolean => {
    const saved = document.isDirty ? "" : readChatTextOrEmpty(document.fileName);
    return saved !== "" && withLf(saved) !== withLf(document.getText());
  };
  await reopenAsUnicode(document);
  requireFileEncoding(document);
  if (!isBehind()) return bufferOf(document).saved.requireUnchanged();
  await nextChange(document);
  if (isBehind()) throw new Failure(strings.behindTheDisk(document.fileName));
}

/**
 * VS Code notes a file's time before it reads the text. With a word added in between, its editor has all of the
 * text, and yet it would refuse to save over a "newer" file.
 */
function backdate(path: string, { atime, mtime }: Stats): void {
  try {
    utimesSync(path, atime, mtime);
  } catch {
    // Only a file's owner may do this. At worst, VS Code asks before it saves.
  }
}

/** An editor that is behind the disk is left to catch up, since it could not be saved. */
function editedIn(path: string): vscode.TextDocument | undefined {
  const document = documentAt(path);
  return document && hasEditor(document) && isCurrent(document) ? document : undefined;
}

function hasEditor({ isClosed, isDirty, uri }: vscode.TextDocument): boolean {
  return !isClosed && (isDirty || tabsOf(uri).length > 0);
}

function isCurrent(document: vscode.TextDocument): boolean {
  if (document.isDirty) return true;
  return withLf(document.getText()) === withLf(readChatText(document.fileName)) && hasFileEncoding(document);
}

function nextChange(document: vscode.TextDocument): Promise<boolean> {
  const { onDidChangeTextDocument } = vscode.workspace;
  return nextEvent(onDidChangeTextDocument, (event) => event.document === document, CATCH_UP_MS);
}
