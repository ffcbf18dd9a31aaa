import { dirname } from "node:path";
import { stampAt, statsAt } from "../../storage/stats.ts";
import { smallFile } from "./files.ts";
import type { Rule } from "./layout.ts";
import type { HiddenPaths } from "./plan.ts";
import { secretValuesIn } from "./secret-values.ts";
import type { Listing } from "./survey.ts";

// A mount hides only the file that was there when the command began. One that is created later, or that an editor
// saves by renaming another over it, is exposed to the command.

/** A foreground command is short, so what appears meanwhile is most likely its own work. */
export type Phase = "foreground" | "background";

export interface Exposure {
  /** What the exposed files hold or have held, longest first. */
  readonly secrets: readonly string[];
  /** A file that was hidden and is no longer. No command can do that, so it is the user's. */
  readonly replaced?: string;
  /** A file that appeared once the command was in the background, and does not look like its own work. */
  readonly created?: string;
}

/** A server may make these for itself at any time. */
const KEY_OR_CERTIFICATE = /\.(pem|key|crt|cer|p8|p12|pfx|jks|keystore)$/i;
/** No person makes a folder and saves a file in it as quickly as a test does. */
const FIXTURE_MS = 1000;

/** Returns what compares the files that a new command would have hidden with those that this one has. */
export function trackExposure(
  atStart: HiddenPaths,
  foldersAtStart: readonly Listing[],
): (now: HiddenPaths, phase: Phase) => Exposure {
  const stillHidden = new Map(filesOf(atStart).map((path) => [path, identityOf(path)]));
  const versions = new Map<string, string>();
  const suspects = new Set<string>();
  let secrets: string[] = [];

  function isFixture(file: string): boolean {
    const folder = dirname(file);
    const delay = (statsAt(file)?.ctimeMs ?? 0) - (statsAt(folder)?.birthtimeMs ?? 0);
    return delay < FIXTURE_MS && !foldersAtStart.some(({ path }) => path === folder);
  }

  return (now, phase) => {
    // Seatbelt hides a path, whatever comes to lie there.
    for (const [path, identity] of stillHidden)
      if (process.platform !== "darwin" && identity !== identityOf(path)) stillHidden.delete(path);
    const changed = filesOf(now).filter(
      (path) => !stillHidden.has(path) && versions.get(path) !== stampAt(path),
    );
    for (const path of changed) {
      versions.set(path, stampAt(path));
      if (phase === "background" && !KEY_OR_CERTIFICATE.test(path) && !isFixture(path)) suspects.add(path);
    }
    const values = changed.flatMap((path) => secretValuesIn(smallFile(path)?.toString() ?? ""));
    if (values.length > 0)
      secrets = [...new Set([...secrets, ...values])].sort((a, b) => b.length - a.length);
    return {
      secrets,
      replaced: pathsOf(atStart.inCheckouts).find((path) => !stillHidden.has(path) && statsAt(path)),
      created: pathsOf(now.inCheckouts).find((path) => suspects.has(path) && statsAt(path)),
    };
  };
}

function filesOf({ inCheckouts, elsewhere }: HiddenPaths): string[] {
  return pathsOf([...inCheckouts, ...elsewhere]);
}

function pathsOf(rules: readonly Rule[]): string[] {
  return rules.filter(({ kind }) => kind === "hideFile").map(({ path }) => path);
}

function identityOf(path: string): string {
  const stats = statsAt(path);
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}
