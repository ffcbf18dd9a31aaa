import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { editBetween } from "../../chat/edit.ts";
import { realPath } from "../../storage/real-path.ts";
import type { EditorPort, Problem } from "../../tools/editor-port.ts";
import { saveAsUsual, saveWithoutParticipants, tidiesOnSave } from "./buffer/save-participants.ts";
import { uriOf } from "./chat-documents.ts";
import { nextEvent } from "./next-event.ts";
import { tabsOf } from "./tabs.ts";

/** How long VS Code has to read a file that was written. */
const RELOAD_MS = 3000;
/** How long a language server has to answer a change, and how long after an answer it may add to it. */
const FIRST_ANSWER_MS = 1000;
const QUIET_MS = 200;

export const editorPort: EditorPort = {
  unsavedText: (path) => unsavedDocument(path)?.getText(),

  async replaceUnsaved(path, before, after): Promise<boolean> {
    const document = unsavedDocument(path);
    if (document?.getText() !== before) return false;
    // Whole lines, since VS Code would move an edge that splits a CRLF or a surrogate pair.
    const { from, to } = editBetween(before, after);
    const start = before.slice(0, from).lastIndexOf("\n") + 1;
    const end = before.indexOf("\n", to) + 1 || before.length;
    const edit = new vscode.WorkspaceEdit();
    const lines = new vscode.Range(document.positionAt(start), document.positionAt(end));
    edit.replace(document.uri, lines, after.slice(start, after.length - (before.length - end)));
    if (!(await vscode.workspace.applyEdit(edit))) return false;
    // Auto save would come too late for the next command. A formatter's changes would pass for the person's.
    if (isAutoSaved(document))
      await (tidiesOnSave(document) ? saveWithoutParticipants : saveAsUsual)(document);
    return true;
  },

  encodingOf(path): string | undefined {
    const scope = openDocument(path) ?? vscode.Uri.file(path);
    const settings = vscode.workspace.getConfiguration("files", scope);
    const encoding = settings.get<string>("encoding");
    return encoding === settings.inspect("encoding")?.defaultValue ? undefined : encoding;
  },

  async reveal(path, line): Promise<void> {
    const { activeTextEditor } = vscode.window;
    await vscode.window.showTextDocument(uriOf(path), {
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
      // The person's next keystroke must go where they were typing.
      preserveFocus: true,
      viewColumn: activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active,
    });
  },

  problems(path): Problem[] {
    const files = vscode.languages.getDiagnostics();
    return files
      .filter(([uri, found]) => found.length > 0 && uri.scheme === "file" && (!path || isFile(uri, path)))
      .flatMap(([uri, found]) => found.flatMap((diagnostic) => toProblem(uri, diagnostic) ?? []));
  },

  async newErrorsAfter(path, change): Promise<Problem[]> {
    const errors = (): Problem[] => editorPort.problems(path).filter(({ severity }) => severity === "error");
    const known = errors().map(({ message }) => message);
    // Language servers check open documents, so there is nothing to wait for otherwise.
    const document = openDocument(path);
    const version = document?.version;
    await change();
    if (document && (document.version !== version || (await reloads(document))))
      await diagnosticsSettled(path);
    // An error that only moved to another line is not new.
    return errors().filter(({ message }) => {
      const index = known.indexOf(message);
      if (index >= 0) known.splice(index, 1);
      return index < 0;
    });
  },
};

/** A save that depends on there being no errors is left to VS Code, since those of an edit come later. */
function isAutoSaved(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration("files", document);
  return settings.get("autoSave") !== "off" && !settings.get("autoSaveWhenNoErrors");
}

function reloads(document: vscode.TextDocument): Promise<boolean> {
  return nextEvent(
    vscode.workspace.onDidChangeTextDocument,
    (event) => event.document === document,
    RELOAD_MS,
  );
}

async function diagnosticsSettled(path: string): Promise<void> {
  const isAnswer = ({ uris }: vscode.DiagnosticChangeEvent): boolean => uris.some((uri) => isFile(uri, path));
  if (await nextEvent(vscode.languages.onDidChangeDiagnostics, isAnswer, FIRST_ANSWER_MS))
    await setTimeout(QUIET_MS);
}

function toProblem(uri: vscode.Uri, { severity, range, message }: vscode.Diagnostic): Problem | undefined {
  if (severity > vscode.DiagnosticSeverity.Warning) return undefined;
  const isError = severity === vscode.DiagnosticSeverity.Error;
  return { path: uri.fsPath, line: range.start.line + 1, severity: isError ? "error" : "warning", message };
}

function openDocument(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => isFile(uri, path));
}

function unsavedDocument(path: string): vscode.TextDocument | undefined {
  // After a keystroke in the middle of a save, the document claims to be clean and only its tab knows better.
  return vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => (isDirty || tabsOf(uri).some((tab) => tab.isDirty)) && isFile(uri, path),
  );
}

/** The editor may have the file open through a link, or in another letter case. */
function isFile(uri: vscode.Uri, path: string): boolean {
  return uri.scheme === "file" && (uri.fsPath === path || realPath(uri.fsPath) === realPath(path));
}
