import * as vscode from "vscode";
import type { Span } from "../../../app/language/layout.ts";
import { isChat } from "../chat-documents.ts";

const PAUSE_MS = 300;
const NEW_LINES_MS = 100;
/** So many lines beyond the screen are ready before they scroll in. */
const MARGIN = 300;

/** When work is worth doing. A keystroke or a streamed word itself only starts a timer. */
export interface EditorEvents extends vscode.Disposable {
  /** A chat has stopped changing, or has come into view. */
  readonly onPause: vscode.Event<vscode.TextDocument>;
  /** Lines have come or gone, and more may follow. */
  readonly onNewLines: vscode.Event<vscode.TextDocument>;
  /** An editor has scrolled to where its `linesAround` is another. */
  readonly onScrolledFar: vscode.Event<vscode.TextEditor>;
  /** The person is back from another program, where files may have changed. */
  readonly onFocusRegained: vscode.Event<void>;
}

const views = new WeakMap<vscode.TextEditor, Span>();

/** The lines on and around the screen. */
export function linesAround(editor: vscode.TextEditor): Span {
  const { first, last } = onScreen(editor);
  const view = views.get(editor) ?? { first: first - MARGIN, last: last + MARGIN };
  views.set(editor, view);
  return view;
}

export function watchEditors(): EditorEvents {
  const pause = new vscode.EventEmitter<vscode.TextDocument>();
  const newLines = new vscode.EventEmitter<vscode.TextDocument>();
  const scrolledFar = new vscode.EventEmitter<vscode.TextEditor>();
  const focusRegained = new vscode.EventEmitter<void>();
  let wasFocused = vscode.window.state.focused;
  const pausing = new Map<vscode.TextDocument, NodeJS.Timeout>();
  const growing = new Map<vscode.TextDocument, NodeJS.Timeout>();

  function startTimer(
    timers: typeof pausing,
    document: vscode.TextDocument,
    event: typeof pause,
    ms: number,
  ): void {
    const fire = (): unknown => timers.delete(document) && !document.isClosed && event.fire(document);
    if (!timers.has(document)) timers.set(document, setTimeout(fire, ms));
  }

  const watches = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!isChat(document)) return;
      pausing.get(document)?.refresh();
      startTimer(pausing, document, pause, PAUSE_MS);
      if (contentChanges.some(({ text, range }) => !range.isSingleLine || text.includes("\n")))
        startTimer(growing, document, newLines, NEW_LINES_MS);
    }),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !wasFocused) focusRegained.fire();
      wasFocused = focused;
    }),
    vscode.window.onDidChangeVisibleTextEditors((editors) => {
      for (const { document } of editors) if (isChat(document)) pause.fire(document);
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor: editor }) => {
      const view = views.get(editor);
      if (!view) return;
      const { first, last } = onScreen(editor);
      if (first - view.first > MARGIN / 4 && view.last - last > MARGIN / 4) return;
      views.delete(editor);
      scrolledFar.fire(editor);
    }),
  );
  return {
    onPause: pause.event,
    onNewLines: newLines.event,
    onScrolledFar: scrolledFar.event,
    onFocusRegained: focusRegained.event,
    dispose(): void {
      watches.dispose();
      for (const timer of [...pausing.values(), ...growing.values()]) clearTimeout(timer);
    },
  };
}

function onScreen({ visibleRanges }: vscode.TextEditor): Span {
  return { first: visibleRanges[0]?.start.line ?? 0, last: visibleRanges.at(-1)?.end.line ?? 0 };
}
