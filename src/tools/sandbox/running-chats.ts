import { basename, dirname } from "node:path";
import { looseMatcher } from "../../policy/command-pattern.ts";
import type { ProgramRun } from "../../policy/effect.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { isLocked } from "../../storage/lock.ts";
import { statsAt } from "../../storage/stats.ts";
import { attempt, standIn } from "./files.ts";
import type { Rule } from "./layout.ts";
import { stagedContents } from "./staged-contents.ts";
import type { Listing } from "./survey.ts";

export interface CommandLine {
  readonly command: string;
  readonly programs: readonly ProgramRun[];
}

const PLACEHOLDER = "ChatMD keeps a running chat out of searches and formatters. Name it to see it.\n";

const FORMATTERS = ["prettier|dprint|mdformat|markdownlint*|oxfmt", "deno fmt"];

export const isFormatter = looseMatcher([
  ...FORMATTERS,
  "lint-staged",
  "npm|pnpm|yarn|bun run *format*|*fmt*|*prettier*|*lint*|*fix*",
  "pnpm|yarn|make *format*|*fmt*|*prettier*|*lint*|*fix*",
]);
/** Unlike the same programs as filters, these go through files. */
const isSweep = looseMatcher(["rg", "grep|egrep|fgrep -r|--recursive", "sed|perl -i|-i.*|-?i.*|--in-place"]);
const isCopier = looseMatcher(["cp|tar|zip|rsync", "git add|stash"]);
/** Any other program may be a script that runs git. */
const runsNoGit = looseMatcher([
  ...FORMATTERS,
  "grep|egrep|fgrep|rg|sed|perl|find|xargs|npx|cd|ls|cat|echo|true|head|tail|sort|uniq|cut|wc",
]);

/** The chats in these folders that any process is running. */
export function runningChatsIn(listings: readonly Listing[]): string[] {
  return listings
    .flatMap(({ chatsWithLock }) => chatsWithLock)
    .filter((chat) => attempt(() => isLocked(chat)));
}

/**
 * A running chat is read-only, and holds every word that a command searches for. Seen as it is, it would stop a
 * `grep -rl | xargs sed -i` half way, and where git tracks it, each stash. Git never sees the placeholder, which it
 * might commit.
 */
export async function chatStandIns(
  chats: readonly string[],
  { command, programs }: CommandLine,
  roots: readonly string[],
): Promise<Rule[]> {
  const lines = programs.map(({ words }) => words);
  const runsGit = lines.some(([program]) => program === "git");
  const passesOver = lines.some((words) => isSweep(words) || isFormatter(words)) && !lines.some(isCopier);
  const asksGit = runsGit || (passesOver && !lines.every(runsNoGit));
  const rules = chats.map(async (path): Promise<Rule[]> => {
    if (!statsAt(path)?.isFile() || command.includes(basename(path))) return [];
    const content = (asksGit && (await staged(path, roots))) || (passesOver && PLACEHOLDER);
    return content ? [{ kind: "protect", path, standIn: standIn(content) }] : [];
  });
  return (await Promise.all(rules)).flat();
}

async function staged(chat: string, roots: readonly string[]): Promise<Buffer | undefined> {
  const checkout = checkoutOf(dirname(chat));
  return checkout ? (await stagedContents(checkout, [chat], roots)).get(chat) : undefined;
}
