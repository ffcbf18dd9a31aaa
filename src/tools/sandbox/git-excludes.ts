import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isChatPath } from "../../common/chat-path.ts";
import { isInside, isInsideAny } from "../../common/paths.ts";
import type { ProgramRun } from "../../policy/effect.ts";
import { globToRegex } from "../../policy/path-matching.ts";
import { isSensitive, SENSITIVE_FOLDER_NAMES } from "../../policy/sensitive.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { statsAt } from "../../storage/stats.ts";
import { THINKING_MAP } from "../../storage/thinking-map.ts";
import { secretPlaces } from "../secret-places.ts";
import type { Workspace } from "../workspace.ts";
import { resolved, resolvedOutside, smallFile, standIn } from "./files.ts";
import { git } from "./git.ts";
import { gitFolderOf } from "./repositories.ts";
import { SENSITIVE_NAME } from "./survey.ts";

const ASSET_NAMES = ["tool-result-*", "pasted-*", "task-*.chat.md", THINKING_MAP];

/**
 * An excludes file that keeps `git add -A` and `git stash -u` away from these files and the running chat. It
 * replaces the user's own, and so repeats what that ignores where the command works.
 */
export async function excludesFile(
  files: readonly string[],
  workspace: Workspace,
  programs: readonly ProgramRun[],
): Promise<string | undefined> {
  const patterns = [
    ...files.flatMap((file) => filePatterns(file, workspace.roots)),
    ...chatPatterns(workspace),
  ];
  if (patterns.length === 0) return undefined;
  const folders = [...new Set(programs.map(({ folder }) => folder))];
  return standIn([await userExcludes(workspace.roots, folders), ...new Set(patterns), ""].join("\n"));
}

/** The chat changes with every step, so once committed it would stand in the way of each checkout and rebase. */
function chatPatterns({ chatPath, parentPath = chatPath, assetsFolder, roots }: Workspace): string[] {
  const realRoots = roots.map(resolved);
  const inProject = (path: string): boolean => isInsideAny(realRoots, path);
  // A folder of the user's choosing may hold files of the project too.
  const assets = ASSET_NAMES.map((name) => `${ignorePattern(assetsFolder)}/${name}`);
  return [
    ...[chatPath, parentPath]
      .filter(inProject)
      .flatMap((chat) => [ignorePattern(chat), "*.chat.md.lock", "cmdassets/"]),
    ...(inProject(assetsFolder) ? assets : []),
  ];
}

/** Makes git read `excludes` in place of the user's own file, without changing any config on disk. */
export function excludesVariables(
  env: Readonly<Record<string, string>>,
  excludes: string,
): Record<string, string> {
  const index = Number(env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: "core.excludesFile",
    [`GIT_CONFIG_VALUE_${index}`]: excludes,
  };
}

const IN_SENSITIVE_FOLDER = new RegExp(`/((${SENSITIVE_FOLDER_NAMES.map(globToRegex).join("|")})/.*)$`, "is");

/** The file serves every repository, also one made later, so a name that tells what it is counts at any depth. */
function ignorePattern(path: string): string {
  return `**/${escaped(IN_SENSITIVE_FOLDER.exec(path)?.[1] ?? basename(path))}`;
}

/** Any other, such as `config.json`, may be that of a file of the project too. */
function filePatterns(path: string, roots: readonly string[]): string[] {
  const name = basename(path);
  if (SENSITIVE_NAME.test(name) || IN_SENSITIVE_FOLDER.test(path) || isChatPath(name.replace(/\.lock$/, "")))
    return [ignorePattern(path)];
  const top = checkoutOf(dirname(path));
  const tops = top === undefined ? roots.map(resolved).filter((root) => isInside(root, path)) : [top];
  return tops.map((folder) => `/${escaped(relative(folder, path))}`);
}

function escaped(route: string): string {
  return route.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?");
}

/** What git ignores in the roots and these `folders`, and in a repository that has yet to be made. */
export async function userExcludes(
  roots: readonly string[],
  folders: readonly string[] = [],
): Promise<string> {
  const realRoots = roots.map(resolved);
  const inRoots = [...realRoots, ...folders.map(resolved).filter((path) => isInsideAny(realRoots, path))];
  const checkouts = [...new Set(inRoots.flatMap((folder) => checkoutOf(folder) ?? []))];
  const places = { ...secretPlaces(roots), readableFolders: [] };
  const [global = "", ...local] = await Promise.all(
    ["/", ...checkouts].map((folder) => excludesPath(folder, roots)),
  );
  // A command may have written a repository's config, and gets to read what this returns.
  const isReadable = (path: string): boolean =>
    isInsideAny([places.home, ...checkouts], path) && !isSensitive(path, places);
  const users = resolvedOutside(roots, global);
  const paths = [users, ...local.map(resolved).filter((path) => path !== users && isReadable(path))];
  return [...new Set(paths)].map((path) => smallFile(path)?.toString() ?? "").join("\n");
}

const excludesSettings = new Map<string, Promise<Buffer>>();

async function excludesPath(folder: string, roots: readonly string[]): Promise<string> {
  const home = homedir();
  const key = [home, folder, statsAt(join(gitFolderOf(folder), "config"))?.ctimeMs].join();
  const setting =
    excludesSettings.get(key) ?? git(["-C", folder, "config", "--path", "core.excludesFile"], roots, "");
  excludesSettings.set(key, setting);
  const usual = join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git/ignore");
  return resolve(folder, (await setting).toString().trim() || usual);
}
