import type { Language } from "../../common/language.ts";
import type { ChatRequests, ChatState } from "./chat-protocol.ts";
import type { ConfigRequests, HistoryRequests, PagesState, SettingsRequests } from "./pages-protocol.ts";
import type { ReviewRequests, ReviewState } from "./review/protocol.ts";

export type Page = "chat" | "chats" | "settings";

interface ShellRequests {
  /** The page has loaded, and needs all of the state. */
  ready(): void;
  showPage(page: Page): void;
  /** Shows this chat on the chat page; with no path, a new one. */
  openChat(path?: string): void;
  /** A web address, or a path that may end in `:line`, `:line:column` or `#Lline`. */
  openLink(target: string): void;
  /** Asks which. */
  openFolder(): void;
  copy(text: string): void;
  /** In place of the selection, in the editor that was last used. */
  insertCode(text: string): void;
}

interface ShellState {
  readonly language: Language;
  readonly page: Page;
}

/** What the page may ask of the extension. Arguments and answers cross as JSON. */
export interface Requests
  extends ShellRequests,
    ChatRequests,
    ConfigRequests,
    SettingsRequests,
    HistoryRequests,
    ReviewRequests {}

/** What the extension pushes. Each key is replaced as a whole. */
export interface State extends ShellState, ChatState, PagesState, ReviewState {}

type Method = (...values: never[]) => unknown;

/** The extension's side of a group of requests. */
export type Handlers<Group extends Record<keyof Group, Method>> = {
  readonly [Name in keyof Group]: (
    ...values: Parameters<Group[Name]>
  ) => ReturnType<Group[Name]> | PromiseLike<ReturnType<Group[Name]>>;
};

export interface ToExtension {
  readonly id: number;
  readonly name: keyof Requests;
  readonly values: readonly unknown[];
}

export type ToPage =
  | { readonly type: "state"; readonly state: Partial<State> }
  | { readonly type: "answer"; readonly id: number; readonly value: unknown }
  | { readonly type: "failure"; readonly id: number; readonly message: string };
