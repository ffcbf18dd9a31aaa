import { existsSync, statSync } from "node:fs";
import type { Host } from "../../app/host.ts";
import { latestOwnChat, ownChatsIn } from "../../app/own-chats.ts";
import { isInside } from "../../common/paths.ts";
import { ownChatsFolder } from "../../storage/chat-folders.ts";
import { readChatRoots, recordChatRoots } from "../../storage/chat-roots.ts";
import { remembered } from "../../storage/workspace-record.ts";
import { WrongUsage } from "./command.ts";
import { terminalHost } from "./host.ts";
import { strings } from "./strings.ts";
import { tell } from "./terminal/output.ts";

/** The host for a command on this chat: with the roots that are given, else with those that it had. */
export function chatHost(path: string | undefined, given: readonly string[] | undefined): Host {
  const roots = !given && path && existsSync(path) ? readChatRoots(path) : undefined;
  if (!roots) return terminalHost(given);
  const gone = roots.find((root) => !existsSync(root));
  if (gone) throw new WrongUsage(strings.rootIsGone(gone));
  tell(strings.rootsAsBefore(roots.join(", ")), "dim");
  return terminalHost(roots);
}

/** For a chat that has yet to run. One in the data folder is also found from here, by `-c`, `list` and `search`. */
export function rememberRoots(path: string, roots: readonly string[]): void {
  recordChatRoots(path, roots);
  if (roots.length > 1 && isInside(ownChatsFolder(), path))
    remembered([process.cwd()], "started").add(ownChatsIn(roots), path);
}

/** The folders of the chats that were started here with several roots. None when roots are given. */
export function foldersStartedHere(given: readonly string[] | undefined): string[] {
  return given ? [] : Object.keys(remembered([process.cwd()], "started").all());
}

/** Of the chats that were started in the current folder, with it alone or with several roots. */
export function latestChatHere(): string | undefined {
  const here = [process.cwd()];
  const changed = (path: string): number => statSync(path).mtimeMs;
  return [latestOwnChat(here), ...Object.values(remembered(here, "started").all())]
    .flatMap((path) => (path && existsSync(path) ? path : []))
    .sort((a, b) => changed(b) - changed(a))[0];
}
