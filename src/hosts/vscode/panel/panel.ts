import type * as vscode from "vscode";
import type { State } from "../../webview/protocol.ts";
import type { Session } from "../session.ts";
import type { ShownChat } from "./shown-chat.ts";

/** What the handlers of the page's requests share. It lives as long as its webview. */
export interface Panel {
  readonly session: Session;
  readonly subscriptions: vscode.Disposable[];
  /** The one on the chat page. */
  chat: ShownChat;
  /** Shows this chat on the chat page. An empty path is a new chat. With `stay`, the present page stays in front. */
  open(path: string, stay?: "stay"): void;
  push(state: Partial<State>): void;
}
