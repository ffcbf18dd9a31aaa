import { statsAt } from "../../storage/stats.ts";
import { smallFile } from "./files.ts";
import type { Rule } from "./layout.ts";
import type { HiddenPaths } from "./plan.ts";

// A mount hides only the file that was there when the command began. One that is created later, or that an editor
// saves by renaming another over it, is exposed to the command.

/** A foreground command is short, so what appears meanwhile is most likely its own work. */
export type Phase = "foreground" | "background";

export interface Exposure {
  /** What the exposed files hold or have held, longest first. */
  readonly secrets: readonly string[];
  /** An exposed file that is taken to be the user's, so the command must not go on. */
  readonly usersFile?: string;
}

/** A server may make these for itself at any time. */
const KEY_OR_CERTIFICATE = /\.(pem|key|crt|cer|p8|p12|pfx|jks|keystore)$/i;
const ASSIGNED_VALUE = /(?:[=:]|\bpassword )\s*(?:"([^"]*)|'([^']*)|(.*?)(?:\s+#|$))/;
const TOKEN = /[\w+/-]{16,}/g;
const URL_PASSWORD = /(?<=:\/\/[^\s/:]*:)[^\s/@]+(?=@)/g;
/** Shorter values, such as a port or `true`, are in any output. */
const SHORTEST_SECRET = 6;

/** Returns what compares the files that a new command would have hidden with those that this one has. */
export function trackExposure(atStart: HiddenPaths): (now: HiddenPaths, phase: Phase) => Exposure {
  const identities = new Map(filesOf(atStart).map((path) => [path, identityOf(path)]));
  // Seatbelt hides a path, whatever comes to lie there.
  const staysHidden = (path: string): boolean =>
    identities.has(path) && (process.platform === "darwin" || identities.get(path) === identityOf(path));
  const versions = new Map<string, string>();
  let secrets: string[] = [];

  return (now, phase) => {
    const changed = filesOf(now).filter(
      (path) => !staysHidden(path) && versions.get(path) !== versionOf(path),
    );
    for (const path of changed) versions.set(path, versionOf(path));
    if (changed.length > 0)
      secrets = [...new Set([...secrets, ...changed.flatMap(secretsIn)])].sort((a, b) => b.length - a.length);
    // No command can replace a file that is hidden from it.
    const replaced = pathsOf(atStart.inCheckouts).find((path) => !staysHidden(path));
    const created = pathsOf(now.inCheckouts).find(
      (path) => phase === "background" && changed.includes(path) && !KEY_OR_CERTIFICATE.test(path),
    );
    return { secrets, usersFile: replaced ?? created };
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

function versionOf(path: string): string {
  const stats = statsAt(path);
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

function secretsIn(path: string): string[] {
  const lines = smallFile(path)?.toString().split("\n") ?? [];
  return lines
    .map((line) => line.trim())
    .flatMap((line) => [
      ...(/^(export )?\S+$/.test(line) ? [line] : []),
      ASSIGNED_VALUE.exec(line)?.slice(1).join("") ?? "",
      ...(line.match(TOKEN) ?? []),
      ...(line.match(URL_PASSWORD) ?? []),
    ])
    .filter((secret) => secret.length >= SHORTEST_SECRET);
}
