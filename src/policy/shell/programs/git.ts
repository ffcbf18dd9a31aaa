import { isAbsolute } from "node:path";
import { isKnown } from "../word.ts";
import {
  type Behaviour,
  byName,
  dangerous,
  guessedPaths,
  NORMAL,
  type PathUse,
  pathUses,
  UNRESOLVED,
} from "./behaviour.ts";
import { type Arguments, type Option, readArguments } from "./options.ts";
import { behaviourBySpec, readBySpec, type Spec } from "./spec.ts";

const SHOWS: Spec = { operands: "read", text: "-S -G --grep --author --format --pretty", writes: "--output" };
const CHANGES: Spec = { operands: "any", text: "-m --message --author", reads: "-F --file" };

const SUBCOMMANDS = byName<Spec>({
  "log show whatchanged shortlog rev-list diff-tree diff-index diff-files": { ...SHOWS, reads: "-O" },
  diff: { ...SHOWS, reads: "-O", scans: "--no-index" },
  "status rev-parse describe cat-file ls-tree show-ref for-each-ref merge-base name-rev cherry": {
    operands: "read",
  },
  "count-objects version check-ignore": { operands: "text" },
  "ls-files": { operands: "list", text: "-x --exclude", reads: "-X" },
  "blame annotate": { operands: "read", text: "-L", reads: "-S --contents", writes: "--output" },
  grep: {
    operands: "read",
    pattern: "-e -f",
    text: "-e -A -B -C -m",
    reads: "-f",
    unless: "-O --open-files-in-pager",
    scans: "--untracked --no-index --no-exclude-standard",
    searchesTracked: true,
  },
  rebase: { ...CHANGES, runs: "-x --exec" },
  "rm mv": { operands: "write" },
});

/** These leave the working tree's files alone, so naming a protected one is no write to it. */
const ONLY_READS_FILES = /^(add|commit)$/;
const BRANCH_EDITS =
  "-d -D -m -M -c -C -f -u --delete --move --copy --force --set-upstream-to --unset-upstream --edit-description";
const CONFIG_READING = /^(-l|--(list|get(-all|-regexp)?|global|local|system|show-(origin|scope)|bool|int))$/;
const LISTING = "-l --list --contains --no-contains --merged --no-merged --points-at";

/** Subcommands that show or change, by their arguments. Each says when it only shows. */
const SHOWS_WHEN = byName<(args: readonly string[]) => boolean>({
  "branch tag": (args) => {
    const { operands, has } = readArguments(args);
    return (operands.length === 0 || has(LISTING)) && !has(BRANCH_EDITS);
  },
  remote: (args) => args[0] === "get-url" || args.every((arg) => arg === "-v"),
  "stash worktree": ([action]) => action === "list" || action === "show",
  reflog: ([action = "show"]) => /^(show|-n|-\d+)$/.test(action),
  submodule: ([action = "status"]) => action === "status",
  config: (args) => {
    const { options, operands, has } = readArguments(args, "", true);
    const asksForOne = operands.length === 1 && operands[0] !== "edit";
    const gets =
      asksForOne ||
      has("--get --get-all --get-regexp -l --list") ||
      (operands[0] === "get" && operands.length === 2);
    return gets && options.every(({ name }) => CONFIG_READING.test(name));
  },
});

const HARMLESS_OPTION = /^(-C|-P|--no-pager|--no-optional-locks|--literal-pathspecs|--version)$/;
const HARMLESS_SETTING =
  /^(color\.|advice\.|user\.(name|email)=|core\.quotepath=|core\.pager=(cat)?$|init\.defaultbranch=|commit\.gpgsign=false$)/i;

/** Git's own options. The operands are the subcommand and its arguments. */
export function readGitOptions(args: readonly string[]): Arguments {
  return readArguments(args, "-C -c --git-dir --work-tree --namespace --config-env", true);
}

export function git(args: readonly string[]): Behaviour {
  const global = readGitOptions(args);
  const [name = "version", ...rest] = global.operands;
  if (!isKnown(name)) return UNRESOLVED;
  const folder = global.valuesOf("-C").reduce(within, ".");
  const own = subcommand(name, rest);
  const paths = [
    ...[...(own.paths ?? []), ...guessedPaths(global.valuesOf("--git-dir --work-tree"))].flatMap((use) =>
      pathspec(use, folder),
    ),
    ...pathUses([folder], "list"),
  ];
  const searches = own.searches?.map((word) => within(folder, word));
  const behaviour = { ...own, paths, searches, repository: folder };
  if (global.options.every(isHarmless)) return { ...behaviour, words: ["git", name, ...rest] };
  const settings = global.valuesOf("-c --config-env");
  if (settings.some((setting) => /^(alias\.|include)/i.test(setting))) return { ...behaviour, ...UNRESOLVED };
  const commands = settings.flatMap(
    (setting) => /(?:command|pager|editor|external|fsmonitor)=(.*)/is.exec(setting)?.[1] ?? [],
  );
  return {
    ...behaviour,
    ...(own.class === "read-only" && NORMAL),
    scripts: [...(own.scripts ?? []), ...commands],
  };
}

function isHarmless({ name, value = "" }: Option): boolean {
  return name === "-c" ? HARMLESS_SETTING.test(value) : HARMLESS_OPTION.test(name);
}

function subcommand(name: string, args: readonly string[]): Behaviour {
  const given = readBySpec(CHANGES, args);
  const [action, ...rest] = args;
  if (name === "submodule" && action === "foreach")
    return { ...NORMAL, scripts: [readArguments(rest, "", true).operands.join(" ")] };
  if (name === "bisect" && action === "run") return { ...NORMAL, commands: [rest] };
  if (SHOWS_WHEN.get(name)?.(args)) return behaviourBySpec(SHOWS, args);
  if (name === "config") return { ...NORMAL, paths: pathUses([configFile(args)], "write") };
  if (name === "remote" && /^(add|remove|rm|rename|set-url)$/.test(action ?? ""))
    return { ...NORMAL, paths: pathUses([".git/config"], "write") };
  const behaviour = behaviourBySpec(SUBCOMMANDS.get(name) ?? CHANGES, args);
  if (discardsAll(name, given)) return { ...behaviour, ...dangerous("deletion") };
  if (name === "diff" && given.operands.length > 1)
    return { ...behaviour, scans: behaviour.scans ?? "non-repository" };
  if (!ONLY_READS_FILES.test(name)) return behaviour;
  return { ...behaviour, paths: behaviour.paths?.map((use) => ({ ...use, access: "read" })) };
}

function discardsAll(name: string, { operands, has }: Arguments): boolean {
  const touchesTree =
    name === "checkout" || (name === "restore" && (!has("-S --staged") || has("-W --worktree")));
  return touchesTree && operands.some((operand) => /^(\.\/?|:\/|\W?\*)$/.test(operand));
}

function configFile(args: readonly string[]): string {
  const { has, valuesOf } = readArguments(args, "-f --file");
  if (has("--system")) return "/etc/gitconfig";
  return has("--global") ? "~/.gitconfig" : (valuesOf("-f --file")[0] ?? ".git/config");
}

/** What a pathspec leaves out is not named, and `REVISION:path` holds a path. */
function pathspec(use: PathUse, folder: string): PathUse[] {
  if (/^:([!^]|\(exclude)/.test(use.word) && !use.word.includes("..")) return [];
  const inner = use.word.includes(":") ? guessedPaths([use.word], use.access) : [];
  return [...inner, { ...use, word: within(folder, use.word) }];
}

function within(folder: string, path: string): string {
  return folder === "." || isAbsolute(path) || path.startsWith("~/") ? path : `${folder}/${path}`;
}
