import type * as vscode from "vscode";
import type { Host } from "../../app/host.ts";
import { selectionRefusal, withWholeKeys } from "../../app/transcript/excerpts.ts";
import { Failure } from "../../common/failure.ts";

/** The selection as a chat may take it. Rejects if its file may not be sent. */
export async function sendableSelection(
  host: Host,
  { document, selection }: vscode.TextEditor,
): Promise<string> {
  if (selection.isEmpty) return "";
  const [text, from, to] = [
    document.getText(),
    document.offsetAt(selection.start),
    document.offsetAt(selection.end),
  ];
  const refusal = await selectionRefusal(host, document.fileName);
  if (refusal) throw new Failure(refusal);
  return withWholeKeys(text, from, to);
}
