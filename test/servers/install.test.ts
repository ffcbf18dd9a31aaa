import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { cliEnvironment } from "../support/cli.ts";
import { calls, says } from "../support/model-server.ts";
import { scratchProject } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const run = promisify(execFile);
const CHECKOUT = join(import.meta.dirname, "../..");
// The outer npm's variables would redirect the inner one.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/i.test(name)),
);

async function tarball(folder: string) {
  const { stdout } = await run("npm", ["pack", "--ignore-scripts", "--json", "--pack-destination", folder], {
    cwd: CHECKOUT,
    env,
  });
  return join(folder, JSON.parse(stdout)[0].filename);
}

const gitUrl = () => `git+${pathToFileURL(CHECKOUT)}`;

test.each([
  ["a packed tarball", tarball],
  ["a git URL", gitUrl],
])(
  "%s installs a chatmd that searches with its own ripgrep and answers",
  async (_, source) => {
    const prefix = scratchFolder();
    await run("npm", ["install", "--global", "--prefix", prefix, await source(prefix)], { cwd: prefix, env });
    const script = [calls("search_files", { query: "needle" }), says("Found.")];
    const project = await scratchProject({ files: { "a.txt": "a needle" }, script });
    const options = {
      cwd: project.root,
      env: { ...cliEnvironment(project.home), PATH: dirname(process.execPath) },
    };
    const { stdout } = await run(join(prefix, "bin/chatmd"), ["run", "a.chat.md", "-m", "Find it"], options);
    expect([stdout, project.results()]).toEqual(["Found.\n", [expect.stringContaining("a needle")]]);
  },
  300_000,
);
