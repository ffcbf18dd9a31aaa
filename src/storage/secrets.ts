import { rmSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../common/hash.ts";
import { dataFolder } from "./folders.ts";
import { readIfPresent, writePrivateFile } from "./private-files.ts";

/** SecretStorage in VS Code; a private file for the CLI. */
export interface SecretStore {
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
}

/**
 * The CLI's secrets. They lie in the data folder, since config folders end up in dotfile repositories, and
 * each has its own file, so that two processes never overwrite each other's.
 */
export function secretFile(): SecretStore {
  const pathOf = (name: string): string => join(dataFolder(), "secrets", sha256(name));
  return {
    get: async (name) => readIfPresent(pathOf(name))?.toString(),
    set: async (name, value) => writePrivateFile(pathOf(name), value),
    delete: async (name) => rmSync(pathOf(name), { force: true }),
  };
}
