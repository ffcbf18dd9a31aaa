import { basename } from "node:path";
import * as vscode from "vscode";
import type { Operation } from "../../../app/language/actions.ts";
import { sentFiles } from "../../../app/language/sent-files.ts";
import { strings } from "../../../app/language/strings.ts";
import { turnNumber, turnPlace } from "../../../app/language/turn-place.ts";
import { retryTurn } from "../../../app/transcript/edits.ts";
import { appendBlock, WAITING_NOTE } from "../../../chat/blocks.ts";
import type { Edit } from "../../../chat/edit.ts";
import { type Chat, parseChat } from "../../../chat/parse.ts";
import { splitQueue } from "../../../chat/queue.ts";
import { bufferFile } from "../buffer/buffer-file.ts";
import { chatOf } from "../buffer/buffers.ts";
import { editDocument } from "../buffer/submit.ts";
import { editorsOf } from "../chat-documents.ts";
import { answerQuestion } from "../questions.ts";
import { startRun } from "../run-chat.ts";
import { runBehind } from "../runs.ts";
import { waiting } from "../waiting.ts";
import { askAnother, branchFrom, compareWith, openRelative } from "./branches.ts";
import type { OpenChat } from "./documents.ts";

/** It may resolve to a message for the person. */
export async function performAction(chat: OpenChat, operation: Operation): Promise<unknown> {
  const { session, document, path } = chat;
  switch (operation.kind) {
    case "send":
      return inItsEditor(document, "chatmd.insertNextBlock");
    case "showRequest":
      return inItsEditor(document, "chatmd.showRequest");
    case "continue":
    case "runQueue":
      return startRun(session, document);
    case "stop":
      return runBehind(path)?.cancel();
    case "runCall":
      return runAfter(chat, (now) => appendBlock(splitQueue(now).active, "tool_execute", WAITING_NOTE));
    case "retry": {
      const place = turnPlace(chatOf(document), operation.block);
      return runAfter(chat, (now) => retryTurn(now, place));
    }
    case "allow":
      return waiting.get(operation.id)?.answer({ allow: "once" });
    case "deny":
      return waiting.get(operation.id)?.answer({});
    case "answer": {
      const question = waiting.get(operation.id);
      return question && answerQuestion(question);
    }
    case "rewind":
      return vscode.commands.executeCommand("chatmd.rewind", {
        path,
        turn: turnNumber(chatOf(document), operation.block),
      });
    case "refresh":
      sentFiles(path).refresh(chatOf(document), operation.block, operation.target);
      return strings.refreshed(basename(operation.target));
    case "queue":
      return void (await (await session.engine()).changeQueue(bufferFile(document), operation.change));
    case "branch":
      return branchFrom(chat, operation.block);
    case "askAnother":
      return askAnother(chat, operation.block);
    case "open":
      return openRelative(chat, operation.path);
    case "compare":
      return compareWith(chat, operation.path);
  }
}

async function inItsEditor(document: vscode.TextDocument, command: string): Promise<void> {
  if (vscode.window.activeTextEditor?.document !== document)
    await vscode.window.showTextDocument(document, editorsOf(document)[0]?.viewColumn);
  await vscode.commands.executeCommand(command);
}

function runAfter({ session, document }: OpenChat, plan: (chat: Chat) => Edit): void {
  startRun(session, document, { prepare: () => editDocument(document, (text) => plan(parseChat(text))) });
}
