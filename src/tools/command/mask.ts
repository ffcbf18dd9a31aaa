import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { statsAt } from "../../storage/stats.ts";
import type { ConfinementRequest } from "../sandbox/confine.ts";
import { attempt, entriesOf, resolved } from "../sandbox/files.ts";

export const MASK = "(hidden)";
const LONGEST_LINE = 10_000;

export function masked(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** Where the text ends in what more output could make a secret, or else its length. */
export function unfinishedSecretAt(text: string, secrets: readonly string[]): number {
  const lastLine = Math.max(text.lastIndexOf("\n") + 1, text.length - LONGEST_LINE);
  for (let start = lastLine; start < text.length; start++) {
    const rest = text.slice(start);
    if (secrets.some((secret) => secret.startsWith(rest))) return start;
  }
  return text.length;
}

/** Where the command may have sent its output, as with `npm start > dev.log`. */
export function logsOf({ workspace, clearance }: ConfinementRequest): string[] {
  const temp = resolved(workspace.tempFolder);
  const inTemp = (entriesOf(temp) ?? []).map(({ name }) => join(temp, name));
  return [...inTemp, ...clearance.targets].filter((path) => /\.(log|out)$/.test(path));
}

/** Never through a link, which a command may have put there. */
export function maskFile(path: string, secrets: readonly string[]): void {
  if (!statsAt(path)?.isFile() || resolved(path) !== path) return;
  attempt(() => {
    const text = readFileSync(path, "utf8");
    const harmless = masked(text, secrets);
    if (harmless === text) return;
    rmSync(path);
    writeFileSync(path, harmless, { flag: "wx" });
  });
}
