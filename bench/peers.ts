import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const FOLDER = join(import.meta.dirname, "peers");

/** pi needs Node 22, so all three contenders run on it. */
export const NODE = join(FOLDER, "node_modules/node/bin/node");
export const PI = join(FOLDER, "node_modules/.bin/pi");

export function installPeers(): void {
  const changedAt = (name: string): number => statSync(join(FOLDER, name)).mtimeMs;
  if (existsSync(NODE) && changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json"))
    return;
  // These engine warnings would be about the Node that installs, not the one that runs.
  execSync("npm ci --loglevel=error", { cwd: FOLDER, stdio: ["ignore", process.stderr, "inherit"] });
}

export function countTokens(text: string): number {
  return createRequire(join(FOLDER, "package.json"))("gpt-tokenizer/encoding/o200k_base").countTokens(text);
}
