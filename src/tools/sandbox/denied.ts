import { dirname, join, sep } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { basesOf, matchesPath, reachesInto } from "../../policy/path-rules.ts";
import { checkoutOf } from "../../storage/checkout.ts";
import { statsAt } from "../../storage/stats.ts";
import { entriesOf, resolved } from "./files.ts";
import { gitIndex } from "./git-index.ts";
import type { Rule } from "./layout.ts";
import { isInstalled, type Project } from "./protected-paths.ts";
import { type Listing, survey } from "./survey.ts";

/** For each rule that leads out of the workspace. */
const FOLDERS_OUTSIDE = 1000;
const MANY_FILES = 50;

const matchesCache = new WeakMap<Listing, { readonly key: string; readonly paths: readonly string[] }>();

/**
 * Hides what the globs of the user's `read:` denials match. Not what git tracks, which it would take for changed
 * and `git show` gives in any case, nor installed packages, without which nothing would run.
 */
export async function deniedRules(
  globs: readonly string[],
  inRoots: readonly Listing[],
  project: Project,
): Promise<Rule[]> {
  const { roots } = project;
  const matches = (path: string): boolean => globs.some((glob) => matchesPath(glob, path, project));
  const reaches = (folder: string): boolean => globs.some((glob) => reachesInto(glob, folder, project));
  const holdsRoot = (path: string): boolean => roots.some((root) => isInside(path, root));
  const bases = globs
    .flatMap((glob) => basesOf(glob, project))
    .filter((base) => !isInsideAny(roots, resolved(base)));
  const outside = await Promise.all(
    // The separator makes it follow a link.
    bases.map((base) => survey(join(base, sep), { budget: FOLDERS_OUTSIDE, enters: () => true })),
  );
  const own = [...roots, ...roots.flatMap((root) => checkoutOf(root) ?? [])];
  const key = [...globs, ...roots].join("\0");
  const rules: Rule[] = [];
  const covered = new Set<string>();

  async function isTracked(path: string): Promise<boolean> {
    const checkout = isInsideAny(own, path) ? checkoutOf(dirname(path)) : undefined;
    return checkout !== undefined && (await gitIndex(checkout, roots).paths()).has(path);
  }

  async function hide(named: string): Promise<void> {
    const path = resolved(named);
    const stats = statsAt(path);
    const kind = stats?.isDirectory() ? "hideFolder" : stats?.isFile() && "hideFile";
    if (!kind || isInstalled(named, roots) || holdsRoot(path) || (await isTracked(path))) return;
    rules.push({ kind, path });
    covered.add(named);
  }

  /** Each file takes a mount, so a folder of many is hidden as a whole, if all else in it is a tracked file. */
  async function hideIn(folder: string, paths: readonly string[]): Promise<void> {
    const first = rules.length;
    for (const path of paths) await hide(path);
    if (rules.length - first < MANY_FILES || holdsRoot(folder)) return;
    const rest = (entriesOf(folder) ?? []).filter(({ name }) => !covered.has(join(folder, name)));
    if (rest.length >= MANY_FILES) return;
    for (const entry of rest) if (!entry.isFile() || !(await isTracked(join(folder, entry.name)))) return;
    rules.push({ kind: "hideFolder", path: folder });
    for (const { name } of rest) rules.push({ kind: "show", path: join(folder, name) });
  }

  function matchesIn(listing: Listing): readonly string[] {
    const known = matchesCache.get(listing);
    if (known?.key === key) return known.paths;
    const entries = reaches(listing.path) ? (entriesOf(listing.path) ?? []) : [];
    const paths = entries
      .flatMap(({ name }) => (name === ".git" ? [] : join(listing.path, name)))
      .filter(matches);
    matchesCache.set(listing, { key, paths });
    return paths;
  }

  for (const base of bases.filter(matches)) await hide(base);
  // A folder comes before those in it.
  for (const listing of [...inRoots, ...outside.flat()]) {
    const { path } = listing;
    if (covered.has(path) || covered.has(dirname(path)) || isInstalled(path, roots)) covered.add(path);
    else await hideIn(path, matchesIn(listing));
  }
  return rules;
}
