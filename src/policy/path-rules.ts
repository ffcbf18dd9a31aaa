import { isAbsolute, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { expandHome, isInside, isInsideAny } from "../common/paths.ts";
import type { Places } from "./context.ts";
import type { PathTarget } from "./finding.ts";
import { isProtected } from "./protected.ts";
import { isSensitive } from "./sensitive.ts";
import type { Row } from "./table.ts";

type Anchors = Pick<Places, "roots" | "home">;

const matchers = new Map<string, (path: string) => boolean>();

/** By the name that was used or by the file that it leads to, in any letter case. */
export function forbidsPath(glob: string, { named, real }: PathTarget, places: Places): boolean {
  return [named, real].some((path) => matchesPath(glob, path, places));
}

/** As a deny rule does. */
export function matchesPath(glob: string, path: string, places: Anchors): boolean {
  return matches(glob, path, places, "si");
}

/** Never outside the workspace, and a sensitive or protected file only if the glob itself spells out such a file. */
export function allowsPath(glob: string, { real }: PathTarget, row: Row, places: Places): boolean {
  if (row === "dangerous" || !isInsideAny([...places.roots, ...places.readableFolders], real)) return false;
  const bare = expandHome(glob, places.home).replaceAll("**", "x").replaceAll("*", "");
  const spelled = places.roots.map((root) => resolve(root, bare));
  if (row === "sensitive" && !spelled.some((path) => isSensitive(path, places))) return false;
  if (row === "protected" && !spelled.some((path) => isProtected(path, places))) return false;
  return matches(glob, real, places, "s");
}

/** Whether the glob could match something in this folder, in any letter case. */
export function reachesInto(glob: string, folder: string, places: Anchors): boolean {
  const searched = folder.toLowerCase();
  return basesOf(glob, places)
    .map((base) => base.toLowerCase())
    .some((top) => isInside(top, searched) || isInside(searched, top));
}

/** The paths that the glob spells out before its first wildcard. */
export function basesOf(glob: string, places: Anchors): string[] {
  const { base } = picomatch.scan(anchor(glob, places));
  return [...new Set(places.roots.map((root) => resolve(root, base)))];
}

/** As in `.gitignore`: a glob with no `/` matches at any depth. */
function anchor(glob: string, { home }: Anchors): string {
  const trimmed = slashed(expandHome(glob, home)).replace(/(?<=.)\/$/, "");
  return trimmed.includes("/") ? trimmed : `**/${trimmed}`;
}

/** A folder covers what is in it. */
function matches(glob: string, path: string, places: Anchors, flags: string): boolean {
  const anchored = anchor(glob, places);
  const key = `${flags} ${anchored}`;
  const matcher = matchers.get(key) ?? picomatch([anchored, `${anchored}/**`], { dot: true, flags });
  matchers.set(key, matcher);
  const roots = isAbsolute(anchored) ? [] : places.roots.filter((root) => isInside(root, path));
  // A root's own relative path is empty, which no glob matches: `**` must still cover listing it.
  const routes = roots.length > 0 ? roots.map((root) => relative(root, path) || " ") : [path];
  return routes.some((route) => matcher(slashed(route)));
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}
