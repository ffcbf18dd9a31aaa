import { constants, copyFileSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { isInside } from "../../common/paths.ts";
import { looseMatcher } from "../../policy/command-pattern.ts";
import { listed } from "../../policy/strings.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writeAtomically } from "../../storage/held-files.ts";
import { isLocked } from "../../storage/lock.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { statsAt } from "../../storage/stats.ts";
import { attempt, ensureFolder, resolved } from "./files.ts";
import { type CommandLine, isFormatter } from "./running-chats.ts";
import type { Listing } from "./survey.ts";

// Checkpoints leave chats out, yet `prettier --write .` or a recursive `sed` rewrites every one in the workspace.
// They cannot be read-only, as git must replace them, nor always be put back, as the edit may be the user's.

interface Copy {
  readonly chat: string;
  readonly version: string;
  readonly path: string;
}

/** Git holds what these replace. */
const movesByGit = looseMatcher(["git checkout|switch|merge|pull|rebase|cherry-pick|revert|stash|mv"]);

const latestCopies = new Map<string, Copy>();

/** Copies the chats that are at rest. Returns what keeps those that were rewritten since, and tells the model. */
export function watchOtherChats(
  listings: readonly Listing[],
  { command, programs }: CommandLine,
): () => string[] {
  const data = resolved(dataFolder());
  const copies = listings.flatMap(({ path, chats }) =>
    chats.length === 0 || isInside(data, path) ? [] : chats.flatMap((chat) => copyOf(chat) ?? []),
  );
  const runs = (matches: (words: readonly string[]) => boolean): boolean =>
    programs.some(({ words }) => matches(words));
  const isMeant = ({ chat }: Copy): boolean => command.includes(basename(chat)) || runs(movesByGit);
  return () => {
    const rewritten = copies.splice(0).filter((copy) => attempt(() => isRewritten(copy)));
    const folder = join(data, "recovered", timeStampedName());
    const restored: Copy[] = [];
    const kept: Copy[] = [];
    for (const copy of rewritten)
      attempt(() => {
        const { chat, path } = copy;
        const restores = !isMeant(copy) && runs(isFormatter) && isOnlyReformatted(copy);
        // The version that gives way, whichever it is.
        writePrivateFile(join(folder, chat), readFileSync(restores ? chat : path));
        if (restores) writeAtomically(chat, readFileSync(path));
        if (!isMeant(copy)) (restores ? restored : kept).push(copy);
      });
    return [
      ...noteOn(
        restored,
        `were reformatted, which corrupts them, and have been put back. What they held meanwhile is in ${folder}.`,
      ),
      ...noteOn(
        kept,
        `were rewritten or removed while this ran. Tell the user that the old versions are in ${folder}.`,
      ),
    ];
  };
}

function noteOn(copies: readonly Copy[], what: string): string[] {
  const names = listed(
    copies.map(({ chat }) => chat),
    ", ",
  );
  return names
    ? [`The user's chats ${names} ${what} Keep *.chat.md out of such commands, as by .prettierignore.`]
    : [];
}

/** A formatter changes spaces, punctuation and the numbers of lists. A person changes words and operators. */
function isOnlyReformatted({ chat, path }: Copy): boolean {
  const words = (file: string): string =>
    readFileSync(file, "utf8").replace(/\d{1,9}[.)] |[^\p{L}\p{N}<=!&]/gu, "");
  return versionOf(chat) !== undefined && resolved(chat) === chat && words(chat) === words(path);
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
