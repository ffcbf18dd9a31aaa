// One package serves every platform, so before packing it gets the ripgrep of each.
import { execSync } from "node:child_process";
import fs from "node:fs";
import { copyRipgrep } from "./copy-ripgrep.js";

const version = JSON.parse(fs.readFileSync("package.json", "utf8")).devDependencies["@vscode/ripgrep"];
const targets = ["linux", "darwin", "win32"].flatMap((os) => [`${os}-x64`, `${os}-arm64`]);
const cache = "node_modules/.cache/rg";
const packages = targets.map((target) => `@vscode/ripgrep-${target}@${version}`).join(" ");

// --force admits other platforms' packages; the rest undoes flags inherited from `npm pack` or `npm i -g`.
execSync(
  `npm install --force --no-save --no-dry-run --global=false --ignore-scripts --prefix ${cache} ${packages}`,
);
for (const target of targets) copyRipgrep(`${cache}/node_modules`, target);
