import * as vscode from "vscode";
import type { Edit } from "../../../chat/edit.ts";

/** The editor in which an input method has unfinished letters, and those who wait for their end. */
let composing: vscode.TextEditor | undefined;
const waiting: (() => void)[] = [];

function setComposing(editor?: vscode.TextEditor): void {
  composing = editor;
  for (const resume of waiting.splice(0)) resume();
}

/** VS Code tells of a composition only by running these commands, so they are taken over and passed on. */
export function watchComposition(): vscode.Disposable {
  const { commands, window } = vscode;
  const watches = [
    window.onDidChangeActiveTextEditor(() => setComposing()),
    { dispose: () => setComposing() },
  ];
  try {
    for (const id of ["compositionStart", "compositionEnd"])
      watches.push(
        commands.registerCommand(id, (value) => {
          setComposing(id === "compositionStart" ? window.activeTextEditor : undefined);
          return commands.executeCommand(`default:${id}`, value);
        }),
      );
  } catch {
    // Another extension has them, as Vim does.
  }
  return vscode.Disposable.from(...watches);
}

/** An input method keeps its letters' columns, so after an edit of their line it would replace other text. */
export function disturbsComposition(document: vscode.TextDocument, { from, to }: Edit): boolean {
  if (composing?.document !== document) return false;
  const [first, last] = [document.positionAt(from).line, document.positionAt(to).line];
  return composing.selections.some(({ active }) => active.line >= first && active.line <= last);
}

export async function compositionEnded(): Promise<void> {
  if (composing) await new Promise<void>((resolve) => waiting.push(resolve));
}
