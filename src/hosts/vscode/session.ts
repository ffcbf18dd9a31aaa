import * as vscode from "vscode";
import type { Engine } from "../../app/engine.ts";
import type { Host } from "../../app/host.ts";
import { setLanguage } from "../../common/language.ts";
import { isInside } from "../../common/paths.ts";
import { realPath } from "../../storage/real-path.ts";
import { watchBuffers } from "./buffer/buffers.ts";
import { isChat } from "./chat-documents.ts";
import { catchUpOnReturn } from "./follow.ts";
import { editorHost } from "./host.ts";
import { offerToMoveKeys } from "./key-offer.ts";
import { supportChatsOnceOpen } from "./language/start.ts";
import { warnOfOriginal } from "./original-extension.ts";
import { forRuns } from "./questions.ts";
import { provideReadOnlyDocuments } from "./read-only-documents.ts";
import { recoverOpenedChats } from "./recovery.ts";
import { runs } from "./runs.ts";
import { showStatus } from "./status-bar.ts";

const LIST_ITEM = /^\s*(?:[-*+>]|\d+[.)])\s/;

/** What this window's commands share. */
export interface Session {
  readonly host: Host;
  /** Loaded by the first command that needs it. */
  engine(): Promise<Engine>;
  /** `name` is what follows `chatmd.` in the command's id. */
  execute(name: string, value: unknown): Promise<void>;
  showPanelIn(view: vscode.WebviewView): Promise<void>;
  close(): Promise<void>;
}

export function openSession({ secrets, globalState, subscriptions }: vscode.ExtensionContext): Session {
  setLanguage(vscode.env.language);
  const { workspace } = vscode;
  const host = editorHost(secrets);
  subscriptions.push(
    watchBuffers(),
    recoverOpenedChats(),
    catchUpOnReturn(),
    showStatus(host),
    provideReadOnlyDocuments(),
    leaveEnterInLists(),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("chatmd.apiConfigs")) offerToMoveKeys(host, globalState);
    }),
    workspace.onWillRenameFiles((event) =>
      event.waitUntil(endRunsIn(event.files.map(({ oldUri }) => oldUri))),
    ),
    workspace.onWillDeleteFiles((event) => event.waitUntil(endRunsIn(event.files))),
  );
  warnOfOriginal();
  offerToMoveKeys(host, globalState);

  let engine: Promise<Engine> | undefined;
  const session: Session = {
    host,
    execute: async (name, value) => (await import("./commands/all.ts")).execute(session, name, value),
    engine: () =>
      (engine ??= import("../../app/engine.ts").then(({ createEngine }) => createEngine(forRuns(host)))),
    showPanelIn: async (view) => (await import("./panel/view.ts")).showPanelIn(view, session),
    async close(): Promise<void> {
      // Not waited for: the window is gone, so a last edit would never return. The journal has the text.
      for (const run of runs.values()) void run.cancel();
      await (await engine)?.dispose();
    },
  };
  subscriptions.push(supportChatsOnceOpen(session));
  return session;
}

/** A run saves what it has before its chat moves, and so never writes to the old path. */
async function endRunsIn(places: readonly vscode.Uri[]): Promise<void> {
  const affected = [...runs].filter(([path]) =>
    places.some(({ fsPath }) => isInside(realPath(fsPath), path)),
  );
  await Promise.all(affected.map(([, run]) => run.cancel()));
}

/** Markdown extensions bind Enter to continue a list, which our binding would hide. */
function leaveEnterInLists(): vscode.Disposable {
  let inList = false;
  return vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
    if (!isChat(document) || LIST_ITEM.test(document.lineAt(selection.active).text) === inList) return;
    inList = !inList;
    void vscode.commands.executeCommand("setContext", "chatmd.caretInList", inList);
  });
}
