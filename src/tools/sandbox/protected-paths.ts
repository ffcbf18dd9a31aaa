import { dirname, join } from "node:path";
import { isInside, isInsideAny } from "../../common/paths.ts";
import { PROTECTED_HOME_PATHS, PROTECTED_PATHS } from "../../policy/protected.ts";
import { statsAt } from "../../storage/stats.ts";
import { resolved } from "./files.ts";
import { gitFolderOf, gitFoldersUnder } from "./repositories.ts";
import type { Listing } from "./survey.ts";

/** A protected path that exists. */
export interface ProtectedPath {
  readonly path: string;
  /** `git` lies in a git folder. `pointer` is a `.git` file or link; a `stray` one leads out of the project. */
  readonly kind: "project" | "git" | "pointer" | "stray";
  /** The project folder or git folder that it belongs to. */
  readonly owner: string;
  /** Stays while the file is edited, but not when its folder is swapped or a link on the way is turned. */
  readonly identity: string;
}

export interface Project {
  readonly roots: readonly string[];
  /** The git folders of the roots, which may lie outside them. */
  readonly repositories: readonly string[];
  readonly home: string;
}

const IN_GIT_FOLDER = PROTECTED_PATHS.filter((path) => path.startsWith(".git/")).map((path) =>
  path.slice(".git/".length),
);
const IN_PROJECT = PROTECTED_PATHS.filter((path) => !path.startsWith(".git/"));

const INSTALLED = /[\\/](node_modules|site-packages|_deps|\.terraform|\.build[\\/]checkouts)([\\/]|$)/;

/** Installers, CMake, Terraform and SwiftPM add and remove these wholesale, and nobody opens one as a project. */
export function isInstalled(folder: string, roots: readonly string[]): boolean {
  return (
    INSTALLED.test(folder) &&
    roots.every((root) => !isInside(root, folder) || INSTALLED.test(folder.slice(root.length)))
  );
}

export function findProtected(
  listings: readonly Listing[],
  { roots, repositories, home }: Project,
): ProtectedPath[] {
  const holders = listings.filter(
    ({ path, protectedNames }) => protectedNames.length > 0 && !isInstalled(path, roots),
  );
  const checkouts = holders
    .filter(({ protectedNames }) => protectedNames.some((name) => name.toLowerCase() === ".git"))
    .map(({ path }) => path);
  const isOurs = (folder: string): boolean => isInsideAny([...roots, ...repositories], folder);
  const gitFolders = new Set(
    [...repositories, ...checkouts.map(gitFolderOf)].filter(isOurs).flatMap(gitFoldersUnder),
  );
  return [
    ...holders.flatMap(({ path, protectedNames }) =>
      present("project", path, [
        ...IN_PROJECT,
        ...protectedNames.filter((name) => name.endsWith(".code-workspace")),
      ]),
    ),
    ...present("project", home, PROTECTED_HOME_PATHS).filter(({ path }) => isInsideAny(roots, path)),
    ...checkouts
      .flatMap((checkout) => present(isOurs(gitFolderOf(checkout)) ? "pointer" : "stray", checkout, [".git"]))
      .filter(({ path }) => !statsAt(path)?.isDirectory()),
    ...[...gitFolders].flatMap((folder) => present("git", folder, IN_GIT_FOLDER)),
  ];
}

function present(kind: ProtectedPath["kind"], owner: string, routes: readonly string[]): ProtectedPath[] {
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
