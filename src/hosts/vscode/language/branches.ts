import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import * as vscode from "vscode";
import { branchChat, branchForModels } from "../../../app/branches/branch.ts";
import { pointAt } from "../../../app/branches/point.ts";
import { strings } from "../../../app/language/strings.ts";
import { loadSettings } from "../../../app/settings/load.ts";
import type { Block } from "../../../chat/parse.ts";
import { isChatPath } from "../../../common/chat-path.ts";
import { Failure } from "../../../common/failure.ts";
import { configIfReadable, configuredModel } from "../../../config/named-config.ts";
import { bufferFile } from "../buffer/buffer-file.ts";
import { chatOf } from "../buffer/buffers.ts";
import { uriOf } from "../chat-documents.ts";
import { showAtEnd } from "../follow.ts";
import { refuseUnknownShare } from "../panel/editor-actions.ts";
import { pickMany } from "../person.ts";
import { startRun } from "../run-chat.ts";
import type { OpenChat } from "./documents.ts";

export async function branchFrom({ document }: OpenChat, block: Block): Promise<void> {
  await showAtEnd(await branchChat(bufferFile(document), pointAt(chatOf(document), block)));
}

export async function askAnother({ session, document }: OpenChat, message: Block): Promise<void> {
  const point = pointAt(chatOf(document), message);
  const settings = await loadSettings(session.host);
  if (settings.apiConfigs.size === 0) throw new Failure(strings.noConfigs);
  const configs = await pickMany(strings.whichConfigs, [...settings.apiConfigs.values()], (entry) => {
    const config = configIfReadable(entry);
    return { label: entry.name, detail: config && configuredModel(config) };
  });
  if (!configs?.length) return;
  const names = configs.map(({ name }) => name);
  for (const path of await branchForModels(bufferFile(document), point, names, settings))
    startRun(session, await showAtEnd(path, vscode.ViewColumn.Beside), { isSecondOpinion: true });
}

export async function openRelative(chat: OpenChat, target: string): Promise<void> {
  await vscode.window.showTextDocument(relativeOf(chat, target));
}

export async function compareWith(chat: OpenChat, target: string): Promise<void> {
  const [own, other] = [chat.document.uri, relativeOf(chat, target)];
  await vscode.commands.executeCommand(
    "vscode.diff",
    own,
    other,
    `${basename(own.path)} ↔ ${basename(other.path)}`,
  );
}

/** A note may come from anyone, so it leads only to a chat. */
function relativeOf({ path }: OpenChat, target: string): vscode.Uri {
  refuseUnknownShare(target, [path]);
  const relative = resolve(dirname(path), target);
  if (!isChatPath(relative) || !existsSync(relative)) throw new Failure(strings.noSuchChat(relative));
  return uriOf(relative);
}
