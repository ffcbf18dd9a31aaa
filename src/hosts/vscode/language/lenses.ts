import * as vscode from "vscode";
import { actionsOf, type RunState } from "../../../app/language/actions.ts";
import { type SentFiles, sentFiles } from "../../../app/language/sent-files.ts";
import { visible } from "../../../common/visible.ts";
import { realPath } from "../../../storage/real-path.ts";
import { chatOf } from "../buffer/buffers.ts";
import { editorsOf } from "../chat-documents.ts";
import { withoutIcons } from "../notices.ts";
import { runBehind, statusChanged } from "../runs.ts";
import type { Session } from "../session.ts";
import { subjectOf, waiting } from "../waiting.ts";
import { CHATS } from "./documents.ts";
import { type EditorEvents, linesAround } from "./editor-events.ts";
import { performAction } from "./perform-action.ts";

export function offerActions(session: Session, events: EditorEvents): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const sentByChat = new WeakMap<vscode.TextDocument, SentFiles>();

  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const path = realPath(document.fileName);
    const chat = chatOf(document);
    const sent = sentByChat.get(document) ?? sentFiles(path, session.host.editor);
    sentByChat.set(document, sent);
    const views = editorsOf(document).map(linesAround);
    const actions = actionsOf(chat, views, stateOf(path), (block) => sent.changed(chat, block));
    return actions.map(({ line, title, operation }) => {
      const press = operation && (() => performAction({ session, document, path }, operation));
      return new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
        title: withoutIcons(visible(title)),
        command: press ? "chatmd.press" : "",
        arguments: press && [press],
      });
    });
  }

  const refresh = (): void => changed.fire();
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(CHATS, {
      provideCodeLenses,
      onDidChangeCodeLenses: changed.event,
    }),
    statusChanged.event(refresh),
    events.onScrolledFar(refresh),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    // An attachment may have changed.
    vscode.workspace.onDidSaveTextDocument(refresh),
    events.onFocusRegained(refresh),
  );
}

function stateOf(path: string): RunState {
  if (!runBehind(path)) return "idle";
  const own = [...waiting.values()].filter(({ view }) => view.owner === path || view.chatPath === path);
  return { waitsFor: own.map(({ view }) => ({ id: view.id, kind: view.kind, subject: subjectOf(view) })) };
}
