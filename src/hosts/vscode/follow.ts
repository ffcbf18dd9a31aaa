import * as vscode from "vscode";

const SCROLL_INTERVAL_MS = 80;

/** Puts the caret at the end. The growing reply then carries it along, down to the next user block. */
export function caretToEnd(document: vscode.TextDocument): void {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document) return;
  editor.selection = new vscode.Selection(endOf(document), endOf(document));
  editor.revealRange(editor.selection);
}

/** Chats that grew out of sight, where the caret could not be carried along. */
const outgrown = new WeakSet<vscode.TextDocument>();

export function catchUpOnReturn(): vscode.Disposable {
  return vscode.window.onDidChangeActiveTextEditor((editor) => {
    if (editor && outgrown.delete(editor.document)) caretToEnd(editor.document);
  });
}

/** Keeps the end in view while the caret is there, until the person scrolls up to read. */
export function followReply(document: vscode.TextDocument): vscode.Disposable {
  const topLines = new WeakMap<vscode.TextEditor, number>();
  const reading = new WeakSet<vscode.TextEditor>();
  let leftAtEnd = true;
  let timer: NodeJS.Timeout | undefined;
  const scroll = (): void => {
    clearTimeout(timer);
    timer = undefined;
    for (const editor of editorsOf(document))
      if (!reading.has(editor) && isAtEnd(editor))
        editor.revealRange(new vscode.Range(endOf(document), endOf(document)));
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document) return;
      if (editorsOf(document).length > 0) timer ??= setTimeout(scroll, SCROLL_INTERVAL_MS);
      else if (leftAtEnd) outgrown.add(document);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor.document === document) leftAtEnd = isAtEnd(textEditor);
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

/** An editor may have added a final line end below the caret. */
function isAtEnd({ document, selection }: vscode.TextEditor): boolean {
  return selection.start.line >= document.lineCount - 2;
}

function endOf(document: vscode.TextDocument): vscode.Position {
  return document.lineAt(document.lineCount - 1).range.end;
}

function editorsOf(document: vscode.TextDocument): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
}
