import { homedir } from "node:os";
import { basename, join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { globToRegex } from "../../policy/path-matching.ts";
import { SENSITIVE_FOLDER_NAMES } from "../../policy/sensitive.ts";
import type { Workspace } from "../workspace.ts";
import { resolved, resolvedOutside, smallFile, standIn } from "./files.ts";
import { git } from "./git.ts";

/** An excludes file that keeps `git add -A` and `git stash -u` away from these files and the running chat. */
export async function excludesFile(
  hiddenFiles: readonly string[],
  workspace: Workspace,
): Promise<string | undefined> {
  const patterns = [...hiddenFiles.map(ignorePattern), ...chatPatterns(workspace)];
  if (patterns.length === 0) return undefined;
  return standIn([await userExcludes(workspace.roots), ...new Set(patterns), ""].join("\n"));
}

/** The chat changes with every step, so once committed it would stand in the way of each checkout and rebase. */
function chatPatterns({ chatPath, roots }: Workspace): string[] {
  const inProject = isInsideAny(roots.map(resolved), chatPath);
  return inProject ? [ignorePattern(chatPath), "*.chat.md.lock", "cmdassets/"] : [];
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

/** The file serves every repository, also one made later, so a pattern cannot be anchored at a top. */
function ignorePattern(path: string): string {
  const tail = IN_SENSITIVE_FOLDER.exec(path)?.[1] ?? basename(path);
  return `**/${tail.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}`;
}

const excludesSettings = new Map<string, Promise<Buffer>>();

export async function userExcludes(roots: readonly string[]): Promise<string> {
  const home = homedir();
  const setting =
    excludesSettings.get(home) ?? git(["-C", "/", "config", "--path", "core.excludesFile"], roots, "");
  excludesSettings.set(home, setting);
  const path =
    (await setting).toString().trim() ||
    join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git/ignore");
  return smallFile(resolvedOutside(roots, path))?.toString() ?? "";
}
