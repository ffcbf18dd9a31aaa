import { appendFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../../common/hash.ts";
import { dataFolder } from "../../storage/folders.ts";
import { makePrivateFolder, readIfPresent } from "../../storage/private-files.ts";
import type { Span } from "./unread-spans.ts";

/** How a file compares with what the model last read or wrote. */
type Knowledge =
  | { readonly freshness: "same"; readonly unread: readonly Span[] }
  | { readonly freshness: "changed" | "unread"; readonly unread?: undefined };

/** Which version of each file the model of one chat knows, and how much of it. Paths are real paths. */
export interface SeenFiles {
  compare(path: string, text: string): Knowledge;
  record(path: string, text: string, unread?: readonly Span[]): void;
  rename(from: string, to: string): void;
}

const digest = (text: string): string => sha256(text).slice(0, 20);

/**
 * Kept as appended lines, so that later processes know too: the path's digest, then the unread spans and the
 * text's digest, as in `0-9,40-75,DIGEST`. A torn line thus never passes for a whole reading.
 */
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
    compare(path, text): Knowledge {
      const fields = versions().get(digest(path))?.split(",");
      if (fields === undefined) return { freshness: "unread" };
      if (fields.pop() !== digest(text)) return { freshness: "changed" };
      return {
        freshness: "same",
        unread: fields.map((span) => span.split("-").map(Number) as [number, number]),
      };
    },
    record: (path, text, unread = []) =>
      append(path, [...unread.map((span) => span.join("-")), digest(text)].join(",")),
    rename: (from, to) => append(to, versions().get(digest(from))),
  };
}

function load(log: string): Map<string, string> {
  const lines = readIfPresent(log)?.toString().split("\n") ?? [];
  return new Map(lines.map((line) => line.split(" ") as [string, string]));
}
