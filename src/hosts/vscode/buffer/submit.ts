import * as vscode from "vscode";
import type { Edit } from "../../../chat/edit.ts";
import { Failure } from "../../../common/failure.ts";
import { editorsOf } from "../chat-documents.ts";
import { strings } from "../strings.ts";

/** An edit with metadata skips the diff that VS Code would compute for it in a worker. */
const AS_GIVEN = { label: "ChatMD", needsConfirmation: false };

/** A run's edits are joined, so that one Undo takes back a step instead of a word. */
type Undo = "joined" | "alone";

/** Makes edits that are all against the present text. VS Code refuses them if another edit comes first. */
export async function submit(
  document: vscode.TextDocument,
  edits: readonly Edit[],
  undo: Undo = "joined",
): Promise<boolean> {
  const changes = edits.map(({ from, to, insert }) => ({
    range: new vscode.Range(document.positionAt(from), document.positionAt(to)),
    insert,
  }));
  const { version } = document;
  const [editor] = editorsOf(document);
  if (editor && (await throughEditor(editor, changes, undo))) return true;
  if (document.version !== version) return false;
  // There is no editor, or it has just turned to another file.
  const edit = new vscode.WorkspaceEdit();
  for (const { range, insert } of changes) edit.replace(document.uri, range, insert, AS_GIVEN);
  return !document.isClosed && vscode.workspace.applyEdit(edit);
}

function throughEditor(
  editor: vscode.TextEditor,
  changes: readonly { range: vscode.Range; insert: string }[],
  undo: Undo,
): Thenable<boolean> {
  const build = (builder: vscode.TextEditorEdit): void => {
    for (const { range, insert } of changes) {
      // Unlike `replace`, `insert` carries a caret along instead of selecting the new text.
      if (!range.isEmpty) builder.delete(range);
      if (insert) builder.insert(range.end, insert);
    }
  };
  const stops = undo === "alone";
  return editor.edit(build, { undoStopBefore: stops, undoStopAfter: stops }).then(undefined, () => false);
}

export function changesNothing(
  text: { slice(from: number, to: number): string },
  { from, to, insert }: Edit,
): boolean {
  return to - from === insert.length && text.slice(from, to) === insert;
}

/** For commands: makes the edit that `plan` gives for the text, again if a keystroke came first. */
export async function editDocument(
  document: vscode.TextDocument,
  plan: (text: string) => Edit,
): Promise<void> {
  for (let refusals = 0; refusals < 2; ) {
    const { version } = document;
    const text = document.getText();
    const edit = plan(text);
    if (changesNothing(text, edit)) return;
    const accepted = await submit(document, [edit], "alone");
    // A read-only editor accepts an edit, and drops it.
    if (document.version === version) refusals++;
    else if (accepted) return;
  }
  throw new Failure(strings.cannotEdit(document.fileName));
}
