import * as vscode from "vscode";
import { documentAt, editorsOf, uriOf } from "./chat-documents.ts";

const SCROLL_INTERVAL_MS = 80;

/** Puts the caret at the end. The growing reply then carries it along, down to the next user block. */
export function caretToEnd(document: vscode.TextDocument): void {
  // Only the editor knows the end: words on their way there would leave a position of ours inside the reply.
  if (vscode.window.activeTextEditor?.document === document)
    void vscode.commands.executeCommand("cursorBottom");
}

export async function showAtEnd(path: string, viewColumn?: vscode.ViewColumn): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(uriOf(path));
  await vscode.window.showTextDocument(document, { preview: false, selection: endOf(document), viewColumn });
  return document;
}

/** A chat that has lost its end would leave its editor scrolled past the text. */
export function centreEnd(realChatPath: string): void {
  const document = documentAt(realChatPath);
  for (const editor of document ? editorsOf(document) : [])
    editor.revealRange(endOf(editor.document), vscode.TextEditorRevealType.InCenter);
}

/** Chats that grew out of sight, where the caret could not be carried along. */
const grewOutOfSight = new WeakSet<vscode.TextDocument>();

export function catchUpOnReturn(): vscode.Disposable {
  return vscode.window.onDidChangeActiveTextEditor((editor) => {
    if (editor && grewOutOfSight.delete(editor.document)) caretToEnd(editor.document);
  });
}

/** A chat may be opened, or opened again, in the middle of its run. */
export function followReply(realChatPath: string): vscode.Disposable {
  let followed = documentAt(realChatPath);
  let following = followed && followEnd(followed);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document === followed || document !== documentAt(realChatPath)) return;
      following?.dispose();
      followed = document;
      following = followEnd(document);
    }),
    { dispose: () => following?.dispose() },
  );
}

/** Editors that the person has scrolled up in. */
const scrolledUp = new WeakSet<vscode.TextEditor>();
const narrowed = new vscode.EventEmitter<void>();

/** A tab beside a chat wraps its lines anew, which looks like a scroll up, and pushes the end out of view. */
export async function openBeside(uri: vscode.Uri): Promise<void> {
  const following = vscode.window.visibleTextEditors.filter((editor) => !scrolledUp.has(editor));
  const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
  await vscode.commands.executeCommand("vscode.open", uri, options);
  for (const editor of following) scrolledUp.delete(editor);
  narrowed.fire();
}

/** Keeps the end in view while the caret is there, until the person scrolls up to read. */
function followEnd(document: vscode.TextDocument): vscode.Disposable {
  const tops = new WeakMap(editorsOf(document).map((editor) => [editor, editor.visibleRanges[0]?.start]));
  for (const editor of editorsOf(document)) scrolledUp.delete(editor);
  let leftAtEnd = true;
  let timer: NodeJS.Timeout | undefined;
  const scroll = (): void => {
    clearTimeout(timer);
    timer = undefined;
    // A needless reveal could cross with the person's scroll, and undo it.
    for (const editor of editorsOf(document))
      if (
        !scrolledUp.has(editor) &&
        isAtEnd(editor) &&
        editor.visibleRanges.at(-1)?.end.isBefore(endOf(document).end)
      )
        editor.revealRange(endOf(document));
  };
  const scrollSoon = (): void => {
    timer ??= setTimeout(scroll, SCROLL_INTERVAL_MS);
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document) return;
      if (editorsOf(document).length > 0) scrollSoon();
      else if (leftAtEnd) grewOutOfSight.add(document);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor.document === document) leftAtEnd = isAtEnd(textEditor);
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor: editor, visibleRanges }) => {
      if (editor.document !== document) return;
      const [before, top, bottom] = [tops.get(editor), visibleRanges[0]?.start, visibleRanges.at(-1)?.end];
      tops.set(editor, top);
      if (!before || !top || !bottom) return;
      // Positions count, not lines: a wrapped paragraph is one line, and may fill the screen.
      if (top.isBefore(before) && bottom.isBefore(endOf(document).end)) scrolledUp.add(editor);
      if (top.isAfter(before) && bottom.line === document.lineCount - 1) scrolledUp.delete(editor);
      // Actions come late, and push the end down.
      scrollSoon();
    }),
    narrowed.event(scrollSoon),
    { dispose: scroll },
  );
}

/** An editor may have added a final line end below the caret. */
function isAtEnd({ document, selection }: vscode.TextEditor): boolean {
  return selection.start.line >= document.lineCount - 2;
}

function endOf(document: vscode.TextDocument): vscode.Range {
  const { end } = document.lineAt(document.lineCount - 1).range;
  return new vscode.Range(end, end);
}
