import { isAscii, isUtf8 } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import { readChatEncoding } from "../../../storage/disk-file.ts";
import { command, FixableFailure } from "../notices.ts";
import { strings } from "../strings.ts";
import { fileVersion } from "./file-version.ts";

const UTF_8 = ["utf8", "utf8bom"];
const UTF_16 = ["utf16le", "utf16be"];

const encodings = new WeakMap<vscode.TextDocument, { version?: string; encoding: string }>();

/** A default for `files.encoding` cannot name chats alone, since they share their language with all Markdown. */
export async function reopenAsUnicode(document: vscode.TextDocument): Promise<void> {
  if (UTF_8.includes(document.encoding) || document.isDirty) return;
  try {
    const encoding = encodingOnDisk(document);
    if (encoding !== document.encoding) await vscode.workspace.openTextDocument(document.uri, { encoding });
  } catch {
    // It is in another encoding on disk too, or was edited meanwhile. A run says so.
  }
}

/** VS Code cannot reopen unsaved text, so such a chat is converted once it has been saved. */
export function resaveAsUnicode(document: vscode.TextDocument): void {
  if ([...UTF_8, ...UTF_16].includes(document.encoding) || document.isDirty) return;
  try {
    const bytes = readFileSync(document.fileName);
    // UTF-8 that was only shown wrongly has come through the save, and it is the text that is garbled.
    if (isAscii(bytes) || !isUtf8(bytes)) writeFileSync(document.fileName, document.getText());
  } catch {
    // A run refuses it.
  }
  void reopenAsUnicode(document);
}

/** Whether the editor reads and writes the file as the engine does. Throws if that is not Unicode. */
export function hasFileEncoding(document: vscode.TextDocument): boolean {
  return document.encoding.replace("bom", "") === encodingOnDisk(document);
}

export function requireFileEncoding(document: vscode.TextDocument): void {
  if (!hasFileEncoding(document))
    throw new FixableFailure(strings.wrongEncoding(basename(document.fileName), document.encoding), {
      [strings.changeEncoding]: command("workbench.action.editor.changeEncoding"),
    });
}

/** Finding it takes a read of the whole file, so it is kept until that is written. */
function encodingOnDisk(document: vscode.TextDocument): string {
  const { version } = fileVersion(document.fileName);
  const known = encodings.get(document);
  if (known && known.version === version) return known.encoding;
  const encoding = readChatEncoding(document.fileName).replace("-", "");
  encodings.set(document, { version, encoding });
  return encoding;
}
