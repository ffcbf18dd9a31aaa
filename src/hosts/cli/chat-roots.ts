// A chat goes on in the folders that `--root` gave it. They are kept in the data folder, never in the chat.

import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { Host } from "../../app/host.ts";
import { latestOwnChat } from "../../app/own-chats.ts";
import { isInside } from "../../common/paths.ts";
import { ownChatsFolder, stateFolder } from "../../storage/chat-folders.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";
import { realPath } from "../../storage/real-path.ts";
import { remembered } from "../../storage/workspace-record.ts";
import { WrongUsage } from "./command.ts";
import { terminalHost } from "./host.ts";
import { strings } from "./strings.ts";
import { tell } from "./terminal/output.ts";

/** The host for a command on this chat: with the roots that are given, else with those of its last run. */
export function chatHost(path: string | undefined, given: readonly string[] | undefined): Host {
  const roots = !given && path && existsSync(path) ? readRecord(recordOf(path)) : undefined;
  if (roots === undefined || !v.is(v.array(v.string()), roots)) return terminalHost(given);
  const gone = roots.find((root) => !existsSync(root));
  if (gone) throw new WrongUsage(strings.rootIsGone(gone));
  tell(strings.rootsAsBefore(roots.join(", ")), "dim");
  return terminalHost(roots);
}

/** A chat that runs in just the current folder needs no record, and may move with its project. */
export function rememberRoots(path: string, roots: readonly string[]): void {
  const record = recordOf(path);
  if (roots.some((root) => root !== process.cwd())) {
    writePrivateFile(record, JSON.stringify(roots));
    if (isInside(ownChatsFolder(), path)) remembered([process.cwd()], "choices").add("chatWithRoots", path);
  } else if (existsSync(record)) rmSync(record);
}

/** Of the chats that were started in the current folder, with or without `--root`. */
export function latestChatHere(): string | undefined {
  const here = [process.cwd()];
  const changed = (path: string): number => statSync(path).mtimeMs;
  return [latestOwnChat(here), remembered(here, "choices").all().chatWithRoots]
    .flatMap((path) => (path && existsSync(path) ? path : []))
    .sort((a, b) => changed(b) - changed(a))[0];
}

function recordOf(path: string): string {
  return join(stateFolder(realPath(path)), "roots.json");
}
