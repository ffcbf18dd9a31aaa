import { basename, dirname, join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { statsAt } from "../../storage/stats.ts";
import { standIn } from "./files.ts";
import type { Rule } from "./layout.ts";
import { checkoutOf, gitFolderOf } from "./repositories.ts";
import { stagedContents } from "./staged-contents.ts";

const PLACEHOLDER = "ChatMD shows a running chat only to a command that names it.\n";

const standIns = new Map<string, { readonly stamp: number | undefined; readonly path: string }>();

/**
 * A running chat is read-only, and holds every word that a command searches for. Seen as it is, it would stop a
 * `grep -rl | xargs sed -i` half way, and where git tracks it, each stash and rebase.
 */
export function chatStandIns(
  chats: readonly string[],
  command: string,
  roots: readonly string[],
): Promise<Rule[]> {
  const unnamed = [...new Set(chats)].filter(
    (chat) => isInsideAny(roots, chat) && statsAt(chat)?.isFile() && !command.includes(basename(chat)),
  );
  return Promise.all(
    unnamed.map(async (path) => ({ kind: "protect", path, standIn: await standInFor(path, roots) })),
  );
}

async function standInFor(chat: string, roots: readonly string[]): Promise<string> {
  const checkout = checkoutOf(dirname(chat));
  const stamp = checkout ? statsAt(join(gitFolderOf(checkout), "index"))?.ctimeMs : undefined;
  const last = standIns.get(chat);
  if (last && last.stamp === stamp && statsAt(last.path)) return last.path;
  const staged = checkout ? await stagedContents(checkout, [chat], roots) : undefined;
  const path = standIn(staged?.get(chat) ?? PLACEHOLDER);
  standIns.set(chat, { stamp, path });
  return path;
}
