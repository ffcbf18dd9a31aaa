import { basename, dirname, join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import type { Opening } from "../../policy/effect.ts";
import { PROTECTED_HOME_PATHS } from "../../policy/protected.ts";
import { SENSITIVE_HOME_PATHS } from "../../policy/sensitive.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import { lockPath } from "../../storage/lock.ts";
import { statsAt } from "../../storage/stats.ts";
import { ripgrepPath } from "../ripgrep.ts";
import { realStores } from "../secret-places.ts";
import type { Workspace } from "../workspace.ts";
import { resolved } from "./files.ts";
import { excludesFile } from "./git-excludes.ts";
import type { Rule } from "./layout.ts";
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
  const checkouts = roots.map((root) => checkoutOf(root) ?? root);
  const seenByGit = files.filter((file) => isInsideAny(checkouts, file));
  const others = files.filter((file) => !isInsideAny(checkouts, file));
  return {
    folders: [...secrets.folders, resolved(configFolder()), resolved(dataFolder())].filter(hides),
    inCheckouts: await hideFromGit(seenByGit, roots),
    elsewhere: [
      ...rulesFor("hideFile", others),
      ...registryRules(roots, home).filter(({ path }) => hides(path)),
    ],
  };
}

/** Every rule for one command. */
export async function planRules(input: PlanInput): Promise<Plan> {
  const { command, workspace, roots, repositories, home, protectedPaths, hidden, openings, lifted } = input;
  const { chatPath, parentPath = chatPath, skillPaths = [] } = workspace;
  const running = [...new Set([chatPath, parentPath, ...runningChatsIn(input.listings)])].filter(
    (chat) => isInsideAny(roots, chat) && !isLifted(chat, lifted),
  );
  const unseen = [...hidden.inCheckouts.map(({ path }) => path), ...running, ...running.map(lockPath)];
  const [excludes, chats] = await Promise.all([
    excludesFile(unseen, workspace, input.programs),
    chatStandIns(running, input, roots),
  ]);
  // One that git tracks is not hidden, and may be the settings that hold the permissions.
  const stores = realStores(SENSITIVE_HOME_PATHS, home, roots).filter(
    (path) => !isInsideAny(opened(openings, "sensitive"), path),
  );
  const standIns = hidden.elsewhere.map((rule) => (rule.kind === "hideFile" ? rule.standIn : undefined));
  const writable = opened(openings, "write");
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
    ...stores,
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
  return {
    excludes,
    rules: [
      ...(workspace.scratch?.shown ?? []).map((path): Rule => ({ kind: "show", path })),
      ...rulesFor("show", [...opened(openings, "read"), ripgrepPath()].filter(isInSystemTemp)),
      ...rulesFor("write", [...roots, ...repositories, resolved(workspace.tempFolder), ...writable]),
      ...(workspace.scratch ? [] : [...cacheRules(command, roots, home), ...tempRules(openings)]),
      ...chats,
      ...rulesFor("protect", readOnly),
      ...rulesFor("hideFolder", [...hidden.folders, ...(workspace.scratch?.hidden ?? [])]),
      ...hidden.inCheckouts,
      ...hidden.elsewhere,
      ...rulesFor("show", [assets, ...skills, excludes, ...standIns, ...revealedToRead]),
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
