import * as vscode from "vscode";
import { isInActiveTab } from "../tabs.ts";
import type { Change } from "./tracked-document.ts";

const WHITESPACE_SETTINGS = [
  "files.trimTrailingWhitespace",
  "files.insertFinalNewline",
  "files.trimFinalNewlines",
];
const UNFORMATTED_LANGUAGE = "chatmd-unformatted";
const LINE_END_SPACE = /(?<![ \t])[ \t]+$/gm;
const LAYOUT = /^[ \t]*\d+[.)]|[^\p{L}\p{N}]/gmu;

export function formatsOnSave(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration("editor", document);
  return Boolean(settings.get("formatOnSave") || Object.keys(settings.get("codeActionsOnSave") ?? {}).length);
}

/**
 * VS Code does not say who made a change, so this goes by what it changed. A person's replace-all just
 * before a save must stay, so only a change that leaves every word as it was can be a formatter's.
 */
export function looksLikeTidying(document: vscode.TextDocument, change: Change): boolean {
  const { edits } = change;
  const [before, after] = [change.before.text(), change.after.text()];
  // Only the lines that changed are compared, since a chat can be long.
  const start = before.slice(0, edits.at(-1)?.from).lastIndexOf("\n") + 1;
  const kept = before.length - (before.indexOf("\n", edits[0]?.to) + 1 || before.length);
  const normalized = (text: string): string => {
    const lines = text.slice(start, text.length - kept);
    if (formatsOnSave(document)) return lines.replace(LAYOUT, "");
    return (kept === 0 ? lines.trimEnd() : lines).replace(LINE_END_SPACE, "");
  };
  return normalized(before) === normalized(after);
}

/** Only the active editor has a command that skips the participants. */
export function canSkipParticipants(document: vscode.TextDocument): boolean {
  return isInActiveTab(document.uri) && tidiesOnSave(document);
}

export function tidiesOnSave(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  return formatsOnSave(document) || WHITESPACE_SETTINGS.some((key) => settings.get(key));
}

export async function saveAsUsual(document: vscode.TextDocument): Promise<boolean> {
  let clean = false;
  // `save` also answers false when it wrote the file but an edit came in meanwhile.
  return (await writes(document, async () => (clean = await document.save()))) || clean;
}

/** Out of focus this flickers, since the document passes through a language that has them switched off. */
export function saveWithoutParticipants(document: vscode.TextDocument): Promise<boolean> {
  return writes(document, async () => {
    if (isInActiveTab(document.uri))
      return vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
    const { languageId } = document;
    await vscode.languages.setTextDocumentLanguage(document, UNFORMATTED_LANGUAGE);
    try {
      return await document.save();
    } finally {
      await vscode.languages.setTextDocumentLanguage(document, languageId);
    }
  });
}

async function writes(document: vscode.TextDocument, save: () => Promise<unknown>): Promise<boolean> {
  let written = false;
  const watch = vscode.workspace.onDidSaveTextDocument((saved) => {
    written ||= saved === document;
  });
  await save().finally(() => watch.dispose());
  return written;
}
