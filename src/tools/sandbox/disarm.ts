import { writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { statsAt } from "../../storage/stats.ts";
import { move, placeInTrash } from "../builtin/trash.ts";
import { resolved, smallFile } from "./files.ts";
import type { ProtectedPath } from "./protected-paths.ts";
import { hooksIn, isWorktreeFolder } from "./repositories.ts";

/** What must go for a new protected path to be harmless. `keep` is what may stay of a config file. */
export interface Hazard {
  readonly path: string;
  readonly keep?: string;
}

/** What `git init`, `git clone` and setting an author write. None of it names a program to run. */
const PLAIN_SETTINGS = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|worktree|sparsecheckout(cone)?)$/i,
  /^extensions\.(objectformat|refstorage|worktreeconfig|relativeworktrees)$/i,
  /^(user\.(name|email)|commit\.gpgsign|init\.defaultbranch|submodule\.(url|active))$/i,
  /^(remote\.(url|fetch|tagopt|promisor|partialclonefilter)|branch\.(remote|merge|rebase|vscode-merge-base))$/i,
];

/** A mount can guard only what exists, so what a command newly made is judged afterwards. */
export function hazardsOf({ kind, path, owner }: ProtectedPath): Hazard[] {
  // The folder that a pointer leads to is judged by itself.
  if (kind === "pointer") return [];
  if (kind === "stray") return [{ path }];
  // Through a linked parent, the path may be the user's own file somewhere else. The link is what is new.
  if (kind === "project") return [{ path: resolved(dirname(path)) === dirname(path) ? path : dirname(path) }];
  if (basename(path) === "hooks")
    return (statsAt(path)?.isDirectory() ? hooksIn(path) : [path]).map((hook) => ({ path: hook }));
  const text = smallFile(path)?.toString();
  if (text === undefined) return [{ path }];
  if (basename(path) === "commondir") return isWorktreeFolder(owner) && text === "../..\n" ? [] : [{ path }];
  const keep = plainSettings(text);
  return keep === text ? [] : [{ path, keep }];
}

export function plainSettings(config: string): string {
  let section = "";
  const isPlain = (line: string): boolean => {
    const header = /^\[(\w+)( "[^"\\]*")?\]$/.exec(line)?.[1];
    if (header) section = header;
    if (header || line === "") return true;
    const key = /^[ \t]*([\w-]+) = [^\\]*$/.exec(line)?.[1];
    return key !== undefined && PLAIN_SETTINGS.some((plain) => plain.test(`${section}.${key}`));
  };
  return config.split("\n").filter(isPlain).join("\n");
}

/** Moves rather than deletes, since it may have been a person who made it. Returns where it went. */
export async function disarm({ path, keep }: Hazard): Promise<string> {
  const destination = placeInTrash(path);
  await move(path, destination);
  if (keep !== undefined) writeFileSync(path, keep, { flag: "wx" });
  return destination;
}
