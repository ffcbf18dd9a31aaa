import * as vscode from "vscode";
import { peekSettings } from "../../../app/settings/load.ts";
import { messageOf } from "../../../common/failure.ts";
import { currentLanguage } from "../../../common/language.ts";
import type { Handlers, Requests, ToExtension, ToPage } from "../../webview/protocol.ts";
import type { Session } from "../session.ts";
import { pageHtml } from "./page-html.ts";
import { pagesHandlers } from "./pages/handlers.ts";
import type { Panel } from "./panel.ts";

export function showPanelIn(view: vscode.WebviewView, session: Session): void {
  const { webview } = view;
  const post = (message: ToPage): void => void webview.postMessage(message);
  const panel: Panel = {
    session,
    subscriptions: [],
    push: (state) => post({ type: "state", state }),
    refresh(): void {
      const hasModel = peekSettings(session.host).apiConfigs.size > 0;
      panel.push({ hasModel, language: currentLanguage() });
    },
  };
  const handlers: Handlers<Requests> = {
    ...pagesHandlers(panel),
    ready(): void {
      panel.refresh();
      panel.push({ page: "chat" });
    },
    showPage: (page) => panel.push({ page }),
    openChat: () => panel.push({ page: "chat" }),
    openLink(): void {},
    copy: (text) => vscode.env.clipboard.writeText(text),
    insertCode(): void {},
  };
  webview.onDidReceiveMessage(async ({ id, name, values }: ToExtension) => {
    try {
      post({ type: "answer", id, value: await Reflect.apply(handlers[name], undefined, values) });
    } catch (error) {
      post({ type: "failure", id, message: messageOf(error) });
    }
  });
  view.onDidDispose(() => vscode.Disposable.from(...panel.subscriptions).dispose());
  const folder = vscode.Uri.joinPath(vscode.Uri.file(import.meta.dirname), "webview");
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = pageHtml(webview, folder);
}
