import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import * as vscode from "vscode";
import { moveDraft, readDraft } from "../../../app/transcript/drafts.ts";
import { Failure, messageOf } from "../../../common/failure.ts";
import { isInside } from "../../../common/paths.ts";
import { realPath } from "../../../storage/real-path.ts";
import { remembered } from "../../../storage/workspace-record.ts";
import type { Handlers, Page, Requests, State, ToExtension, ToPage } from "../../webview/protocol.ts";
import { output } from "../output.ts";
import { reviewHandlers } from "../review/panel-handlers.ts";
import { runs, statusChanged } from "../runs.ts";
import type { Session } from "../session.ts";
import { announceWaiting } from "./announce-waiting.ts";
import { composerHandlers } from "./composer-handlers.ts";
import { insertCode, openLink } from "./editor-actions.ts";
import { pageHtml } from "./page-html.ts";
import { configHandlers } from "./pages/configs.ts";
import { historyHandlers } from "./pages/history.ts";
import { settingsHandlers } from "./pages/settings.ts";
import { followSettings } from "./pages/watch.ts";
import type { Panel } from "./panel.ts";
import { setPresence } from "./presence.ts";
import { runHandlers } from "./run-handlers.ts";
import { setupHandlers } from "./setup-handlers.ts";
import { ShownChat } from "./shown-chat.ts";
import { transcriptHandlers } from "./transcript-handlers.ts";

export function showPanelIn(view: vscode.WebviewView, session: Session): void {
  const { webview } = view;
  const { host } = session;
  let page: Page = "chat";
  const push = (state: Partial<State>): void => {
    page = state.page ?? page;
    void webview.postMessage({ type: "state", state } satisfies ToPage);
  };
  const isVisible = (): boolean => view.visible;
  const panel: Panel = {
    session,
    subscriptions: [],
    chat: new ShownChat(host, "", push, isVisible),
    push,
    open(given, stay): void {
      const path = given && realPath(given);
      const choices = remembered(host.roots(), "choices");
      if (path !== (choices.all().chat ?? "")) choices.add("chat", path);
      panel.chat.dispose();
      panel.chat = new ShownChat(host, path, push, isVisible);
      const opened = { path, draft: readDraft(host.roots(), path) };
      panel.chat.publish({ page: stay ? page : "chat", opened, found: {} });
    },
  };
  const chatInSight = (): string | undefined =>
    view.visible && page === "chat" ? panel.chat.path : undefined;
  const waiting = announceWaiting(view, panel);
  const changing = followSettings(panel);
  const reveal = (path?: string): void => {
    // Opened anew, the chat would lose an edit that is under way in it.
    const isShown = path && realPath(path) === panel.chat.path;
    if (path !== undefined && !isShown) panel.open(path);
    push({ page: "chat", focus: Date.now() });
  };

  serve(webview, {
    ...configHandlers(host, changing),
    ...settingsHandlers(session, changing),
    ...historyHandlers(panel),
    ...transcriptHandlers(panel),
    ...runHandlers(panel),
    ...composerHandlers(panel),
    ...setupHandlers(panel),
    ...reviewHandlers(panel),
    ready(): void {
      const last = remembered(host.roots(), "choices").all().chat;
      panel.open(last && existsSync(last) ? last : "");
      waiting.announce();
      setPresence({ chatInSight, reveal });
    },
    showPage(next): void {
      push({ page: next });
      if (next === "chat") panel.chat.refresh();
    },
    openChat: (path = "") => reveal(path),
    openLink: (target) => openLink(target, host.roots(), panel.chat.path),
    openFolder: () => vscode.commands.executeCommand("vscode.openFolder"),
    copy: (text) => vscode.env.clipboard.writeText(text),
    insertCode,
  });

  panel.subscriptions.push(
    waiting,
    view.onDidChangeVisibility(() => view.visible && panel.chat.refresh()),
    // A command may have changed a setting. A run fires this too often to read the settings each time.
    statusChanged.event(() => runs.size === 0 && panel.chat.refresh()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && panel.chat.refresh()),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      const { path } = panel.chat;
      const moved = path && files.find(({ oldUri }) => isInside(realPath(oldUri.fsPath), path));
      if (!moved) return;
      const now = realPath(join(moved.newUri.fsPath, relative(realPath(moved.oldUri.fsPath), path)));
      moveDraft(host.roots(), path, now);
      panel.open(now, "stay");
    }),
  );
  view.onDidDispose(() => {
    setPresence();
    vscode.Disposable.from(panel.chat, ...panel.subscriptions).dispose();
  });
  const folder = vscode.Uri.joinPath(vscode.Uri.file(import.meta.dirname), "webview");
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = pageHtml(webview, folder);
}

function serve(webview: vscode.Webview, handlers: Handlers<Requests>): void {
  const answerTo = async ({ id, name, values }: ToExtension): Promise<ToPage> => {
    try {
      return { type: "answer", id, value: await Reflect.apply(handlers[name], undefined, values) };
    } catch (error) {
      if (error instanceof Error && !(error instanceof Failure)) output().appendLine(`\n${error.stack}`);
      return { type: "failure", id, message: messageOf(error) };
    }
  };
  webview.onDidReceiveMessage(async (request: ToExtension) => webview.postMessage(await answerTo(request)));
}
