import { dirname, join } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { PROTECTED_HOME_PATHS, PROTECTED_PATHS } from "../../policy/protected.ts";
import { statsAt } from "../../storage/stats.ts";
import { resolved } from "./files.ts";
import { gitFolderOf, gitFoldersUnder } from "./repositories.ts";
import type { Listing } from "./survey.ts";

/** A protected path that exists. */
export interface Guarded {
  readonly path: string;
  /** `git` lies in a git folder. `pointer` is a `.git` file or link; a `stray` one leads out of the territory. */
  readonly kind: "project" | "git" | "pointer" | "stray";
  /** The project folder or git folder that it belongs to. */
  readonly owner: string;
  /** Stays while the file is edited, but not when its folder is swapped or a link on the way is turned. */
  readonly identity: string;
}

export interface Territory {
  readonly roots: readonly string[];
  /** The git folders of the roots, which may lie outside them. */
  readonly repositories: readonly string[];
  readonly home: string;
}

const IN_GIT_FOLDER = PROTECTED_PATHS.filter((path) => path.startsWith(".git/")).map((path) =>
  path.slice(".git/".length),
);
const IN_PROJECT = PROTECTED_PATHS.filter((path) => !path.startsWith(".git/"));

const INSTALLED = /\/(node_modules|site-packages)(\/|$)/;

/** Installers add and remove these wholesale, and nobody opens one as a project. */
export function isInstalled(folder: string, roots: readonly string[]): boolean {
  return (
    INSTALLED.test(folder) &&
    roots.every((root) => !isInside(root, folder) || INSTALLED.test(folder.slice(root.length)))
  );
}

export function findGuarded(
  listings: readonly Listing[],
  { roots, repositories, home }: Territory,
): Guarded[] {
  const marked = listings.filter(({ path, marks }) => marks.length > 0 && !isInstalled(path, roots));
  const checkouts = marked
    .filter(({ marks }) => marks.some((mark) => mark.toLowerCase() === ".git"))
    .map(({ path }) => path);
  const isOurs = (folder: string): boolean => isInsideAny([...roots, ...repositories], folder);
  const gitFolders = new Set(
    [...repositories, ...checkouts.map(gitFolderOf)].filter(isOurs).flatMap(gitFoldersUnder),
  );
  return [
    ...marked.flatMap(({ path, marks }) =>
      present("project", path, [...IN_PROJECT, ...marks.filter((mark) => mark.endsWith(".code-workspace"))]),
    ),
    ...present("project", home, PROTECTED_HOME_PATHS).filter(({ path }) => isInsideAny(roots, path)),
    ...checkouts
      .flatMap((checkout) => present(isOurs(gitFolderOf(checkout)) ? "pointer" : "stray", checkout, [".git"]))
      .filter(({ path }) => !statsAt(path)?.isDirectory()),
    ...[...gitFolders].flatMap((folder) => present("git", folder, IN_GIT_FOLDER)),
  ];
}

function present(kind: Guarded["kind"], owner: string, routes: readonly string[]): Guarded[] {
  return routes
    .map((route) => join(owner, route))
    .filter(statsAt)
    .map((path) => ({
      path,
      kind,
      owner,
      identity: [path, resolved(path), statsAt(dirname(path))?.ino].join("\0"),
    }));
}
