import { homedir } from "node:os";
import { isSensitive } from "../../policy/sensitive.ts";
import { configFolder, dataFolder } from "../../storage/folders.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Workspace } from "../workspace.ts";

/** For tools that reach files which their call does not name, and which the gate therefore never saw. */
export function contentFilter(workspace: Workspace): (path: string) => Promise<boolean> {
  const places = {
    home: realPath(homedir()),
    privateFolders: [configFolder(), dataFolder()].map(realPath),
    readableFolders: [workspace.assetsFolder, workspace.tempFolder, ...(workspace.skillPaths ?? [])].map(
      realPath,
    ),
  };
  return async (path) =>
    !isSensitive(path, places) &&
    !isSensitive(realPath(path), places) &&
    ((await workspace.mayRead?.(path)) ?? true);
}
