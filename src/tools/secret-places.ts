import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { homePaths } from "../common/home-paths.ts";
import { isInside } from "../common/paths.ts";
import type { Places } from "../policy/context.ts";
import { REGISTRY_SETTINGS, SENSITIVE_HOME_PATHS } from "../policy/sensitive.ts";
import { configFilePath, configFolder, dataFolder } from "../storage/folders.ts";
import { realPath } from "../storage/real-path.ts";
import { statsAt } from "../storage/stats.ts";
import { resolved } from "./sandbox/files.ts";

/** The places by which the policy tells sensitive files, with their links resolved. */
export function secretPlaces(
  roots: readonly string[],
): Pick<Places, "home" | "privateFolders" | "credentialStores"> {
  const home = realPath(homedir());
  let stores: readonly string[] | undefined;
  return {
    home,
    privateFolders: [configFolder(), dataFolder()].map(realPath),
    credentialStores: () => {
      stores ??= realStores([...SENSITIVE_HOME_PATHS, ...REGISTRY_SETTINGS], home, roots);
      return stores;
    },
  };
}

/**
 * Where the product's settings, and those of `entries` that exist, really lie. A variable may have moved one, or it
 * is a link into a dotfiles folder.
 */
export function realStores(entries: readonly string[], home: string, roots: readonly string[]): string[] {
  return [...homePaths(entries, home, process.env), configFilePath()]
    .flatMap((path) => (isAbsolute(path) ? path : roots.map((root) => resolve(root, path))))
    .filter(statsAt)
    .map(resolved)
    .filter((path) => !isInside(path, home));
}
