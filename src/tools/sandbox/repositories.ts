import { basename, dirname, join, resolve } from "node:path";
import { checkoutOf } from "../../storage/checkout.ts";
import { statsAt } from "../../storage/stats.ts";
import { entriesOf, resolved, smallFile } from "./files.ts";

/** Where a checkout's `.git` leads: it is a pointer in a linked worktree and in a submodule. */
export function gitFolderOf(checkout: string): string {
  const dotGit = join(checkout, ".git");
  const pointer = smallFile(dotGit)
    ?.toString()
    .replace(/^gitdir: /, "")
    .trim();
  return resolved(pointer ? resolve(checkout, pointer) : dotGit);
}

/**
 * The folder that a commit in `root` writes to. A command can write any pointer, so one counts only when the
 * folder that it names points back.
 */
export function repositoryFolder(root: string, home: string): string | undefined {
  const checkout = checkoutOf(root);
  if (checkout === undefined || (checkout === home && root !== home)) return undefined;
  const dotGit = join(checkout, ".git");
  if (statsAt(dotGit)?.isDirectory()) return dotGit;
  const folder = gitFolderOf(checkout);
  const leadsTo = (route: string | undefined, path: string): boolean =>
    route !== undefined && resolved(resolve(folder, route.trim())) === path;
  if (
    isWorktreeFolder(folder) &&
    leadsTo(smallFile(join(folder, "gitdir"))?.toString(), dotGit) &&
    statsAt(join(folder, "../../objects"))
  )
    return dirname(dirname(folder));
  const config = smallFile(join(folder, "config"))?.toString() ?? "";
  return leadsTo(/^\s*worktree = (.+)$/m.exec(config)?.[1], checkout) ? folder : undefined;
}

export function hooksIn(folder: string): string[] {
  return (entriesOf(folder) ?? []).flatMap(({ name }) =>
    name.endsWith(".sample") ? [] : join(folder, name),
  );
}

export function isWorktreeFolder(folder: string): boolean {
  return basename(dirname(folder)) === "worktrees";
}

/** A git folder, and those of its worktrees and submodules, each of which has its own config. */
export function gitFoldersUnder(folder: string): string[] {
  const within = (parent: string): string[] =>
    (entriesOf(parent) ?? [])
      .filter((entry) => entry.isDirectory())
      .map((entry) => join(parent, entry.name))
      .flatMap((path) => (statsAt(join(path, "HEAD")) ? gitFoldersUnder(path) : within(path)));
  const parents = ["worktrees", "modules"].map((name) => join(folder, name));
  return [folder, ...parents.filter((path) => statsAt(path)?.isDirectory()).flatMap(within)];
}
