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
import type { Panel } from "../panel.ts";

/** How many chats a dialog has room to name. */
const NAMED = 12;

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
    await closeEditors(path);
    const moved = await moveChat(path, place);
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
    await saveExport(await exportChat(source, formatOf(place) ?? format), realPath(place));
    notify("info", strings.exported(place), { [strings.openExport]: command("vscode.open", uriOf(place)) });
  }

  return {
    labelChat(path, label): Promise<void> {
      // A run of this window takes an edit above its reply in its stride.
      if (!runAt(path)) refuseIfRunning(path);
      return changing(changeChatAt(path, (text) => labelEdit(text, label)));
    },
    deleteChat: (path) => changing(closeEditors(path).then(() => deleteChat(path))),
    undeleteChat: async (id) => void (await changing(undeleteChat(id))),
    emptyTrash: async () => void (await changing(confirmEmptyTrash(person.confirm, NAMED))),
    moveChat: (path) => changing(move(path)),
    exportChat: exportAs,
    historyLimits,
    setHistoryLimits: (limits) => changing(setLimits(limits, person.confirm, NAMED)),
    clearAllData: () => changing(clearAllData(host.roots(), person.confirm)),
  };
}

async function askPlace(suggested: string): Promise<string | undefined> {
  return (await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.file(suggested) }))?.fsPath;
}

/** A tab that stayed would bring the file back with its next save. */
async function closeEditors(path: string): Promise<void> {
  refuseIfRunning(path);
  const document = documentAt(path);
  if (document?.isDirty) throw new Failure(strings.unsavedEdits(path));
  const { tabGroups } = vscode.window;
  const shows = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.fsPath === document?.fileName;
  await tabGroups.close(
    tabGroups.all.flatMap(({ tabs }) => tabs.filter(shows)),
    true,
  );
}
