import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { dataFolder } from "../../storage/folders.ts";
import { makePrivateFolder, readIfPresent } from "../../storage/private-files.ts";

/** How a file compares with what the model last read or wrote. */
type Freshness = "same" | "changed" | "unread";

/** Which version of each file the model of one chat knows. Paths are real paths. */
export interface SeenFiles {
  compare(path: string, text: string): Freshness;
  record(path: string, text: string): void;
  rename(from: string, to: string): void;
}

const digest = (text: string): string => sha256(text).slice(0, 20);

/** Kept as appended lines of two digests, the path's and the text's, so that later processes know too. */
export function seenFiles(chatPath: string): SeenFiles {
  const log = join(dataFolder(), "seen", digest(chatPath));
  let loaded: Map<string, string> | undefined;
  const versions = (): Map<string, string> => {
    loaded ??= load(log);
    return loaded;
  };
  const append = (path: string, version: string | undefined): void => {
    const key = digest(path);
    if (version === undefined || versions().get(key) === version) return;
    makePrivateFolder(dirname(log));
    // The newline comes first, so that a line torn by a crash spoils no other.
    appendFileSync(log, `\n${key} ${version}`, { mode: 0o600 });
    if (versions().size === 0) void import("../prune.ts").then(({ pruneCaches }) => pruneCaches());
    versions().set(key, version);
  };
  return {
    compare(path, text): Freshness {
      const version = versions().get(digest(path));
      if (version === undefined) return "unread";
      return version === digest(text) ? "same" : "changed";
    },
    record: (path, text) => append(path, digest(text)),
    rename: (from, to) => append(to, versions().get(digest(from))),
  };
}

function load(log: string): Map<string, string> {
  const lines = readIfPresent(log)?.toString().split("\n") ?? [];
  return new Map(lines.map((line) => line.split(" ") as [string, string]));
}
