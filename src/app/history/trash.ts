import { constants, cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { Failure } from "../../common/failure.ts";
import { deletedChatsFolder, stateFolder, timeStampedName } from "../../storage/chat-folders.ts";
import { namesIn } from "../../storage/data-folder.ts";
import { readChatTextOrEmpty } from "../../storage/disk-file.ts";
import { makePrivateFolder, readRecord, writePrivateFile } from "../../storage/private-files.ts";
import { move } from "../../tools/builtin/trash.ts";
import { readChat } from "../chat-settings.ts";
import { fileOrFolderOf, isOwn, replaceWith, sharedIn } from "./chat-files.ts";
import { titleOf } from "./facts.ts";
import { strings } from "./strings.ts";
import type { DeletedChat } from "./view.ts";
import { withChatLock } from "./with-lock.ts";

/** `moved` is the chat's file or its folder. */
const entrySchema = v.object({ path: v.string(), moved: v.string(), title: v.string(), deleted: v.number() });

export function deleteChat(path: string): Promise<DeletedChat> {
  return withChatLock(path, async () => {
    const id = timeStampedName();
    const place = join(deletedChatsFolder(), id);
    const entry = {
      path,
      moved: fileOrFolderOf(path),
      title: titleOf(readChat(readChatTextOrEmpty(path))),
      deleted: Date.now(),
    };
    writePrivateFile(join(place, "entry.json"), JSON.stringify(entry));
    // The chats that stay may be moved, slimmed or evicted before this one is put back.
    if (isOwn(path) && entry.moved === path)
      copyMissing(dirname(path), join(place, "shared"), sharedIn(dirname(path)));
    await move(entry.moved, join(place, "content"));
    await replaceWith(stateFolder(path), join(place, "state"));
    return { id, ...entry };
  });
}

/** The latest first. */
export async function deletedChats(): Promise<DeletedChat[]> {
  const chats = (await namesIn(deletedChatsFolder())).flatMap((id) => entryOf(id) ?? []);
  return chats.map(({ moved: _, ...chat }) => chat).sort((a, b) => b.deleted - a.deleted);
}

/** Puts it back where it lay, and returns that path. */
export async function undeleteChat(id: string): Promise<string> {
  const entry = entryOf(id);
  if (!entry) throw new Failure(strings.notInTrash(id));
  if (existsSync(entry.path)) throw new Failure(strings.placeTaken(entry.path));
  const place = join(deletedChatsFolder(), id);
  const [content, folder] = [join(place, "content"), dirname(entry.path)];
  const isWholeFolder = entry.moved !== entry.path;
  // A branch that was put back earlier may have made the folder anew.
  const shared = isWholeFolder ? content : join(place, "shared");
  mkdirSync(folder, { recursive: true, mode: isOwn(entry.path) ? 0o700 : undefined });
  if (existsSync(shared)) copyMissing(shared, folder, sharedIn(shared));
  await move(isWholeFolder ? join(content, basename(entry.path)) : content, entry.path);
  makePrivateFolder(dirname(stateFolder(entry.path)));
  await replaceWith(join(place, "state"), stateFolder(entry.path));
  rmSync(place, { recursive: true });
  return entry.path;
}

/** Only the chats that the person was shown. */
export function emptyTrash(shown: readonly DeletedChat[]): void {
  for (const { id } of shown) rmSync(join(deletedChatsFolder(), id), { recursive: true, force: true });
}

function copyMissing(from: string, to: string, names: readonly string[]): void {
  const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
  for (const name of names) cpSync(join(from, name), join(to, name), options);
}

function entryOf(id: string): (DeletedChat & { moved: string }) | undefined {
  const place = join(deletedChatsFolder(), basename(id));
  const read = v.safeParse(entrySchema, readRecord(join(place, "entry.json")));
  return read.success && existsSync(join(place, "content")) ? { id, ...read.output } : undefined;
}
