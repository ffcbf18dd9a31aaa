import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { branchChat } from "../../../app/branches/branch.ts";
import { pointAt } from "../../../app/branches/point.ts";
import { pastedFolder } from "../../../app/transcript/drafts.ts";
import {
  deleteTurn,
  planOnText,
  retryTurn,
  rewordTurn,
  type TurnPlace,
} from "../../../app/transcript/edits.ts";
import { imageAddress } from "../../../app/transcript/steps.ts";
import type { Edit } from "../../../chat/edit.ts";
import type { Chat } from "../../../chat/parse.ts";
import { isChatPath } from "../../../common/chat-path.ts";
import { expandHome } from "../../../common/paths.ts";
import { chatAssets } from "../../../storage/assets.ts";
import { realPath } from "../../../storage/real-path.ts";
import type { TranscriptRequests } from "../../webview/chat-protocol.ts";
import type { Handlers } from "../../webview/protocol.ts";
import { chatFileAt } from "../buffer/chat-at.ts";
import { startPanelRun } from "../run-chat.ts";
import { openFile, refuseUnknownShare } from "./editor-actions.ts";
import type { Panel } from "./panel.ts";

export function transcriptHandlers(panel: Panel): Handlers<TranscriptRequests> {
  async function changeTurn(id: number, plan: (chat: Chat, place: TurnPlace) => Edit): Promise<void> {
    panel.chat.refuseIfRunning();
    const place = panel.chat.transcript.placeOf(id);
    await panel.chat.change((text) => planOnText(text, (chat) => plan(chat, place)));
  }

  async function retry(id: number): Promise<void> {
    const { path } = panel.chat;
    await changeTurn(id, retryTurn);
    startPanelRun(panel.session, path);
  }

  return {
    showTurns(which): void {
      panel.chat.transcript.show(which);
      panel.chat.publish();
    },
    stepDetail: (id, call) => panel.chat.transcript.detailOf(id, call),
    async rewordTurn(id, text, again): Promise<void> {
      await changeTurn(id, (chat, place) => rewordTurn(chat, place, text));
      if (again) await retry(id);
    },
    deleteTurn: (id) => changeTurn(id, deleteTurn),
    retryTurn: retry,
    async branchFrom(id): Promise<void> {
      panel.chat.refuseIfRunning();
      const { path, transcript } = panel.chat;
      const point = pointAt(transcript.chat, transcript.placeOf(id).turn.block);
      panel.open(await branchChat(chatFileAt(path), point));
    },
    async openBeside(given): Promise<void> {
      refuseUnknownShare(given, [...panel.session.host.roots(), panel.chat.path]);
      const path = resolve(dirname(panel.chat.path), expandHome(given, homedir()));
      if (isChatPath(path) && existsSync(path)) panel.open(path);
      else await openFile(path);
    },
    thumbnail(path): string | undefined {
      const pasted = chatAssets(pastedFolder(), realPath(pastedFolder()));
      const asset = panel.chat.assets.read(path) ?? pasted.read(path);
      return asset && imageAddress(asset.bytes);
    },
  };
}
