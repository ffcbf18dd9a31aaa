import * as vscode from "vscode";
import { listChats } from "../../../../app/history/list.ts";
import { searchChats } from "../../../../app/history/search.ts";
import { deletedChats } from "../../../../app/history/trash.ts";
import { handOff } from "../../../../app/long-work/handoff.ts";
import { ownChatFolders } from "../../../../app/own-chats.ts";
import { peekSettings } from "../../../../app/settings/load.ts";
import type { HistoryRequests } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import { chatTextAt } from "../../buffer/chat-at.ts";
import { uriOf } from "../../chat-documents.ts";
import { statusChanged } from "../../runs.ts";
import type { Panel } from "../panel.ts";
import { chatActionHandlers } from "./chat-actions.ts";
import { inOwnFolder, watch } from "./watch.ts";

const CHATS_AND_LOCKS = "**/{*.chat.md,.*.chat.md.lock}";
/** A running chat changes with every word. */
const SETTLE_MS = 500;

export function historyHandlers(panel: Panel): Handlers<HistoryRequests> {
  const { host } = panel.session;
  let chatsVersion = 0;
  const watched = new Set<string>();
  // One notice for each listing: a list that is no longer shown does not ask again, and so costs nothing.
  let listed = false;
  const announce = (): void => panel.push({ chatsVersion: ++chatsVersion });
  const changed = (): void => {
    if (listed) setTimeout(announce, SETTLE_MS);
    listed = false;
  };
  const startWatching = (): void => {
    panel.subscriptions.push(
      watch(CHATS_AND_LOCKS, changed),
      statusChanged.event(changed),
      vscode.workspace.onDidChangeWorkspaceFolders(changed),
    );
  };
  const watchOwn = (folder: string): void => {
    if (!watched.has(folder)) panel.subscriptions.push(watch(inOwnFolder(folder, CHATS_AND_LOCKS), changed));
    watched.add(folder);
  };
  return {
    ...chatActionHandlers(panel, announce),
    async listChats(query): Promise<ReturnType<HistoryRequests["listChats"]>> {
      if (watched.size === 0) startWatching();
      ownChatFolders(host.roots()).forEach(watchOwn);
      listed = true;
      const { chats, total } = await listChats(host.roots(), query);
      const placed = chats.map((chat) => ({
        ...chat,
        place: chat.own ? undefined : vscode.workspace.asRelativePath(chat.path),
      }));
      return { chats: placed, total };
    },
    searchChats: (query, limit) =>
      searchChats({ roots: host.roots(), assetsPath: peekSettings(host).assetsPath }, query, limit),
    deletedChats,
    openTurn(path, turn): void {
      panel.open(path);
      const id = panel.chat.transcript.reveal(turn);
      panel.chat.publish({ found: { id } });
    },
    handOffChat(path): void {
      panel.open(handOff(host.roots(), path, chatTextAt(path)));
      panel.push({ focus: Date.now() });
    },
    openAsFile: async (path) => void (await vscode.window.showTextDocument(uriOf(path), { preview: false })),
  };
}
