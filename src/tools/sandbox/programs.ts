import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";

const SYSTEM_FOLDERS = ["/usr/bin", "/bin", "/usr/local/bin"];

/**
 * PATH without the folders that a command can write to, such as `node_modules/.bin` or `.venv/bin`. What
 * runs outside the sandbox must not come from there.
 */
export function trustedPath(roots: readonly string[]): string[] {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter(
      (folder) => SYSTEM_FOLDERS.includes(folder) || (isAbsolute(folder) && !isInsideAny(roots, folder)),
    );
}

export function findProgram(name: string, roots: readonly string[]): string | undefined {
  return trustedPath(roots)
    .map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name))
    .find((path) => existsSync(path));
}
