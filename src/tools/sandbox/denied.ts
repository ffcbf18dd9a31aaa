import { dirname, join, sep } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { basesOf, matchesPath, reachesInto } from "../../policy/path-rules.ts";
import type { Tracked } from "../../storage/checkout.ts";
import { statsAt } from "../../storage/stats.ts";
import { entriesOf, resolved } from "./files.ts";
import { trackedIn } from "./git-index.ts";
import type { Rule } from "./layout.ts";
import { isInstalled, type Project } from "./protected-paths.ts";
import { type Listing, survey } from "./survey.ts";

/** For each rule that leads out of the workspace. */
const FOLDERS_OUTSIDE = 1000;

interface Match {
  readonly named: string;
  readonly glob: string;
  readonly mayBeLink: boolean;
  /** Not kept for a link, whose target may change while its folder does not. */
  rule?: Rule;
}

const matchesCache = new WeakMap<Listing, { readonly key: string; readonly matches: readonly Match[] }>();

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
  const bases = globs
    .flatMap((glob) => basesOf(glob, project))
    .filter((base) => !isInsideAny(roots, resolved(base)));
  const outside = await Promise.all(
    // The separator makes it follow a link.
    bases.map((base) => survey(join(base, sep), { budget: FOLDERS_OUTSIDE, enters: () => true })),
  );
  const key = [...globs, ...roots].join("\0");
  const rules: Rule[] = [];
  const covered = new Set<string>();
  const tracked = new Map<string, Tracked>();

  function matchOf(named: string, mayBeLink: boolean): Match[] {
    const glob = globs.find((glob) => matchesPath(glob, named, project));
    return glob === undefined || isInstalled(named, roots) ? [] : [{ named, glob, mayBeLink }];
  }

  function matchesIn(listing: Listing): readonly Match[] {
    const known = matchesCache.get(listing);
    if (known?.key === key) return known.matches;
    const reached = globs.some((glob) => reachesInto(glob, listing.path, project));
    const entries = (reached && entriesOf(listing.path)) || [];
    const matches = entries.flatMap((entry) =>
      entry.name === ".git" ? [] : matchOf(join(listing.path, entry.name), entry.isSymbolicLink()),
    );
    matchesCache.set(listing, { key, matches });
    return matches;
  }

  async function isTracked(path: string): Promise<boolean> {
    const folder = dirname(path);
    const inIndex = tracked.get(folder) ?? (await trackedIn(folder, roots));
    tracked.set(folder, inIndex);
    return inIndex.has(path);
  }

  async function hide(matches: readonly Match[]): Promise<void> {
    for (const match of matches) {
      if (!match.mayBeLink && (await isTracked(match.named))) continue;
      const rule = match.rule ?? ruleFor(match, roots);
      if (!match.mayBeLink) match.rule = rule;
      if (!rule || (await isTracked(rule.path))) continue;
      rules.push(rule);
      if (rule.kind === "hideFolder") covered.add(match.named);
    }
  }

  await hide(bases.flatMap((base) => matchOf(base, true)));
  // A folder comes before those in it.
  for (const listing of [...inRoots, ...outside.flat()]) {
    const { path } = listing;
    if (covered.has(path) || covered.has(dirname(path)) || isInstalled(path, roots)) covered.add(path);
    else await hide(matchesIn(listing));
  }
  return rules;
}

function ruleFor({ named, glob }: Match, roots: readonly string[]): Rule | undefined {
  const path = resolved(named);
  const stats = statsAt(path);
  const cause = `the user's rule deny read:${glob}`;
  if (stats?.isFile()) return { kind: "hideFile", path, cause };
  if (!stats?.isDirectory() || roots.some((root) => isInside(path, root))) return undefined;
  return { kind: "hideFolder", path, cause };
}
