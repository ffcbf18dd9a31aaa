import fs from "node:fs";

/** Copies the ripgrep of one target, such as `linux-x64`, to where the bundles look for it. */
export function copyRipgrep(modules, target) {
  const source = `${modules}/@vscode/ripgrep-${target}`;
  const name = target.startsWith("win32") ? "rg.exe" : "rg";
  const from = `${source}/bin/${name}`;
  const to = `dist/rg/${target}/${name}`;
  // A binary that is running cannot be overwritten, so an up-to-date copy is left alone.
  if (fs.existsSync(to) && fs.readFileSync(to).equals(fs.readFileSync(from))) return;
  fs.cpSync(from, to);
  fs.chmodSync(to, 0o755);
  fs.cpSync(`${source}/LICENSE`, "dist/rg/LICENSE");
}
