import type { Places } from "./context.ts";
import { foldedNames, isInsideAnyCase, isInsideEntry } from "./names.ts";

/** Files and folders, relative to a root, that run code or grant rights later. */
export const PROTECTED_PATHS: readonly string[] = [
  ...[".git/hooks", ".git/config", ".git/config.worktree", ".git/commondir", ".vscode", ".mcp.json"],
  ...[".agents/skills", ".claude/skills", ".github/skills", ".chatmd/skills"],
];

/** The same, relative to the home folder, which matters when that is in the workspace. */
export const PROTECTED_HOME_PATHS: readonly string[] = [
  ...[".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile", ".config/fish"],
  ...[".gitconfig", ".config/git"],
];

/**
 * Judges `path` as given: resolve its links first. It covers more than the lists: the same names in nested
 * projects, and all of `.git`, which only git itself has reason to write to.
 */
export function isProtected(path: string, places: Pick<Places, "roots" | "home" | "chatPath">): boolean {
  if (path.toLowerCase() === places.chatPath?.toLowerCase()) return true;
  if (isInsideEntry(places.home, PROTECTED_HOME_PATHS, path)) return true;
  return places.roots.some((root) => {
    if (!isInsideAnyCase(root, path)) return false;
    const route = `/${foldedNames(path.slice(root.length)).join("/")}/`;
    return (
      route.endsWith(".code-workspace/") ||
      [".git", ...PROTECTED_PATHS].some((entry) => route.includes(`/${entry}/`))
    );
  });
}
