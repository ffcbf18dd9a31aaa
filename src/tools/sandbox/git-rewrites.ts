import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isInside } from "../../common/paths.ts";
import type { GitRewrites } from "../../policy/effect.ts";
import { byName } from "../../policy/shell/programs/behaviour.ts";
import { type Arguments, readArguments } from "../../policy/shell/programs/options.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { resolved } from "./files.ts";
import { type GitQueries, queriesIn } from "./git-queries.ts";
import { repositoryFolder } from "./repositories.ts";

interface Subcommand {
  /** Its options that take a value. */
  readonly valued?: string;
  /** The files that it may write, from the top of its checkout. Too many is better than too few. */
  forecast(git: GitQueries, given: Given): Promise<string[]>[];
}

interface Given extends Arguments {
  /** Its operands all stand after `--`. */
  readonly onlyPaths: boolean;
}

const CREATES = "-b -B -c -C --create --force-create";
const STRATEGY = "--strategy -X --strategy-option";
const CONFIG = ".git/config";

const SUBCOMMANDS = byName<Subcommand>({
  "checkout switch": { valued: `${CREATES} --orphan`, forecast: (git, given) => [checkOut(git, given)] },
  restore: {
    valued: "-s --source",
    forecast: (git, { operands, has, valuesOf }) =>
      has("-S --staged") && !has("-W --worktree")
        ? []
        : [git.edited(operands), git.between("HEAD", valuesOf("-s --source")[0] ?? "HEAD", operands)],
  },
  reset: {
    forecast: (git, { operands: [target = "HEAD"], has }) =>
      has("--hard --merge --keep") ? [git.edited(), git.between("HEAD", target)] : [],
  },
  pull: { forecast: (git, given) => [git.inCommits(["HEAD..@{upstream}"]), setAside(git, given)] },
  merge: {
    valued: `-m --message -F --file -s ${STRATEGY}`,
    forecast: (git, given) => [
      ...operandsOr("@{upstream}", given).map((other) => git.inCommits([`HEAD..${other}`])),
      setAside(git, given),
    ],
  },
  rebase: {
    valued: `--onto -x --exec -s ${STRATEGY}`,
    forecast: (git, given) => [rebase(git, given), setAside(git, given)],
  },
  "cherry-pick revert": {
    valued: `-m --mainline ${STRATEGY}`,
    forecast: (git, given) => [
      git.inCommits(given.has("--continue --skip") ? git.stillToApply() : given.operands),
      ...given
        .valuesOf("-m --mainline")
        .flatMap((parent) => given.operands.map((merge) => git.between(`${merge}^${parent}`, merge))),
      setAside(git, given),
    ],
  },
  stash: { valued: "-m --message", forecast: stash },
  branch: { forecast: (git, given) => [tracking(git, given.operands[1], given)] },
  // lint-staged and pre-commit take all edits out of the tree, and put them back.
  commit: {
    valued: "-m --message -F --file -C -c",
    forecast: (git, { has }) =>
      has("-n --no-verify")
        ? []
        : [git.hasHook("pre-commit").then((isHooked) => (isHooked ? git.edited() : []))],
  },
});

/** As the repository stands now. Undefined where git rewrites nothing, or cannot write to its own folder. */
export async function gitRewrites(
  [name = "", ...args]: readonly string[],
  folder: string,
  roots: readonly string[],
): Promise<GitRewrites | undefined> {
  const subcommand = SUBCOMMANDS.get(name);
  const here = resolved(folder);
  const checkout = checkoutOf(here);
  if (!subcommand || !checkout || !repositoryFolder(here, resolved(homedir()))) return undefined;
  const pathspec = (word: string): string =>
    word.startsWith(":") || !isInside(checkout, resolve(here, word)) ? checkout : resolve(here, word);
  const read = readArguments(
    args.map((arg) => (arg === "-" ? "@{-1}" : arg)),
    subcommand.valued,
  );
  const given = { ...read, onlyPaths: args.at(-1 - read.operands.length) === "--" };
  const names = new Set(
    (await Promise.all(subcommand.forecast(queriesIn(checkout, roots, pathspec), given))).flat(),
  );
  // To the policy, git's config lies where git runs.
  return { checkout, paths: [...names].map((name) => join(name === CONFIG ? here : checkout, name)) };
}

async function checkOut(git: GitQueries, given: Given): Promise<string[]> {
  if (given.onlyPaths) return git.edited(given.operands);
  const [first = "HEAD", ...paths] = given.operands;
  if (await git.isCommit(first)) {
    const discards = paths.length > 0 || given.has("-f --force --discard-changes");
    return [
      ...(await git.between("HEAD", first, paths)),
      ...(discards ? await git.edited(paths) : []),
      ...(given.has(CREATES) ? await tracking(git, first, given) : []),
    ];
  }
  // A name that only a remote has becomes a new branch that tracks it.
  const guessed = await git.remoteBranch(`*/${first}`);
  return guessed ? [CONFIG, ...(await git.between("HEAD", guessed))] : git.edited(given.operands);
}

async function tracking(git: GitQueries, start: string | undefined, { has }: Arguments): Promise<string[]> {
  return start !== undefined && !has("--no-track") && (await git.remoteBranch(start)) ? [CONFIG] : [];
}

function stash(git: GitQueries, { operands, has }: Arguments): Promise<string[]>[] {
  const [action = "push", ...rest] = operands;
  if (/^(drop|clear|create|store)$/.test(action)) return [];
  if (/^(pop|apply|branch)$/.test(action)) {
    const entry = (rest[action === "branch" ? 1 : 0] ?? "0").replace(/^\d+$/, "stash@{$&}");
    return [git.between(`${entry}^`, entry), git.inCommits([`${entry}^3`])];
  }
  const paths = action === "save" ? [] : action === "push" ? rest : operands;
  return [git.edited(paths), ...(has("-u --include-untracked -a --all") ? [git.untracked(paths)] : [])];
}

async function rebase(git: GitQueries, given: Arguments): Promise<string[]> {
  if (given.has("--continue --skip")) return git.inCommits(git.stillToApply());
  if (given.has("--abort")) return git.between("HEAD", "ORIG_HEAD");
  const others = [...operandsOr("@{upstream}", given), ...given.valuesOf("--onto")];
  return (await Promise.all(others.map((other) => git.inCommits([`HEAD...${other}`])))).flat();
}

/** The edits that git stashes by itself, or throws away. */
async function setAside(git: GitQueries, { has }: Arguments): Promise<string[]> {
  return has("--autostash --abort --skip") || (!has("--continue") && (await git.stashesByItself()))
    ? git.edited()
    : [];
}

function operandsOr(fallback: string, { operands }: Arguments): readonly string[] {
  return operands.length > 0 ? operands : [fallback];
}
