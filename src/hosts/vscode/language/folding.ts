import * as vscode from "vscode";
import { foldsOf, longFolds } from "../../../app/language/folds.ts";
import { holds } from "../../../app/language/layout.ts";
import { chatOf } from "../buffer/buffers.ts";
import { isChat } from "../chat-documents.ts";
import { runOf, statusChanged } from "../runs.ts";
import { CHATS } from "./documents.ts";
import type { EditorEvents } from "./editor-events.ts";

/** Breadcrumbs and actions appear late, and push the caret this many lines below the screen. */
const SLACK = 5;

interface Folding {
  readonly editor: vscode.TextEditor;
  readonly version: number;
  readonly selectionLines: readonly number[];
}

export function foldChats(events: EditorEvents): vscode.Disposable {
  /** For each chat, how many blocks have had their first folding. What a person unfolds stays open. */
  const seen = new WeakMap<vscode.TextDocument, number>();
  /** Chats that a run has written to since. */
  const written = new WeakSet<vscode.TextDocument>();
  let last: Folding | undefined;

  function foldWhatIsNew(): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || !isChat(editor.document)) return;
    const { document, selection } = editor;
    const chat = chatOf(document);
    const hasNewBlocks = written.has(document) || !seen.has(document);
    if (hasNewBlocks && !mayFold(editor)) return;
    const spans = hasNewBlocks ? longFolds(chat, seen.get(document) ?? 0) : [];
    const selectionLines = spans.flatMap((span) => (holds(span, selection.active.line) ? [] : span.first));
    const isRunning = runOf(document) !== undefined;
    seen.set(document, Math.max(0, chat.blocks.length - (isRunning ? 1 : 0)));
    if (!isRunning) written.delete(document);
    if (selectionLines.length === 0 || !hasEveryFold(document)) return;
    last = { editor, version: document.version, selectionLines };
    fold(last);
  }

  function noteRuns(): void {
    for (const document of vscode.workspace.textDocuments) {
      if (!runOf(document)) continue;
      written.add(document);
      // A retry takes blocks away.
      seen.set(document, Math.min(seen.get(document) ?? 0, Math.max(0, chatOf(document).blocks.length - 1)));
    }
  }

  function provideFoldingRanges(document: vscode.TextDocument): vscode.FoldingRange[] {
    // VS Code starts over when another provider comes, as Markdown's does late, and drops a folding that waits.
    if (last?.editor.document === document && last.version === document.version) fold(last);
    return foldsOf(chatOf(document)).map(({ first, last }) => new vscode.FoldingRange(first, last));
  }

  const watches = vscode.Disposable.from(
    vscode.languages.registerFoldingRangeProvider(CHATS, { provideFoldingRanges }),
    statusChanged.event(noteRuns),
    events.onPause(foldWhatIsNew),
    vscode.window.onDidChangeActiveTextEditor(() => {
      last = undefined;
      foldWhatIsNew();
    }),
    // An editor that has just opened may not have scrolled to its caret yet.
    vscode.window.onDidChangeTextEditorVisibleRanges(
      ({ textEditor: { document } }) => isChat(document) && !seen.has(document) && foldWhatIsNew(),
    ),
  );
  foldWhatIsNew();
  noteRuns();
  return watches;
}

function fold({ editor, selectionLines }: Folding): void {
  if (mayFold(editor))
    void vscode.commands.executeCommand("editor.fold", { selectionLines, levels: 1, direction: "down" });
}

/** Folding scrolls to the caret, which would disturb someone who is reading elsewhere. */
function mayFold({ visibleRanges, selection: { active } }: vscode.TextEditor): boolean {
  return visibleRanges.some(({ start, end }) => start.line <= active.line && active.line <= end.line + SLACK);
}

/** Where the editor lacks a fold, it would fold the block around it. Half its limit is left to Markdown. */
function hasEveryFold(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration("editor", document);
  const count = foldsOf(chatOf(document)).length;
  return settings.get("foldingStrategy") === "auto" && count < settings.get("foldingMaximumRegions", 0) / 2;
}
