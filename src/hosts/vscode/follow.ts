import * as vscode from "vscode";

const SCROLL_INTERVAL_MS = 80;

/** Puts the caret at the end. The growing reply then carries it along, down to the next user block. */
export function caretToEnd(document: vscode.TextDocument): void {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document) return;
  editor.selection = new vscode.Selection(endOf(document), endOf(document));
  editor.revealRange(editor.selection);
}

/** Keeps the end in view while the caret is there, until the person scrolls up to read. */
export function followReply(document: vscode.TextDocument): vscode.Disposable {
  const topLines = new WeakMap<vscode.TextEditor, number>();
  const reading = new WeakSet<vscode.TextEditor>();
  let timer: NodeJS.Timeout | undefined;
  const scroll = (): void => {
    clearTimeout(timer);
    timer = undefined;
    for (const editor of editorsOf(document))
      if (!reading.has(editor) && editor.selection.start.line >= document.lineCount - 2)
        editor.revealRange(new vscode.Range(endOf(document), endOf(document)));
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document) timer ??= setTimeout(scroll, SCROLL_INTERVAL_MS);
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor: editor, visibleRanges }) => {
      if (editor.document !== document) return;
      const top = visibleRanges[0]?.start.line ?? 0;
      if (visibleRanges.at(-1)?.end.line === document.lineCount - 1) reading.delete(editor);
      else if (top < (topLines.get(editor) ?? top)) reading.add(editor);
      topLines.set(editor, top);
    }),
    { dispose: scroll },
  );
}

function endOf(document: vscode.TextDocument): vscode.Position {
  return document.lineAt(document.lineCount - 1).range.end;
}

function editorsOf(document: vscode.TextDocument): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
}
