import { basename, dirname, join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import type { Opening } from "../../policy/effect.ts";
import { PROTECTED_HOME_PATHS } from "../../policy/protected.ts";
import { checkoutOrRoot } from "../../storage/checkout.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import { lockPath } from "../../storage/lock.ts";
import { statsAt } from "../../storage/stats.ts";
import { ripgrepPath } from "../ripgrep.ts";
import type { Workspace } from "../workspace.ts";
import { resolved } from "./files.ts";
import { excludesFile } from "./git-excludes.ts";
import type { Rule } from "./layout.ts";
import { withFewMounts } from "./many-hidden.ts";
import { isLifted, opened } from "./openings.ts";
import { cacheRules, registryRules } from "./packages.ts";
import { trustedPath } from "./programs.ts";
import type { Project, ProtectedPath } from "./protected-paths.ts";
import { type CommandLine, chatStandIns, runningChatsIn } from "./running-chats.ts";
import { findSecrets } from "./secrets.ts";
import type { Listing } from "./survey.ts";
import { hideFromGit } from "./tracked-secrets.ts";

/** What is kept from a command. */
export interface HiddenPaths {
  readonly folders: readonly string[];
  /** Read-only at least: one that git tracks is not hidden, and may be the settings that hold the permissions. */
  readonly stores: readonly string[];
  /** The files that git would see. */
  readonly inCheckouts: readonly Rule[];
  readonly elsewhere: readonly Rule[];
}

interface PlanInput extends Project, CommandLine {
  readonly listings: readonly Listing[];
  readonly workspace: Workspace;
  readonly protectedPaths: readonly ProtectedPath[];
  readonly hidden: HiddenPaths;
  readonly openings: readonly Opening[];
  readonly lifted: readonly string[];
  readonly deniedReads: readonly string[];
}

interface Plan {
  readonly rules: readonly Rule[];
  readonly excludes?: string;
}

/** `listings` is a survey of the roots. */
export async function findHidden(
  listings: readonly Listing[],
  { roots, home }: Project,
  openings: readonly Opening[],
  skillPaths?: readonly string[],
): Promise<HiddenPaths> {
  const secrets = await findSecrets(roots, listings, home, opened(openings, "read", "write"), skillPaths);
  const revealed = opened(openings, "sensitive");
  const hides = (path: string): boolean => !isInsideAny(revealed, path);
  const files = secrets.files.filter(hides);
  const checkouts = roots.map(checkoutOrRoot);
  const seenByGit = files.filter((file) => isInsideAny(checkouts, file));
  const others = files.filter((file) => !isInsideAny(checkouts, file));
  const folders = [...secrets.folders, resolved(configFolder()), resolved(dataFolder())].filter(hides);
  // Where home is a repository, a command in a folder below it cannot commit there.
  const writable = checkouts.filter((top) => top !== home || roots.includes(home));
  const inRepositories = folders.filter((folder) => isInsideAny(writable, folder));
  return {
    folders,
    stores: secrets.stores.filter(hides),
    inCheckouts: await hideFromGit(seenByGit, inRepositories, roots),
    elsewhere: [
      ...rulesFor("hideFile", others),
      ...registryRules(roots, home).filter(({ path }) => hides(path)),
    ],
  };
}

/** Every rule for one command. */
export async function planRules(input: PlanInput): Promise<Plan> {
  const { command, workspace, roots, repositories, home, protectedPaths, hidden, openings, lifted } = input;
  const { listings, deniedReads } = input;
  const { chatPath, parentPath = chatPath, skillPaths = [] } = workspace;
  const running = [...new Set([chatPath, parentPath, ...runningChatsIn(listings)])].filter(
    (chat) => isInsideAny(roots, chat) && !isLifted(chat, lifted),
  );
  const denied =
    deniedReads.length > 0
      ? await (await import("./denied.ts")).deniedRules(deniedReads, listings, input)
      : [];
  const standIns = hidden.elsewhere.map((rule) => (rule.kind === "hideFile" ? rule.standIn : undefined));
  const deniedPaths = denied.map(({ path }) => path);
  const isUndenied = (path: string): boolean => !isInsideAny(deniedPaths, path);
  const writable = opened(openings, "write").filter(isUndenied);
  const revealedToRead = opened(openings, "sensitive").filter((path) => !isInsideAny(writable, path));
  // An opened folder may hold what runs outside the sandbox: start-up files, and the sandbox's own programs.
  const startUp =
    writable.length > 0
      ? [...PROTECTED_HOME_PATHS.map((path) => join(home, path)), ...trustedPath(roots)]
      : [];
  const readOnly = [
    ...protectedPaths.map(({ path }) => path),
    ...startUp,
    ...skillPaths,
    ...hidden.stores,
    ...running,
    chatPath,
    parentPath,
  ]
    .map(resolved)
    .filter((path) => !isLifted(path, lifted));
  // The last name is taken as it is: a link there must not bring its target into view.
  const assets = join(resolved(dirname(workspace.assetsFolder)), basename(workspace.assetsFolder));
  const skills = skillPaths.filter(
    (path) =>
      !isInsideAny(roots, path) && (isInSystemTemp(path) || isInsideAny([resolved(configFolder())], path)),
  );
  const opening = [
    ...(workspace.scratch?.shown ?? []).map((path): Rule => ({ kind: "show", path })),
    ...rulesFor(
      "show",
      [...opened(openings, "read").filter(isUndenied), ripgrepPath()].filter(isInSystemTemp),
    ),
    ...rulesFor("write", [...roots, ...repositories, resolved(workspace.tempFolder), ...writable]),
    ...(workspace.scratch ? [] : [...cacheRules(command, roots, home), ...tempRules(openings)]),
  ];
  const shown = [assets, ...skills, ...revealedToRead].filter(isUndenied);
  // The last may show a tracked file in a folder that the others hide.
  const concealing = await withFewMounts(
    [...hidden.elsewhere, ...denied, ...hidden.inCheckouts],
    [...opening.map(({ path }) => path), ...shown],
    roots,
  );
  const checkouts = roots.map(checkoutOrRoot);
  // An empty folder too would stop `git stash -u`, which removes it.
  const unseen = [
    ...concealing.flatMap(({ kind, path }) => (kind === "show" ? [] : path)),
    ...hidden.folders,
    ...running.flatMap((chat) => [chat, lockPath(chat)]),
  ].filter((path) => isInsideAny(checkouts, path));
  const [excludes, chats] = await Promise.all([
    excludesFile(unseen, workspace, input.programs),
    chatStandIns(running, input, roots),
  ]);
  return {
    excludes,
    rules: [
      ...opening,
      ...chats,
      ...rulesFor("protect", readOnly),
      ...rulesFor("hideFolder", [...hidden.folders, ...(workspace.scratch?.hidden ?? [])]),
      ...concealing,
      ...rulesFor("show", [...shown, excludes, ...standIns]),
    ],
  };
}

/**
 * Seatbelt cannot give a command a `/tmp` of its own, so it opens the files there that the line names. A folder
 * that is already there stays shut, since it may hold the socket of an SSH agent.
 */
function tempRules(openings: readonly Opening[]): Rule[] {
  const named = process.platform === "darwin" ? opened(openings, "temp") : [];
  return named.filter((path) => statsAt(path)?.isFile() ?? true).map((path) => ({ kind: "write", path }));
}

/** On Linux the sandbox has temp folders of its own. All the rest of the disk can be read as it is. */
function isInSystemTemp(path: string): boolean {
  return /^(\/var)?\/tmp\/./.test(path);
}

/** Only what exists and is no link can be mounted. */
function rulesFor(kind: Rule["kind"], paths: readonly (string | undefined)[]): Rule[] {
  return paths.flatMap((path) => (path && statsAt(path)?.isSymbolicLink() === false ? [{ kind, path }] : []));
}
