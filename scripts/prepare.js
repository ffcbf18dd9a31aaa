import { execSync } from "node:child_process";
import fs from "node:fs";

// A global install from git skips the tools that the build needs.
if (!fs.existsSync("node_modules/esbuild"))
  execSync("npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-dry-run");
await import("./build.js");
// npm/cli#4148: a global git install links to a clone that npm then deletes.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global) {
  const link = `${execSync("npm root -g").toString().trim()}/chatmd-agent`;
  if (fs.lstatSync(link).isSymbolicLink()) {
    fs.unlinkSync(link);
    fs.mkdirSync(link);
  }
}
