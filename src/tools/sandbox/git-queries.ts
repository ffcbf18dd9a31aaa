import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isChatPath } from "../../common/chat-path.ts";
import { isLocked } from "../../storage/lock.ts";
import { statsAt } from "../../storage/stats.ts";
import { smallFile } from "./files.ts";
import { git } from "./git.ts";
import { gitFolderOf } from "./repositories.ts";

/** What a repository can be asked. A list is empty when git does not know a revision; no `paths` means all. */
export interface GitQueries {
  isCommit(revision: string): Promise<boolean>;
  /** The first that matches a pattern such as `origin/main`. */
  remoteBranch(pattern: string): Promise<string | undefined>;
  between(from: string, to: string, paths?: readonly string[]): Promise<string[]>;
  inCommits(revisions: readonly string[]): Promise<string[]>;
  /** Staged or not. */
  edited(paths?: readonly string[]): Promise<string[]>;
  untracked(paths?: readonly string[]): Promise<string[]>;
  /** The commits that a stopped rebase, cherry-pick or revert has left. */
  stillToApply(): string[];
  stashesByItself(): Promise<boolean>;
  hasHook(name: string): Promise<boolean>;
}

const NAMES = ["-z", "--name-only", "--no-renames"];
/** Of `ls-files -v --debug`. `H` is a file that git has not been told to skip. */
const INDEX_ENTRY = /^H ([^\0]+)\0.*\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+)/gm;

/** None of these has git read a file of the working tree, which could run a filter outside the sandbox. */
export function queriesIn(
  checkout: string,
  roots: readonly string[],
  pathspec: (word: string) => string,
): GitQueries {
  const output = async (args: readonly string[]): Promise<string> =>
    `${await git(["-C", checkout, ...args], roots, "")}`;
  const answer = async (...args: string[]): Promise<string> => (await output(args)).trim();
  const ask = (
    options: string[],
    revisions: readonly string[],
    paths: readonly string[] = [],
  ): Promise<string> =>
    output([
      ...options,
      ...(revisions.length > 0 ? ["--end-of-options", ...revisions] : []),
      "--",
      ...paths.map(pathspec),
    ]);
  const names = async (...query: Parameters<typeof ask>): Promise<string[]> =>
    (await ask(...query)).split("\0").filter(Boolean);

  // In the sandbox, git takes a running chat for unchanged or ignored.
  const isSeen = (name: string): boolean => !isChatPath(name) || !isLocked(join(checkout, name));

  async function unstaged(paths?: readonly string[]): Promise<string[]> {
    const entries = (await ask(["ls-files", "-z", "-v", "--debug"], [], paths)).matchAll(INDEX_ENTRY);
    return [...entries].flatMap(([, name = "", seconds, nanoseconds, size]) => {
      const stats = statsAt(join(checkout, name));
      const indexed = Number(seconds) * 1e3 + Number(nanoseconds) / 1e6;
      const isSame = stats?.size === Number(size) && Math.abs(stats.mtimeMs - indexed) < 1;
      return isSame || stats?.isDirectory() || !isSeen(name) ? [] : name;
    });
  }

  return {
    isCommit: async (revision) => (await ask(["rev-list", "-1"], [revision])) !== "",
    remoteBranch: async (pattern) =>
      (await answer("for-each-ref", "--count=1", "--format=%(refname)", `refs/remotes/${pattern}`)) ||
      undefined,
    between: (from, to, paths) => names(["diff-tree", "-r", ...NAMES], [from, to], paths),
    inCommits: async (revisions) =>
      revisions.length > 0
        ? names(["log", "--no-walk", "--root", "--format=", "--no-show-signature", ...NAMES], revisions)
        : [],
    edited: async (paths) =>
      (
        await Promise.all([names(["diff-index", "--cached", ...NAMES], ["HEAD"], paths), unstaged(paths)])
      ).flat(),
    untracked: async (paths) =>
      (await names(["ls-files", "-z", "--others", "--exclude-standard"], [], paths)).filter(isSeen),
    stillToApply: () =>
      ["rebase-merge/git-rebase-todo", "sequencer/todo"].flatMap(
        (name) =>
          `${smallFile(join(gitFolderOf(checkout), name)) ?? ""}`.match(/(?<=^[a-z]+ )[0-9a-f]{4,64}\b/gm) ??
          [],
      ),
    stashesByItself: async () =>
      (await answer("config", "--bool", "--get-regexp", "^(rebase|merge)[.]autostash$")).includes(" true"),
    async hasHook(name): Promise<boolean> {
      const path = await answer("rev-parse", "--git-path", `hooks/${name}`);
      return path !== "" && existsSync(resolve(checkout, path));
    },
  };
}
