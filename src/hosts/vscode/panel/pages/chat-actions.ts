import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { EXPORT_FORMATS, exportChat, formatOf, saveExport } from "../../../../app/history/export.ts";
import { labelEdit } from "../../../../app/history/label.ts";
import { historyLimits } from "../../../../app/history/limits.ts";
import { moveChat, suggestedPlace } from "../../../../app/history/move.ts";
import { clearAllData, confirmEmptyTrash, setLimits } from "../../../../app/history/removals.ts";
import { strings } from "../../../../app/history/strings.ts";
import { deleteChat, undeleteChat } from "../../../../app/history/trash.ts";
import { refuseIfRunning } from "../../../../app/history/with-lock.ts";
import { peekSettings } from "../../../../app/settings/load.ts";
import { moveDraft } from "../../../../app/transcript/drafts.ts";
import { isChatPath } from "../../../../common/chat-path.ts";
import { Failure } from "../../../../common/failure.ts";
import { realPath } from "../../../../storage/real-path.ts";
import type { ChatActionRequests } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import { changeChatAt, chatTextAt } from "../../buffer/chat-at.ts";
import { documentAt, uriOf } from "../../chat-documents.ts";
import { command, notify } from "../../notices.ts";
import { person, pick } from "../../person.ts";
import { recoverAt } from "../../recovery.ts";
import { runAt } from "../../runs.ts";
import { tabsOf } from "../../tabs.ts";
import type { Panel } from "../panel.ts";
import { strings as panelStrings } from "../strings.ts";

/** How many chats a dialog has room to name. */
const MOST_NAMED = 12;

/** `announce` has the list drawn again. */
export function chatActionHandlers(panel: Panel, announce: () => void): Handlers<ChatActionRequests> {
  const { host } = panel.session;
  const folder = (): string => host.roots()[0] ?? homedir();
  const changing = async <T>(change: Promise<T>): Promise<T> => {
    const result = await change.finally(announce);
    if (panel.chat.path && !existsSync(panel.chat.path)) panel.open("", "stay");
    return result;
  };

  async function move(path: string): Promise<void> {
    const place = await askPlace(suggestedPlace(path, folder()));
    if (!place) return;
    if (place.scheme !== "file") throw new Failure(panelStrings.localPlace);
    await closeEditors(path);
    const moved = await moveChat(path, place.fsPath);
    moveDraft(host.roots(), path, moved);
    if (panel.chat.path === path) panel.open(moved, "stay");
  }

  async function exportAs(path: string): Promise<void> {
    const format = await pick(strings.askFormat, EXPORT_FORMATS, (it) => ({ label: strings[`${it}Format`] }));
    const suggested = suggestedPlace(path, folder()).replace(/chat\.md$/, format ?? "");
    const place = format && (await askPlace(suggested));
    if (!place) return;
    await recoverAt(path);
    const source = { path, text: chatTextAt(path), assetsPath: peekSettings(host).assetsPath };
    const saved = await saveExportAt(place, await exportChat(source, formatOf(place.path) ?? format));
    notify("info", strings.exported(place.fsPath), { [strings.openExport]: command("vscode.open", saved) });
  }

  return {
    labelChat(path, label): Promise<void> {
      // A run in this window goes on through an edit above its reply.
      if (!runAt(path)) refuseIfRunning(path);
      return changing(changeChatAt(path, (text) => labelEdit(text, label)));
    },
    deleteChat: (path) => changing(closeEditors(path).then(() => deleteChat(path))),
    undeleteChat: async (id) => void (await changing(undeleteChat(id))),
    emptyTrash: async () => void (await changing(confirmEmptyTrash(person.confirm, MOST_NAMED))),
    moveChat: (path) => changing(move(path)),
    exportChat: exportAs,
    historyLimits,
    setHistoryLimits: (limits) => changing(setLimits(limits, person.confirm, MOST_NAMED)),
    clearAllData: () => changing(clearAllData(host.roots(), person.confirm)),
  };
}

/** In a remote window, the dialog's "Show Local" leads to the window's own machine, whose scheme is not `file`. */
async function askPlace(suggested: string): Promise<vscode.Uri | undefined> {
  return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.file(suggested) });
}

async function saveExportAt(place: vscode.Uri, pieces: Iterable<string>): Promise<vscode.Uri> {
  if (place.scheme === "file") {
    await saveExport(pieces, realPath(place.fsPath));
    return uriOf(place.fsPath);
  }
  if (isChatPath(place.path)) throw new Failure(strings.exportOverChat(place.fsPath));
  await vscode.workspace.fs.writeFile(place, Buffer.from([...pieces].join("")));
  return place;
}

/** A tab that stayed would bring the file back with its next save. */
async function closeEditors(path: string): Promise<void> {
  refuseIfRunning(path);
  const document = documentAt(path);
  if (document?.isDirty) throw new Failure(strings.unsavedEdits(path));
  if (document) await vscode.window.tabGroups.close(tabsOf(document.uri), true);
}
