import * as vscode from "vscode";
import { contextChat } from "../../../app/context-chat.ts";
import { handOff } from "../../../app/long-work/handoff.ts";
import { createOwnChat } from "../../../app/own-chats.ts";
import { editAboveTyping } from "../../../chat/claim-typing.ts";
import type { Edit } from "../../../chat/edit.ts";
import { blockMarker } from "../../../chat/markers.ts";
import { isRunMarker, nextBlock, sendKeyEdit } from "../../../chat/next-block.ts";
import { messageOf } from "../../../common/failure.ts";
import { parseJson } from "../../../common/json.ts";
import { realPath } from "../../../storage/real-path.ts";
import { bufferFile } from "../buffer/buffer-file.ts";
import { editDocument } from "../buffer/submit.ts";
import { activeChat, requireChat } from "../chat-documents.ts";
import { caretToEnd, showAtEnd } from "../follow.ts";
import { notify } from "../notices.ts";
import { revealPanel } from "../panel/presence.ts";
import { person } from "../person.ts";
import { showReadOnly } from "../read-only-documents.ts";
import { isHeldElsewhere } from "../recovery.ts";
import { startRun } from "../run-chat.ts";
import { runInView, runOf } from "../runs.ts";
import { sendableSelection } from "../selection.ts";
import type { Session } from "../session.ts";
import { strings } from "../strings.ts";
import { chatFromTemplate } from "../templates.ts";

export async function insertNextBlock(session: Session, sent?: string): Promise<void> {
  const document = await requireChat();
  if (runOf(document)) return sendDuringRun(session, document);
  if (nextBlock(document.getText()).runs || isHeldElsewhere(realPath(document.fileName)))
    return send(session, document, sendKeyEdit, sent);
  caretToEnd(document);
  await editDocument(document, sendKeyEdit);
}

/** The person may have typed on since the text was `sent`. */
function send(
  session: Session,
  document: vscode.TextDocument,
  plan: (text: string) => Edit,
  sent: string = document.getText(),
): void {
  const prepare = (): Promise<void> => editDocument(document, (text) => editAboveTyping(sent, text, plan));
  startRun(session, document, { prepare });
}

/** The first Shift+Enter opens a block below the run to type in, and the second sends it. */
async function sendDuringRun(session: Session, document: vscode.TextDocument): Promise<void> {
  // The edit carries it along. Moved afterwards, it could land among words that are already being typed.
  caretToEnd(document);
  const queue = await (await session.engine()).changeQueue(bufferFile(document), { kind: "submit" });
  if (queue === "paused") startRun(session, document);
}

/**
 * The Enter key types its line end and then calls this. A change event could not stand in for that: a
 * pasted line end, or another extension's, looks the same.
 */
export async function enterTyped(session: Session): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const line = editor?.selection.active.line;
  if (!editor || !line || !isRunMarker(editor.document.lineAt(line - 1).text)) return;
  const below = editor.document.getText(new vscode.Range(line, 0, editor.document.lineCount, 0));
  if (below.trim() === "")
    send(session, await requireChat(), ({ length }) => ({ from: length, to: length, insert: "" }));
}

/** VS Code's own paste asks extensions first, and gives up if a reply grows meanwhile. */
export async function pasteDuringRun(): Promise<void> {
  const text = await vscode.env.clipboard.readText();
  if (text) await vscode.commands.executeCommand("paste", { text });
  else await vscode.commands.executeCommand("editor.action.clipboardPasteAction");
}

export async function resumeStreaming(session: Session, uri?: vscode.Uri): Promise<void> {
  startRun(session, await requireChat(uri), { resume: true });
}

export async function runPlan(session: Session, uri?: vscode.Uri): Promise<void> {
  startRun(session, await requireChat(uri), { executePlan: true });
}

/** The click has taken the keyboard from the chat, and the next space that is typed would click again. */
export async function clickStatus(_: Session, id: string): Promise<void> {
  if (activeChat()) await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
  await vscode.commands.executeCommand(id);
}

export async function cancelStreaming(): Promise<void> {
  await runInView()?.cancel();
}

export async function newChat({ host }: Session): Promise<void> {
  await showAtEnd(createOwnChat(host.roots(), blockMarker("user")));
}

export async function newChatFromTemplate({ host }: Session): Promise<void> {
  const path = await chatFromTemplate(host);
  if (path) await showAtEnd(path);
}

export async function compact(session: Session, uri?: vscode.Uri): Promise<void> {
  const document = await requireChat(uri);
  const focus = await person.input(strings.askFocus);
  if (focus !== undefined) startRun(session, document, { compact: { focus: focus.trim() || undefined } });
}

export async function continueInNewChat({ host }: Session, uri?: vscode.Uri): Promise<void> {
  const document = await requireChat(uri);
  await showAtEnd(handOff(host.roots(), document.fileName, document.getText()));
}

export async function newContextChat({ host }: Session): Promise<void> {
  const running = runOf(activeChat());
  if (running) return running.cancel();
  const editor = vscode.window.activeTextEditor;
  const uri = editor?.document.uri.scheme === "file" ? editor.document.uri : undefined;
  const warn = (error: unknown): undefined => void notify("warning", messageOf(error));
  const selection = editor && (await sendableSelection(host, editor).catch(warn));
  const text = contextChat({
    root: (uri && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath) ?? host.roots()[0],
    file: uri?.fsPath,
    selection,
  });
  await showAtEnd(createOwnChat(host.roots(), text));
}

export async function showRequest(session: Session): Promise<void> {
  const document = await requireChat();
  const body = await (await session.engine()).nextRequest(document.fileName, document.getText(), {});
  await showReadOnly(`${strings.nextRequest}.json`, JSON.stringify(parseJson(body), null, 2));
}

export function openPanel(): Promise<void> {
  return revealPanel();
}

export async function openInPanel(_: Session, uri?: vscode.Uri): Promise<void> {
  await revealPanel(uri?.scheme === "file" ? uri.fsPath : (await requireChat(uri)).fileName);
}
