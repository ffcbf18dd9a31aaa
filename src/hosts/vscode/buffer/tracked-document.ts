import * as vscode from "vscode";
import { type Edit, editBetween } from "../../../chat/edit.ts";
import { type Chat, parseChat } from "../../../chat/parse.ts";
import { Revision } from "../../../chat/revision.ts";
import { tidiesOnSave } from "./save-participants.ts";
import { submit } from "./submit.ts";

/** A change of more edits than this, such as a formatter's, is parsed as one. */
const FEW_EDITS = 16;

/** One change event. Each edit is against the text that the one before left. */
export interface Change {
  readonly edits: readonly Edit[];
  readonly before: Revision;
  readonly after: Revision;
  /** Not made by hand, and a batch that other edits can take back: a change of line ends is not. */
  readonly revertible: boolean;
}

export interface TrackedDocument {
  /** As the last change that was passed on left it. */
  passedOn(): Revision;
  /** What the document holds now. Every view of an open chat shares this parse. */
  chat(): Chat;
  accept(event: vscode.TextDocumentChangeEvent): void;
  /** One at a time. `onWritten` is called in its place among the changes that others make. */
  write(edits: readonly Edit[], onWritten: () => void): Promise<boolean>;
}

/** Tells the changes that others make to a document from those made through `write`. */
export function trackDocument(
  document: vscode.TextDocument,
  onChange: (change: Change) => void,
): TrackedDocument {
  let revision = new Revision(parseChat(document.getText()));
  let { eol } = document;
  let duringWrite: Change[] | undefined;

  return {
    passedOn: () => duringWrite?.[0]?.before ?? revision,
    chat: () => revision.chat(),
    accept(event): void {
      const edits = event.contentChanges.map(({ rangeOffset, rangeLength, text: insert }) => ({
        from: rangeOffset,
        to: rangeOffset + rangeLength,
        insert,
      }));
      if (edits.length === 0) return;
      const before = revision;
      const parsed = edits.length > FEW_EDITS ? [editBetween(before.text(), document.getText())] : edits;
      for (const edit of parsed) revision = revision.after(edit);
      const isBatch =
        document.eol === eol && edits.every(({ to }, index) => to <= (edits[index - 1]?.from ?? to));
      eol = document.eol;
      const change = { edits, before, after: revision, revertible: isBatch && !isByHand(event, before) };
      if (duringWrite) duringWrite.push(change);
      else onChange(change);
    },
    async write(edits, onWritten): Promise<boolean> {
      const changes: Change[] = [];
      duringWrite = changes;
      const accepted = await submit(document, edits).finally(() => {
        duringWrite = undefined;
      });
      // A write is accepted only on the version it was made for, so its change is the first to arrive.
      const written = accepted && changes.shift() !== undefined;
      if (written) onWritten();
      for (const change of changes) onChange(change);
      return written;
    },
  };
}

/** An undo, a redo, or an edit where the person's caret is. */
function isByHand(event: vscode.TextDocumentChangeEvent, before: Revision): boolean {
  const { document, contentChanges, reason } = event;
  if (reason !== undefined) return true;
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document) return false;
  // The selections are still those from before the change.
  const trims = contentChanges.every(
    ({ text, rangeOffset: at, rangeLength }) =>
      text === "" && before.slice(at, at + rangeLength).trim() === "",
  );
  if (trims)
    return (
      // Such a save trims at the caret too, just as Backspace does.
      !tidiesOnLeaving(document) &&
      contentChanges.every(({ range }) =>
        editor.selections.some((selection) => selection.intersection(range)),
      )
    );
  // A keystroke may also tidy the line next to it.
  return contentChanges.every(({ range }) =>
    editor.selections.some(
      ({ start, end }) => range.start.line <= end.line + 1 && range.end.line >= start.line - 1,
    ),
  );
}

function tidiesOnLeaving(document: vscode.TextDocument): boolean {
  const autoSave = vscode.workspace.getConfiguration("files", document).get("autoSave");
  return (autoSave === "onFocusChange" || autoSave === "onWindowChange") && tidiesOnSave(document);
}
