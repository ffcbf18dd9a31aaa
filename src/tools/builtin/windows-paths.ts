import { win32 } from "node:path";
import { Failure } from "../../common/failure.ts";
import { isOnUnknownShare, isWindowsDeviceName } from "../../common/paths.ts";

const ILLEGAL = /[<>:"|?*]|[^ -\uffff]|[. ]$/;

/** A path as Windows takes it. Git Bash prints `/c/work`, and editors `/c:/work`. */
export function windowsPath(given: string, known: readonly string[]): string {
  const path = given
    .replace(/^\/([a-z]):?(?:\/|$)/i, "$1:/")
    .replace(/^\\\\\?\\(?=[a-z]:\\)/i, "")
    .replace(/^\\\\\?\\UNC\\/i, "\\\\");
  if (isOnUnknownShare(path, known))
    throw new Failure(`${given} is a network share or a device, outside the workspace.`);
  return path;
}

/** Node can make a file called `nul` or `notes.`, which Explorer and Git can then neither open nor delete. */
export function checkWindowsNames(path: string): void {
  const names = path.slice(win32.parse(path).root.length).split("\\");
  const name = names.find((name) => isWindowsDeviceName(name) || ILLEGAL.test(name));
  if (name !== undefined)
    throw new Failure(
      `Windows does not allow the name "${name}". Avoid device names such as nul or aux, a final dot or space, and <>:"|?*`,
    );
}
