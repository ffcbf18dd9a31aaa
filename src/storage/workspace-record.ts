import { join } from "node:path";
import { sha256 } from "../common/hash.ts";
import { isJsonObject } from "../common/json.ts";
import { dataFolder } from "./folders.ts";
import { readRecord, writePrivateFile } from "./private-files.ts";
import { realPath } from "./real-path.ts";

/**
 * `approvals` are lasting grants for effects; `consents` are confirmed values of workspace settings; `choices`
 * are the preset and the sidebar's chat; `drafts` are the sidebar's unsent messages; `started` has, for each
 * folder of own chats that the terminal used from here with several roots, the latest such chat; `inherited`
 * names the folders of own chats that a window brought along when its roots changed to these. `window` is kept
 * by a workspace file in place of roots, and has the roots that it last had.
 */
type Section = "approvals" | "consents" | "choices" | "drafts" | "started" | "inherited" | "window";

/** What the user has allowed in one workspace, as labels by id. Every host reads the same file. */
interface Remembered {
  all(): Readonly<Record<string, string>>;
  add(id: string, label: string): void;
  remove(id: string): void;
}

/** The same in every host, however its roots are spelled or ordered. */
export function workspaceKey(roots: readonly string[]): string {
  return sha256(roots.map(realPath).sort().join("\n")).slice(0, 16);
}

export function remembered(roots: readonly string[], section: Section): Remembered {
  const path = join(dataFolder(), "workspaces", workspaceKey(roots), `${section}.json`);
  const all = (): Record<string, string> => {
    const record = readRecord(path);
    return isJsonObject(record) ? (record as Record<string, string>) : {};
  };
  const write = (labels: Record<string, string | undefined>): void =>
    writePrivateFile(path, JSON.stringify(labels, null, 2));
  return {
    all,
    add: (id, label) => write({ ...all(), [id]: label }),
    remove: (id) => write({ ...all(), [id]: undefined }),
  };
}
