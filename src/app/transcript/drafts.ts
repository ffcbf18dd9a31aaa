import { cpSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseJson } from "../../common/json.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { remembered } from "../../storage/workspace-record.ts";
import { withoutKeys } from "../../tools/workspace-keys.ts";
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

export function moveDraft(roots: readonly string[], from: string, to: string): void {
  const draft = readDraft(roots, from);
  saveDraft(roots, from, EMPTY);
  saveDraft(roots, to, draft);
}

export function pastedFolder(): string {
  return join(dataFolder(), "pasted");
}

/** Keeps what was pasted or dropped until it is sent, since its chat may not exist yet. */
export function keepPasted(name: string, data: string | Buffer): Attached {
  const safe = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "_").replace(/^\.+$/, "_") || "pasted";
  const path = join(pastedFolder(), timeStampedName(), safe);
  writePrivateFile(path, typeof data === "string" ? withoutKeys(data) : data);
  return { name: safe, path };
}

/** What was pasted moves in with its chat. If `send` rejects, it moves back, since the draft still names it. */
export async function sendAttached(
  attached: readonly Attached[],
  assetsFolder: string,
  send: (paths: string[]) => Promise<void>,
): Promise<void> {
  const placeOf = (path: string): string =>
    isPasted(path) ? join(assetsFolder, `pasted-${basename(dirname(path))}`, basename(path)) : path;
  const paths = attached.map(({ path }) => path);
  const pasted = paths.filter(isPasted);
  for (const path of pasted) cpSync(path, placeOf(path));
  pasted.forEach(discardAttachment);
  try {
    await send(paths.map(placeOf));
  } catch (error) {
    for (const path of pasted) {
      writePrivateFile(path, readFileSync(placeOf(path)));
      rmSync(dirname(placeOf(path)), { recursive: true });
    }
    throw error;
  }
}

/** Only a copy that `keepPasted` made is removed. */
export function discardAttachment(path: string): void {
  if (isPasted(path)) rmSync(dirname(resolve(path)), { recursive: true, force: true });
}

function isPasted(path: string): boolean {
  return dirname(dirname(resolve(path))) === pastedFolder();
}
