import { cpSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseJson } from "../../common/json.ts";
import { isInside } from "../../common/paths.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { remembered } from "../../storage/workspace-record.ts";
import type { Attached, Draft } from "./view.ts";

const EMPTY: Draft = { text: "", attachments: [] };

/** `chat` is a path, or empty for the chat that is not yet started. */
export function readDraft(roots: readonly string[], chat: string): Draft {
  return { ...EMPTY, ...(parseJson(remembered(roots, "drafts").all()[chat] ?? "{}") as Partial<Draft>) };
}

export function saveDraft(roots: readonly string[], chat: string, draft: Draft): void {
  const drafts = remembered(roots, "drafts");
  if (draft.text !== "" || draft.attachments.length > 0) drafts.add(chat, JSON.stringify(draft));
  else if (chat in drafts.all()) drafts.remove(chat);
}

export function pastedFolder(): string {
  return join(dataFolder(), "pasted");
}

/** Keeps what was pasted or dropped until it is sent, since its chat may not exist yet. */
export function keepPasted(name: string, data: string | Buffer): Attached {
  const safe = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "_").replace(/^\.+$/, "_") || "pasted";
  const path = join(pastedFolder(), timeStampedName(), safe);
  writePrivateFile(path, data);
  return { name: safe, path };
}

/** Where the attachment lies from now on: what was pasted moves in with its chat. */
export function settleAttachment(path: string, assetsFolder: string): string {
  if (!isInside(pastedFolder(), path)) return path;
  const moved = join(assetsFolder, `pasted-${basename(dirname(path))}`, basename(path));
  cpSync(path, moved);
  discardAttachment(path);
  return moved;
}

/** Only a copy that `keepPasted` made is removed. */
export function discardAttachment(path: string): void {
  if (dirname(dirname(path)) === pastedFolder()) rmSync(dirname(path), { recursive: true, force: true });
}
