import { join, sep } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { checkoutOf, checkoutOrRoot, type GitIndex, type Tracked } from "../../storage/checkout.ts";
import { stampOf, statsAt } from "../../storage/stats.ts";
import { git } from "./git.ts";
import { gitFolderOf } from "./repositories.ts";

const NOTHING: Tracked = { has: () => false, under: () => [] };

const indexes = new Map<string, GitIndex>();

/** Git is asked only on first use, and again once the index has changed. Without git, nothing is tracked. */
export function gitIndex(checkout: string, roots: readonly string[]): GitIndex {
  const stats = statsAt(join(gitFolderOf(checkout), "index"));
  const stamp = stats ? stampOf(stats) : "none";
  const known = indexes.get(checkout);
  if (known?.stamp === stamp) return known;
  let tracked = stats ? undefined : Promise.resolve(NOTHING);
  const index = { stamp, tracked: () => (tracked ??= listTracked(checkout, roots)) };
  indexes.set(checkout, index);
  return index;
}

/** What is tracked in the checkout that holds `folder`. Nothing, if that is not the project's. */
export async function trackedIn(folder: string, roots: readonly string[]): Promise<Tracked> {
  const checkout = checkoutOf(folder);
  const own = roots.map(checkoutOrRoot);
  return checkout !== undefined && isInsideAny(own, checkout) ? gitIndex(checkout, roots).tracked() : NOTHING;
}

/** The names come almost sorted, so searching them costs far less than making a set of them. */
async function listTracked(checkout: string, roots: readonly string[]): Promise<Tracked> {
  const names = `${await git(["-C", checkout, "ls-files", "-z"], roots, "")}`.split("\0").slice(0, -1).sort();
  const top = join(checkout, sep);
  const nameOf = (path: string): string => path.slice(top.length).replaceAll(sep, "/");

  function firstFrom(name: string): number {
    let [low, high] = [0, names.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((names[middle] ?? "") < name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return {
    has(path: string): boolean {
      const name = nameOf(path);
      return names[firstFrom(name)] === name || names[firstFrom(`${name}/`)]?.startsWith(`${name}/`) === true;
    },
    under(folder: string): string[] {
      const name = nameOf(folder);
      // "0" is the character after "/".
      return names.slice(firstFrom(`${name}/`), firstFrom(`${name}0`)).map((file) => join(checkout, file));
    },
  };
}
