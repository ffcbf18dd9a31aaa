import * as vscode from "vscode";
import { applyEdit, type Edit } from "../../../chat/edit.ts";
import { submit } from "./submit.ts";

/** One change event. Each edit is against the text that the one before left. */
export interface Change {
  readonly edits: readonly Edit[];
  readonly before: string;
  readonly after: string;
  /** Not made by hand, and a batch that other edits can take back: a change of line ends is not. */
  readonly revertible: boolean;
}

export interface TrackedDocument {
  /** As the last change that was passed on left it. */
  text(): string;
  accept(event: vscode.TextDocumentChangeEvent): void;
  /** One at a time. `onWritten` is called in its place among the changes that others make. */
  write(edits: readonly Edit[], onWritten: () => void): Promise<boolean>;
}

/** Tells the changes that others make to a document from those made through `write`. */
export function trackDocument(
  document: vscode.TextDocument,
  onChange: (change: Change) => void,
): TrackedDocument {
  let text = document.getText();
  let { eol } = document;
  let duringWrite: Change[] | undefined;

  return {
    text: () => duringWrite?.[0]?.before ?? text,
    accept(event): void {
      const edits = event.contentChanges.map(({ rangeOffset, rangeLength, text: insert }) => ({
        from: rangeOffset,
        to: rangeOffset + rangeLength,
        insert,
      }));
      const [first, second] = edits;
      if (!first) return;
      const before = text;
      text = second ? document.getText() : applyEdit(text, first);
      const isBatch =
        document.eol === eol && edits.every(({ to }, index) => to <= (edits[index - 1]?.from ?? to));
      eol = document.eol;
      const change = { edits, before, after: text, revertible: isBatch && !isByHand(event) };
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
function isByHand({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): boolean {
  if (reason !== undefined) return true;
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document) return false;
  // The selections are still those from before the change. A keystroke may also tidy the line next to it.
  return contentChanges.every(({ range }) =>
    editor.selections.some(
      ({ start, end }) => range.start.line <= end.line + 1 && range.end.line >= start.line - 1,
    ),
  );
}
