import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isInside } from "../../common/paths.ts";
import type { GitRewrites } from "../../policy/effect.ts";
import { byName } from "../../policy/shell/programs/behaviour.ts";
import { type Arguments, readArguments } from "../../policy/shell/programs/options.ts";
import { resolved } from "./files.ts";
import { type GitQueries, queriesIn } from "./git-queries.ts";
import { checkoutOf, repositoryFolder } from "./repositories.ts";

/** The files that a subcommand may write, from the top of its checkout. Too many is better than too few. */
type Forecast = (git: GitQueries, given: Arguments) => Promise<string[]>[];

const CREATES = "-b -B -c -C --create --force-create";
const VALUED = `${CREATES} -m --message -s --source --strategy -X --onto -x --exec --orphan`;
const CONFIG = ".git/config";

const FORECASTS = byName<Forecast>({
  "checkout switch": (git, given) => [checkOut(git, given)],
  restore: (git, { operands, has, valuesOf }) =>
    has("-S --staged") && !has("-W --worktree")
      ? []
      : [git.edited(operands), git.between("HEAD", valuesOf("-s --source")[0] ?? "HEAD", operands)],
  reset: (git, { operands: [target = "HEAD"], has }) =>
    has("--hard --merge --keep") ? [git.edited(), git.between("HEAD", target)] : [],
  pull: (git, given) => [git.inCommits(["HEAD..@{upstream}"]), ...setsEditsAside(git, given)],
  merge: (git, given) => [
    ...operandsOr("@{upstream}", given).map((other) => git.inCommits([`HEAD..${other}`])),
    ...setsEditsAside(git, given),
  ],
  rebase: (git, given) => {
    const start = given.has("--continue --skip --abort") ? "ORIG_HEAD" : "@{upstream}";
    const others = [...operandsOr(start, given), ...given.valuesOf("--onto")];
    return [...others.map((other) => git.inCommits([`HEAD...${other}`])), ...setsEditsAside(git, given)];
  },
  "cherry-pick revert": (git, given) => [git.inCommits(given.operands), ...setsEditsAside(git, given)],
  stash,
  branch: (git, given) => [tracking(git, given.operands[1], given)],
});

/** As the repository stands now. Undefined where git rewrites nothing, or cannot write to its own folder. */
export async function gitRewrites(
  [name = "", ...args]: readonly string[],
  folder: string,
  roots: readonly string[],
): Promise<GitRewrites | undefined> {
  const forecast = FORECASTS.get(name);
  const here = resolved(folder);
  const checkout = checkoutOf(here);
  if (!forecast || !checkout || !repositoryFolder(here, resolved(homedir()))) return undefined;
  const pathspec = (word: string): string =>
    word.startsWith(":") || !isInside(checkout, resolve(here, word)) ? checkout : resolve(here, word);
  const given = readArguments(
    args.map((arg) => (arg === "-" ? "@{-1}" : arg)),
    VALUED,
  );
  const names = new Set((await Promise.all(forecast(queriesIn(checkout, roots, pathspec), given))).flat());
  // To the policy, git's config lies where git runs.
  return { checkout, paths: [...names].map((name) => join(name === CONFIG ? here : checkout, name)) };
}

async function checkOut(git: GitQueries, given: Arguments): Promise<string[]> {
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

function setsEditsAside(git: GitQueries, { has }: Arguments): Promise<string[]>[] {
  return has("--autostash --abort --skip") ? [git.edited()] : [];
}

function operandsOr(fallback: string, { operands }: Arguments): readonly string[] {
  return operands.length > 0 ? operands : [fallback];
}
