import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isInside } from "../../common/paths.ts";
import { looseMatcher } from "../../policy/command-pattern.ts";
import { listed } from "../../policy/strings.ts";
import { timeStampedName } from "../../storage/chat-folders.ts";
import { dataFolder } from "../../storage/folders.ts";
import { writeAtomically } from "../../storage/held-files.ts";
import { isLocked } from "../../storage/lock.ts";
import { writePrivateFile } from "../../storage/private-files.ts";
import { statsAt } from "../../storage/stats.ts";
import { type Copy, copyAtRest, copyOfRunning, isRewritten } from "./chat-copies.ts";
import { attempt, resolved, storeFolder } from "./files.ts";
import { isInstalled } from "./protected-paths.ts";
import { type CommandLine, isFormatter } from "./running-chats.ts";
import { type Listing, surveyRoots } from "./survey.ts";

// Checkpoints leave chats out, yet `prettier --write .` or a recursive `sed` rewrites every one in the workspace.
// They cannot be read-only, as git must replace them, nor always be put back, as the edit may be the user's.

/** Keeps the old version of each chat that one command rewrites or removes. */
export interface ChatWatch {
  /** For a background command: deals with what has happened so far, and goes on from the chats as they are now. */
  renew(): Promise<void>;
  /** Call it when the command has ended. */
  end(): void;
  /** What the model has yet to be told. */
  takeNotes(): string[];
}

interface Watched extends CommandLine {
  readonly roots: readonly string[];
  readonly background?: boolean;
  /** The sandbox's survey of the roots. It keeps running chats read-only, so they need no copy. */
  readonly confinedTo?: readonly Listing[];
}

/** Git holds what these replace. */
const movesByGit = looseMatcher(["git checkout|switch|merge|pull|rebase|cherry-pick|revert|stash|mv"]);
/** The nearest to each root, which may be a whole disk. */
const MOST_FOLDERS = 20_000;

export async function watchChats(watched: Watched): Promise<ChatWatch> {
  const { roots, background, confinedTo } = watched;
  const look = (): Promise<Listing[]> =>
    surveyRoots(roots, (folder) => !isInstalled(folder, roots), MOST_FOLDERS);
  let copies = copiesIn(confinedTo ?? (await look()), !confinedTo && !background);
  let hasEnded = false;
  const notes: string[] = [];
  return {
    async renew(): Promise<void> {
      const listings = await look();
      if (hasEnded) return;
      notes.push(...keepRewritten(copies, watched));
      copies = copiesIn(listings, false);
    },
    end(): void {
      hasEnded = true;
      notes.push(...keepRewritten(copies.splice(0), watched));
    },
    takeNotes: () => notes.splice(0),
  };
}

function copiesIn(listings: readonly Listing[], withRunning: boolean): Copy[] {
  const [data, store] = [resolved(dataFolder()), storeFolder()];
  const copy = (chat: string): Copy | undefined =>
    attempt(() => copyAtRest(chat, store) ?? (withRunning ? copyOfRunning(chat) : undefined));
  return listings.flatMap(({ path, chats }) =>
    chats.length === 0 || isInside(data, path) ? [] : chats.flatMap((chat) => copy(chat) ?? []),
  );
}

/** Returns what to tell the model. */
function keepRewritten(copies: readonly Copy[], { command, programs, background }: Watched): string[] {
  const rewritten = copies.filter((copy) => !(background && copy.isKept) && attempt(() => isRewritten(copy)));
  if (rewritten.length === 0) return [];
  const runs = (matches: (words: readonly string[]) => boolean): boolean =>
    programs.some(({ words }) => matches(words));
  const folder = join(resolved(dataFolder()), "recovered", timeStampedName());
  const restored: Copy[] = [];
  const kept: Copy[] = [];
  for (const copy of rewritten)
    attempt(() => {
      const { chat } = copy;
      const isMeant = command.includes(basename(chat)) || runs(movesByGit);
      // Beside a background command, the user has had time to tidy a chat by hand.
      const restores = !isMeant && !background && runs(isFormatter) && isOnlyReformatted(copy);
      // The version that gives way, whichever it is. A drive's colon can be in no folder's name.
      writePrivateFile(
        join(folder, chat.replace(/^(\w):/, "$1")),
        restores ? readFileSync(chat) : copy.read(),
      );
      if (restores) writeAtomically(chat, copy.read());
      copy.isKept = !restores;
      if (!isMeant) (restores ? restored : kept).push(copy);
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
function isOnlyReformatted({ chat, read }: Copy): boolean {
  if (!statsAt(chat)?.isFile() || resolved(chat) !== chat || isLocked(chat)) return false;
  const words = (bytes: Buffer): string => `${bytes}`.replace(/\d{1,9}[.)] |[^\p{L}\p{N}<=!&]/gu, "");
  return words(readFileSync(chat)) === words(read());
}
