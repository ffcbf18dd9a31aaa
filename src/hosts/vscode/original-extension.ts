import * as vscode from "vscode";
import { command, notify } from "./notices.ts";
import { strings } from "./strings.ts";

const ORIGINAL = "AmanRusia.filechat";

/** chat.md runs any empty last block unasked, so a run of ours would set it off as well. */
export function warnOfOriginal(): boolean {
  // A disabled extension is not listed, and an enabled one is active wherever Markdown is open.
  if (!vscode.extensions.getExtension(ORIGINAL)) return false;
  // Only the person can disable an extension: this opens the page that has the button.
  notify("warning", strings.originalIsActive, {
    [strings.disableOriginal]: command("extension.open", ORIGINAL),
  });
  return true;
}
