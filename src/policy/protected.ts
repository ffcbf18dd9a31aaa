import type { Places } from "./context.ts";
import { isInsideAnyCase, isInsideEntry, normalizedRelativePath } from "./path-matching.ts";

/** Files and folders, relative to a root, that run code or grant rights later. */
export const PROTECTED_PATHS: readonly string[] = [
  ...[".git/hooks", ".git/config", ".git/config.worktree", ".git/commondir", ".vscode", ".mcp.json"],
  ...[".agents/skills", ".claude/skills", ".hwchat/skills"],
];

/** The same, relative to the home folder, which matters when that is in the workspace. */
export const PROTECTED_HOME_PATHS: readonly string[] = [
  ...[".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile", ".config/fish"],
  ...[".gitconfig", ".config/git", ".copilot/skills"],
];

/**
 * Judges `path` as given: resolve its links first. It covers more than the lists: the same names in nested
 * projects, and all of `.git`, which only git itself has reason to write to.
 */
export function isProtected(path: string, places: Places): boolean {
  if (chatAndSkillPaths(places).some((held) => isInsideAnyCase(held, path))) return true;
  if (isInsideEntry(places.home, PROTECTED_HOME_PATHS, path)) return true;
  return places.roots.some((root) => {
    const route = normalizedRelativePath(root, path);
    return (
      route.endsWith(".code-workspace/") ||
      [".git", ...PROTECTED_PATHS].some((entry) => route.includes(`/${entry}/`))
    );
  });
}

/** Moving or deleting such a folder, or moving another to its place, changes a protected path too. */
export function holdsProtected(folder: string, places: Places): boolean {
  if (chatAndSkillPaths(places).some((held) => isInsideAnyCase(folder, held))) return true;
  return places.roots.some((root) => {
    const route = normalizedRelativePath(root, folder);
    return route !== "" && PROTECTED_PATHS.some((entry) => `/${entry}`.startsWith(route));
  });
}

function chatAndSkillPaths({ chatPath, parentPath, skillPaths = [] }: Places): string[] {
  return [chatPath, parentPath, ...skillPaths].filter((path) => path !== undefined);
}
