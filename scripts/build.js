import { hash } from "node:crypto";
import fs from "node:fs";
import { resolve } from "node:path";
import * as esbuild from "esbuild";
import * as rolldown from "rolldown";
import { copyRipgrep } from "./copy-ripgrep.js";
import { thirdPartyNotices } from "./notices.js";

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * Each `import()` in the source is a file that is read on first use, whose name starts with `prefix`. Since each
 * file has its own cost, `groups` keeps together what is always needed together, with all that it imports. An
 * earlier group takes a module first. Rolldown, because esbuild splits only ES modules, which start later.
 */
async function bundle({ prefix, input, groups = {} }) {
  const { output } = await rolldown.build({
    input,
    external: ["vscode", "./preview.js"],
    platform: "node",
    transform: { target: "node20" },
    resolve: {
      mainFields: ["module", "main"],
      alias: {
        "write-file-atomic": resolve("scripts/atomic-shim.js"),
        "@modelcontextprotocol/client/_shims": resolve("scripts/mcp-shims.js"),
      },
    },
    makeAbsoluteExternalsRelative: false,
    checks: { ineffectiveDynamicImport: false },
    preserveEntrySignatures: "allow-extension",
    write: false,
    output: {
      format: "cjs",
      minify: true,
      dynamicImportInCjs: false,
      chunkFileNames: `${prefix}-[name]-[hash].js`,
      codeSplitting: {
        groups: Object.entries(groups).map(([name, modules]) => ({
          name,
          test: (id) => modules.some((module) => id === resolve("src", module)),
        })),
      },
    },
  });
  // ASCII is read and kept at half the cost.
  for (const { fileName, code } of output)
    fs.writeFileSync(`dist/${fileName}`, code.replace(/[\x80-\uffff]/g, escaped));
  return output;
}

/** Returns the files that went in. The hosts share no chunk, so that each package can leave out the other's. */
async function buildHosts() {
  const [cli, ...others] = await Promise.all([
    bundle({
      prefix: "cli",
      input: { "cli-core": "src/hosts/cli/main.ts" },
      groups: { "cli-core": ["app/engine.ts", "hosts/cli/main.ts", "hosts/cli/commands/run.ts"] },
    }),
    bundle({
      prefix: "extension",
      input: { extension: "src/hosts/vscode/extension.ts", preview: "src/hosts/vscode/language/preview.ts" },
      groups: { "chat-path": ["common/chat-path.ts"], core: ["app/engine.ts"] },
    }),
    bundle({ prefix: "stamp", input: { "stamp-thread": "src/storage/checkpoints/stamp-thread.ts" } }),
  ]);
  const build = hash("sha256", cli.map(({ code }) => code).join("")).slice(0, 16);
  const launcher = fs.readFileSync("scripts/launcher.cjs", "utf8").replace("BUILD_HASH", build);
  fs.writeFileSync("dist/cli.js", launcher, { mode: 0o755 });
  // CommonJS starts a few milliseconds sooner than an ES module, and VS Code loads it everywhere.
  fs.writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  return [cli, ...others].flat().flatMap(({ moduleIds }) => moduleIds);
}

/** Returns the files that went in. esbuild, because Rolldown bundles no CSS. */
async function buildSidebar() {
  const { metafile } = await esbuild.build({
    entryPoints: ["src/hosts/webview/main.tsx"],
    outdir: "dist/webview",
    bundle: true,
    minify: true,
    charset: "utf8",
    target: "chrome128",
    metafile: true,
    loader: { ".ttf": "dataurl" },
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}

// The other platforms' ripgrep, which packing fetches, stays.
fs.mkdirSync("dist", { recursive: true });
const stale = fs.readdirSync("dist").flatMap((name) => (name === "rg" ? [] : `dist/${name}`));
for (const path of [...stale, ".cache/compiled"]) fs.rmSync(path, { recursive: true, force: true });

const inputs = await Promise.all([buildHosts(), buildSidebar()]);
fs.writeFileSync("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices(inputs.flat()));
fs.cpSync("examples/demo", "dist/demo", { recursive: true });
fs.cpSync("templates", "dist/templates", { recursive: true });

const host = `${process.platform}-${process.arch}`;
if (fs.existsSync(`node_modules/@vscode/ripgrep-${host}`)) copyRipgrep("node_modules", host);
