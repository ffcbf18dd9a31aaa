import { isInside } from "../../common/paths.ts";
import type { Opening } from "../../policy/effect.ts";

/** The sandbox has its own of these, and the top of the disk would cover them. */
const NEVER_OPENED = /^\/($|(dev|proc|sys)(\/|$))/;

export function opened(openings: readonly Opening[], ...kinds: readonly Opening["kind"][]): string[] {
  const paths = openings.filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path);
  return [...new Set(paths)].filter((path) => !NEVER_OPENED.test(path));
}

/** A guard covers a protected file or folder as a whole, and is lifted as a whole. */
export function isLifted(guard: string, lifted: readonly string[]): boolean {
  return lifted.some((path) => isInside(guard, path) || isInside(path, guard));
}
