import { constants, copyFileSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { isInside } from "../../common/paths.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import { dataFolder } from "../../storage/folders.ts";
import { isLocked } from "../../storage/lock.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { statsAt } from "../../storage/stats.ts";
import { attempt, ensureFolder, resolved } from "./files.ts";
import type { Listing } from "./survey.ts";

// Checkpoints leave chats out, yet `prettier --write .` or a recursive `sed` rewrites every one in the workspace.
// They cannot be read-only, as git must replace them, nor be put back unasked, as the edit may be the user's.

interface Copy {
  readonly chat: string;
  readonly version: string;
  readonly path: string;
}

/** Git holds what these replace. */
const MOVES_BY_GIT =
  /\bgit\b[^;&|\n]{0,200} (checkout|switch|merge|pull|rebase|cherry-pick|revert|stash|mv)\b/;
const MOST_NAMED = 5;

const latestCopies = new Map<string, Copy>();

/** Copies the chats that are at rest. Returns what keeps those that were rewritten since, and tells the model. */
export function watchOtherChats(listings: readonly Listing[], command: string): () => string[] {
  const data = resolved(dataFolder());
  const copies = listings.flatMap(({ path, chats }) =>
    chats.length === 0 || isInside(data, path) ? [] : chats.flatMap((chat) => copyOf(chat) ?? []),
  );
  return () => {
    const rewritten = copies.splice(0).filter((copy) => attempt(() => isRewritten(copy)));
    const folder = join(data, "recovered", timeStampedName());
    for (const { chat, path } of rewritten)
      attempt(() => writePrivateFile(join(folder, chat), readFileSync(path)));
    const unmeant = rewritten.map(({ chat }) => chat).filter((chat) => !command.includes(basename(chat)));
    if (unmeant.length === 0 || MOVES_BY_GIT.test(command)) return [];
    const names = unmeant.slice(0, MOST_NAMED).join(", ") + (unmeant.length > MOST_NAMED ? " and more" : "");
    return [
      `The user's chats ${names} were rewritten or removed while this ran. Tell the user that the old versions are in ${folder}. Formatters corrupt chats: keep *.chat.md out of such commands, as by .prettierignore.`,
    ];
  };
}

/** Each version is copied once, and its copy lapses with the sandbox's other files. */
function copyOf(chat: string): Copy | undefined {
  const version = versionOf(chat);
  const latest = latestCopies.get(chat);
  if (latest && latest.version === version && existsSync(latest.path)) return latest;
  if (!version || attempt(() => isLocked(chat))) return undefined;
  const folder = join(dataFolder(), "sandbox");
  const copy = { chat, version, path: join(folder, sha256(chat + version).slice(0, 32)) };
  ensureFolder(folder);
  attempt(() => copyFileSync(chat, copy.path, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE));
  latestCopies.set(chat, copy);
  return copy;
}

/** A chat that has only been continued has lost nothing. */
function isRewritten({ chat, version, path }: Copy): boolean {
  const now = versionOf(chat);
  if (now === version || isLocked(chat)) return false;
  const old = readFileSync(path);
  return !now || !readFileSync(chat).subarray(0, old.length).equals(old);
}

function versionOf(chat: string): string | undefined {
  const stats = statsAt(chat);
  return stats?.isFile() ? `${stats.size} ${stats.ctimeMs}` : undefined;
}
