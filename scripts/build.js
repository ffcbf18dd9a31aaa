import { hash } from "node:crypto";
import fs from "node:fs";
import { posix, relative, sep } from "node:path";
import { build } from "esbuild";
import { copyRipgrep } from "./copy-ripgrep.js";
import { thirdPartyNotices } from "./notices.js";

// Node parses a whole bundle at start, so each heavy library gets a file of its own, read on first use.
const lateLibraries = {
  mcp: ["./src/tools/mcp/sdk.ts"],
  shell: ["unbash"],
  globs: ["picomatch"],
  proxy: ["https-proxy-agent", "proxy-from-env"],
  encodings: ["iconv-lite"],
  markdown: ["markdown-it"],
  charsets: ["jschardet"],
};

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  minify: true,
  mainFields: ["module", "main"],
  supported: { "dynamic-import": false },
  metafile: true,
  logLevel: "warning",
};

const useLateLibraries = {
  name: "late-libraries",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path: specifier, namespace, resolveDir }) => {
      if (namespace === "late") return { path: `./${specifier}`, external: true };
      const folder = relative(".", resolveDir).replaceAll(sep, "/");
      const path = specifier.startsWith(".") ? `./${posix.join(folder, specifier)}` : specifier;
      const name = Object.keys(lateLibraries).find((key) => lateLibraries[key].includes(path));
      return name && { path, namespace: "late", pluginData: name };
    });
    bundler.onLoad({ filter: /./, namespace: "late" }, ({ path, pluginData: name }) => ({
      contents: `module.exports = require("lib/${name}.js")[${JSON.stringify(path)}];`,
    }));
  },
};

const buildLibrary = ([name, modules]) =>
  build({
    ...shared,
    stdin: {
      contents: modules.map((id) => `exports["${id}"] = require("${id}");`).join("\n"),
      resolveDir: ".",
    },
    outfile: `dist/lib/${name}.js`,
    alias: { "@modelcontextprotocol/client/_shims": "./scripts/mcp-shims.js" },
  });

const buildHost = (entry, outfile, options) =>
  build({
    ...shared,
    entryPoints: [entry],
    outfile,
    plugins: [useLateLibraries],
    alias: { "write-file-atomic": "./scripts/atomic-shim.js" },
    define: { "import.meta.dirname": "__dirname" },
    ...options,
  });

async function buildTerminal() {
  const wrapped = { banner: { js: "(function (require, __dirname, __filename) {" }, footer: { js: "})" } };
  const built = await buildHost("src/hosts/cli/main.ts", "dist/terminal.js", wrapped);
  // esbuild leaves regular expressions as they are, and ASCII is read and kept at half the cost.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const bundle = fs.readFileSync("dist/terminal.js", "utf8").replace(/[\x80-\uffff]/g, escaped);
  fs.writeFileSync("dist/terminal.js", bundle);
  fs.rmSync(".cache/compiled", { recursive: true, force: true });
  await build({
    ...shared,
    entryPoints: ["scripts/launcher.cjs"],
    outfile: "dist/cli.js",
    banner: { js: "#!/usr/bin/env node" },
    define: { BUILD_HASH: JSON.stringify(hash("sha256", bundle).slice(0, 16)) },
  });
  return built;
}

const builds = await Promise.all([
  ...Object.entries(lateLibraries).map(buildLibrary),
  buildTerminal(),
  buildHost("src/hosts/vscode/extension.ts", "dist/extension.js", { external: ["vscode", "./session.js"] }),
  buildHost("src/hosts/vscode/session.ts", "dist/session.js", { external: ["vscode"] }),
  build({
    entryPoints: ["src/hosts/webview/main.tsx"],
    outdir: "dist/webview",
    bundle: true,
    minify: true,
    charset: "utf8",
    target: "chrome128",
    metafile: true,
    loader: { ".ttf": "dataurl" },
    logLevel: "warning",
  }),
]);
// CommonJS starts a few milliseconds sooner than an ES module, and VS Code loads it everywhere.
fs.writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
fs.writeFileSync("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices(builds));
fs.cpSync("examples/demo", "dist/demo", { recursive: true });
fs.cpSync("templates", "dist/templates", { recursive: true });

const host = `${process.platform}-${process.arch}`;
if (fs.existsSync(`node_modules/@vscode/ripgrep-${host}`)) copyRipgrep("node_modules", host);
