import { dirname, join } from "node:path";
import { isInside } from "../../common/paths.ts";
import type { Opening } from "../../policy/effect.ts";
import { repositoryFolder } from "./repositories.ts";

/** The sandbox has its own of these, and the top of the disk would cover them. */
const NEVER_OPENED = /^\/($|(dev|proc|sys)(\/|$))/;

export function opened(openings: readonly Opening[], ...kinds: readonly Opening["kind"][]): string[] {
  const paths = openings.filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path);
  return [...new Set(paths)].filter((path) => !NEVER_OPENED.test(path));
}

/** To the policy, git's config lies in `.git` where git runs. In a subfolder or a worktree it lies elsewhere. */
export function liftedPaths(openings: readonly Opening[], home: string): string[] {
  return opened(openings, "protected").flatMap((path) => {
    const repository = path.endsWith("/.git/config") && repositoryFolder(dirname(dirname(path)), home);
    return repository ? [path, join(repository, "config")] : [path];
  });
}

/** A guard covers a protected file or folder as a whole, and is lifted as a whole. */
export function isLifted(guard: string, lifted: readonly string[]): boolean {
  return lifted.some((path) => isInside(guard, path) || isInside(path, guard));
}
