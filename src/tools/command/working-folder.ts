import { join, posix } from "node:path";
import { isInside } from "../../common/paths.ts";
import { TMPDIR } from "../builtin/path-advice.ts";
import { resolvePath } from "../builtin/paths.ts";
import { sandboxAvailable } from "../sandbox/backend.ts";
import type { Workspace } from "../workspace.ts";
import { commandEnvironment } from "./environment.ts";

/** The folder that a call's `cwd` means, where `$TMPDIR` and `/tmp` are what the command itself knows by them. */
export async function workingFolder(
  workspace: Workspace,
  given: string,
  leavesSandbox = false,
): Promise<string> {
  const { roots, assetsFolder, tempFolder, skillPaths = [] } = workspace;
  const path = given.startsWith("/") ? posix.normalize(given) : given;
  const prefix = TMPDIR.exec(path)?.[0] ?? /^\/tmp(?=\/|$)/.exec(path)?.[0];
  if (prefix === undefined) return resolvePath(roots, given);
  const confined = !leavesSandbox && (await sandboxAvailable(roots));
  if (prefix === "/tmp") {
    // The sandbox shows these where they are.
    const isShown = [...roots, assetsFolder, tempFolder, ...skillPaths].some(
      (place) => isInside(place, path) || isInside(path, place),
    );
    if (isShown || !confined || process.platform !== "linux") return resolvePath(roots, given);
  }
  const temp = confined ? tempFolder : (commandEnvironment(tempFolder).TMPDIR ?? tempFolder);
  return resolvePath(roots, join(temp, path.slice(prefix.length)));
}
