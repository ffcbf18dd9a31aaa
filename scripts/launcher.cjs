#!/usr/bin/env node
// Becomes dist/cli.js. Compiling would be a third of each start, so V8's code for what a command ran is kept
// in the package. Node 20 has no `module.enableCompileCache` to do this.
const fs = require("node:fs");
const { Script } = require("node:vm");

// V8 checks only the length of the source, so the name holds the build's hash.
const cacheName = ["BUILD_HASH", process.versions.v8, process.argv[2] === "run" ? "run" : "other"].join("-");
const cacheFolder = `${__dirname}/../.cache/compiled/${cacheName}`;
const OPENING = Buffer.from("(function (require, exports, __dirname, __filename) {");
const CLOSING = Buffer.from("\n})");
const loaded = new Map();
const uncached = new Map();

/** A cache is never worth an error, such as that of a read-only install. */
function attempt(action) {
  try {
    return action();
  } catch {}
}

function keepCompiled() {
  for (const [path, script] of uncached) {
    fs.mkdirSync(cacheFolder, { recursive: true });
    fs.writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    fs.renameSync(`${path}.${process.pid}`, path);
  }
}

function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (loaded.has(name)) return loaded.get(name);
  const filename = __dirname + name.slice(1);
  const cachePath = `${cacheFolder}/${name}`;
  const cachedData = attempt(() => fs.readFileSync(cachePath));
  const source = Buffer.concat([OPENING, fs.readFileSync(filename), CLOSING]).toString("latin1");
  const script = new Script(source, { filename, cachedData });
  if (!cachedData) uncached.set(cachePath, script);
  loaded.set(name, Object.create(null));
  script.runInThisContext()(load, loaded.get(name), __dirname, filename);
  return loaded.get(name);
}

process.on("exit", (code) => code === 0 && attempt(keepCompiled));
load("./cli-core.js")
  .main(process.argv.slice(2))
  .then((code) => (process.exitCode = code));
