// Becomes dist/cli.js. Compiling the bundle would be a third of each start, so V8's code for what a command
// ran is kept in the package. Node 20 has no `module.enableCompileCache` to do this.
const fs = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/terminal.js`;
const folder = `${__dirname}/../.cache/compiled`;
const command = process.argv[2] === "run" ? "run" : "other";
// V8 checks only the length of the source, so the name holds the build's hash.
const cachePath = `${folder}/${BUILD_HASH}-${process.versions.v8}-${command}`;

/** A cache is never worth an error, such as that of a read-only install. */
function attempt(action) {
  try {
    return action();
  } catch {}
}

const cachedData = attempt(() => fs.readFileSync(cachePath));
const script = new Script(fs.readFileSync(filename, "latin1"), { filename, cachedData });
if (!cachedData)
  process.on("exit", (code) =>
    attempt(() => {
      if (code !== 0) return;
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(`${cachePath}.${process.pid}`, script.createCachedData());
      fs.renameSync(`${cachePath}.${process.pid}`, cachePath);
    }),
  );
script.runInThisContext()(require, __dirname, filename);
