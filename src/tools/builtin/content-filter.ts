import { isSensitive } from "../../policy/sensitive.ts";
import { realPath } from "../../storage/real-path.ts";
import { secretPlaces } from "../secret-places.ts";
import type { Workspace } from "../workspace.ts";

/** For tools that reach files which their call does not name, and which the gate therefore never saw. */
export function contentFilter(workspace: Workspace): (path: string) => Promise<boolean> {
  const { assetsFolder, tempFolder, skillPaths = [] } = workspace;
  const readableFolders = [assetsFolder, tempFolder, ...skillPaths].map(realPath);
  const places = { ...secretPlaces(workspace.roots), readableFolders };
  return async (path) =>
    !isSensitive(path, places) &&
    !isSensitive(realPath(path), places) &&
    ((await workspace.mayRead?.(path)) ?? true);
}
