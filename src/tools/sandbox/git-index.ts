import { dirname, join, sep } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { checkoutOf, type GitIndex } from "../../storage/checkout.ts";
import { stampOf } from "../../storage/checkpoints/versions.ts";
import { statsAt } from "../../storage/stats.ts";
import { git } from "./git.ts";
import { gitFolderOf } from "./repositories.ts";

const indexes = new Map<string, GitIndex>();

/** Git is asked only on first use, and again once the index has changed. Without git, nothing is tracked. */
export function gitIndex(checkout: string, roots: readonly string[]): GitIndex {
  const stats = statsAt(join(gitFolderOf(checkout), "index"));
  const stamp = stats ? stampOf(stats) : "none";
  const known = indexes.get(checkout);
  if (known?.stamp === stamp) return known;
  let paths: Promise<ReadonlySet<string>> | undefined = stats ? undefined : Promise.resolve(new Set());
  const index = { stamp, paths: () => (paths ??= trackedPaths(checkout, roots)) };
  indexes.set(checkout, index);
  return index;
}

/** What is tracked in the checkout that holds `folder`. Nothing, if that is not the project's. */
export async function trackedIn(folder: string, roots: readonly string[]): Promise<ReadonlySet<string>> {
  const checkout = checkoutOf(folder);
  const own = roots.map((root) => checkoutOf(root) ?? root);
  return checkout !== undefined && isInsideAny(own, checkout) ? gitIndex(checkout, roots).paths() : new Set();
}

async function trackedPaths(checkout: string, roots: readonly string[]): Promise<Set<string>> {
  const names = `${await git(["-C", checkout, "ls-files", "-z"], roots, "")}`.replaceAll("/", sep);
  const top = join(checkout, sep);
  const paths = new Set<string>();
  for (const name of names.split("\0"))
    for (let path = top + name; path.length > top.length && !paths.has(path); path = dirname(path))
      paths.add(path);
  return paths;
}
