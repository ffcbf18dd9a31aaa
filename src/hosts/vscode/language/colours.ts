import * as vscode from "vscode";
import { highlightsIn, type Style } from "../../../app/language/highlights.ts";
import { chatOf } from "../buffer/buffers.ts";
import { editorsOf } from "../chat-documents.ts";
import { chatEditors } from "./documents.ts";
import { type EditorEvents, linesAround } from "./editor-events.ts";

/** Decorations, unlike a grammar, leave other Markdown files alone, and see markers inside fences. */
export function colourChats(events: EditorEvents): vscode.Disposable {
  const types = Object.entries(styles()).map(([style, options]) => ({
    style,
    type: vscode.window.createTextEditorDecorationType({
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      ...options,
    }),
    painted: new WeakMap<vscode.TextEditor, string>(),
  }));

  /** While a reply streams, most styles stay as they are, and the window is spared their messages. */
  function paint(editor: vscode.TextEditor, which: "all" | "changed"): void {
    const highlights = highlightsIn(chatOf(editor.document), linesAround(editor));
    for (const { style, type, painted } of types) {
      const own = highlights.filter((highlight) => highlight.style === style);
      const places = JSON.stringify(own);
      if (which === "changed" && painted.get(editor) === places) continue;
      painted.set(editor, places);
      editor.setDecorations(
        type,
        own.map(({ first, from, last, to }) => new vscode.Range(first, from, last, to)),
      );
    }
  }

  for (const editor of chatEditors()) paint(editor, "all");
  return vscode.Disposable.from(
    ...types.map(({ type }) => type),
    events.onPause((document) => {
      for (const editor of editorsOf(document)) paint(editor, "all");
    }),
    events.onNewLines((document) => {
      for (const editor of editorsOf(document)) paint(editor, "changed");
    }),
    events.onScrolledFar((editor) => paint(editor, "changed")),
  );
}

function styles(): Record<Style, vscode.DecorationRenderOptions> {
  const quiet = new vscode.ThemeColor("descriptionForeground");
  const band = (dark: string, light: string): vscode.DecorationRenderOptions => ({
    isWholeLine: true,
    dark: { color: dark, backgroundColor: `${dark}1c` },
    light: { color: light, backgroundColor: `${light}14` },
  });
  const instructions = band("#e2b86b", "#8a5a00");
  return {
    user: band("#6cb6ff", "#0b5cc4"),
    assistant: band("#c9a2ff", "#7239c9"),
    tool_execute: band("#6fcf97", "#166f3f"),
    system: instructions,
    settings: instructions,
    summary: instructions,
    faint: { color: quiet, opacity: "0.7", fontWeight: "normal", textDecoration: "none" },
    thinking: {
      color: quiet,
      opacity: "0.85",
      fontStyle: "italic",
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
    },
    toolName: { fontWeight: "bold", dark: { color: "#6fcf97" }, light: { color: "#166f3f" } },
  };
}
