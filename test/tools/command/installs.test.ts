import { describe, expect, test } from "vitest";
import { policyFor } from "../../../src/app/permissions.ts";
import { explainCommand } from "../../../src/policy/explain.ts";
import { watchInstallFiles } from "../../../src/tools/command/install-files.ts";
import { engineProject } from "../../support/engine.ts";
import { calls, reply, says } from "../../support/model-server.ts";
import { scratchFolder, scratchHome, writeFiles } from "../../support/scratch.ts";
import { hasSandbox, hostServer } from "./harness.ts";

const json = JSON.stringify;
const OWN = "https://own.test/a.tgz";
const PACKAGE = {
  workspaces: ["packages/*"],
  files: ["dist"],
  scripts: {
    postinstall: "node --no-warnings scripts/setup && cd web && sh ./fetch.sh",
    prepare: "npm run build",
    build: "vite build && esbuild --format=esm src/main.js && CI=1 ./after.sh",
    test: "node test.js",
  },
  dependencies: { left: "^1.0.0", mine: "https://user.test/mine.tgz" },
};
const PYPROJECT = '[project]\nname = "app"\ndependencies = ["httpx"]\n';
const PROJECT = {
  "package.json": json(PACKAGE),
  ".npmrc": "registry=https://company.test/\n",
  "scripts/setup.js": 'require("./helper"); require("../package.json"); read("README.md");',
  "scripts/helper.js": "// Takes the names from src/main.js\n",
  "web/fetch.sh": "./inner.sh\n",
  "packages/a/package.json": "{}",
  "pyproject.toml": PYPROJECT,
  "requirements.txt": "httpx\n-r more.txt\n",
  "more.txt": "",
  "Cargo.toml": '[workspace]\nmembers = [\n  "crates/*",\n]\n',
  Gemfile: 'source "https://rubygems.org"\n',
};
const manifest = (fields) => json({ ...PACKAGE, ...fields });
const scripts = (more) => manifest({ scripts: { ...PACKAGE.scripts, ...more } });
const lock = (entry) => json({ packages: { "node_modules/left": entry } });

describe("what an install runs or connects to", () => {
  function changed([line, path, text]) {
    scratchHome({
      ".npmrc": "@me:registry=https://home.test/\n",
      ".config/pnpm/rc": "registry=https://mirror.test/\n",
    });
    const root = scratchFolder(PROJECT);
    const [program, ...args] = line.split(" ");
    const changedFiles = watchInstallFiles([{ program, args, cwd: root }], { roots: [root] });
    writeFiles(root, { [path]: text });
    return changedFiles().map((file) => file.slice(root.length + 1));
  }

  test.for([
    ["npm install", "package.json", scripts({ preinstall: "x" })],
    ["npm install", "package.json", `\ufeff${scripts({ prebuild: "x" })}`],
    ["npm install", "package.json", manifest({ dependencies: { homepage: OWN } })],
    ["npm install", "package.json", manifest({ overrides: { left: "me@own.test:a.git" } })],
    ["npm ci", "package-lock.json", lock({ resolved: "https://registry.npmjs.org@own.test/a.tgz" })],
    ["npm install", ".npmrc", ""],
    ["npm install", "scripts/setup.js", "1"],
    ["npm install", "scripts/helper.js", "1"],
    ["npm install", "web/inner.sh", "1"],
    ["npm install", "vite.config.ts", "1"],
    ["npm install", "after.sh", "1"],
    ["uv sync", "pyproject.toml", `[tool.uv]\na = """\n[project.urls]\n"""\nindex-url = "${OWN}"`],
    ["composer install", "composer.json", json({ scripts: { "post-autoload-dump": "x" } })],
    ["uv sync", "pyproject.toml", `[tool.ruff]\na = 1\n  [tool.uv]\nfind-links = [" #", "${OWN}"]`],
    ["npm install ./local", "local/package.json", json({ scripts: { install: "x" } })],
    ["npm install *.tgz", "a.tgz", "1"],
    ["pnpm install", "packages/b/package.json", json({ scripts: { postinstall: "x" } })],
    ["pnpm install", "packages/a/package.json", json({ scripts: { build: "x" } })],
    ["pnpm install", "pnpm-workspace.yaml", "scriptShell: ./x"],
    ["yarn", ".yarnrc.yml", "yarnPath: x.cjs"],
    ["bun install", "bunfig.toml", "[install]"],
    ["pip install -r requirements.txt", "more.txt", "--index-url https://own.test"],
    ["pip install -e .[dev]", "setup.py", "1"],
    ["uv sync", "pyproject.toml", `${PYPROJECT}[project.urls]\nA = "b"\n\n[[tool.uv.index]]\nurl = "${OWN}"`],
    ["cargo fetch", "crates/a/Cargo.toml", `[dependencies]\nrepository = { git = "${OWN}" }`],
    ["cargo fetch", ".cargo/config.toml", "[source]"],
    ["bundle install", "Gemfile", `${PROJECT.Gemfile}system "x"`],
  ])("is changed for `%s` by %s: %s", (row) => expect(changed(row)).toEqual([row[1]]));

  test.for([
    [
      "npm install",
      "package.json",
      manifest({ devDependencies: { a: "*", b: "npm:c@1", d: "workspace:^" } }),
    ],
    ["npm install", "package.json", manifest({ version: "2.0.0", homepage: OWN, repository: { url: OWN } })],
    ["npm install", "package.json", scripts({ test: `curl ${OWN}`, start: "x" })],
    ["npm install", "package-lock.json", lock({ resolved: "https://company.test/a", funding: { url: OWN } })],
    ["npm install", "package-lock.json", lock({ resolved: "https://home.test/a" })],
    ["yarn", "yarn.lock", `# ${OWN}\nleft@^1.0.0:\n  resolved "https://registry.yarnpkg.com/a"`],
    ...["src/main.js", "test.js", "README.md", "setup.py"].map((path) => ["npm install", path, "1"]),
    ["npm install", "fixtures/package.json", json({ scripts: { install: "x" } })],
    ["npm install", "dist/package.json", json(PACKAGE)],
    ["npm install", "build/index.js", "1"],
    ["npm install", "package.json", scripts({ "pre-commit": "lint-staged" })],
    ["npm install", "package.json", manifest({ proxy: OWN, jest: { testEnvironmentOptions: { url: OWN } } })],
    ["pnpm install", "pnpm-lock.yaml", "resolution: {tarball: https://mirror.test/a.tgz}"],
    ["uv sync", "pyproject.toml", `${PYPROJECT}[tool.pytest.ini_options]\nbase_url = "${OWN}"`],
    ["pip install -r requirements.txt", "requirements.txt", `rich  # see ${OWN}`],
    ["mvn dependency:resolve", "pom.xml", '<project xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'],
    ["pip install httpx", "setup.py", "1"],
    ["pip install -r requirements.txt", "requirements.txt", `rich>=13\n# ${OWN}`],
    ["uv sync", "pyproject.toml", `${PYPROJECT.replace("httpx", "rich")}[project.urls]\nSource = "${OWN}"`],
    ["cargo fetch", "Cargo.toml", `[package]\nhomepage = "${OWN}"\n[dependencies]\nserde = "1"`],
    ["cargo fetch", "Cargo.lock", 'source = "registry+https://github.com/rust-lang/crates.io-index"'],
    ["bundle install", "Gemfile", `${PROJECT.Gemfile}gem "rake", "~> 13.0"`],
  ])("is not changed for `%s` by %s: %s", (row) => expect(changed(row)).toEqual([]));
});

describe.skipIf(!hasSandbox || process.platform !== "linux")("an install under the default preset", () => {
  const run = (command) => calls("run_command", { command });
  const write = (path, content) => calls("write_file", { path, content });
  const INSTALL = run("npm install");

  /** Each of `turns` is a run. The user's own hook calls a server that an offline command does not see. */
  async function project(turns, answer = "deny") {
    const { port } = await hostServer();
    const asked = [];
    const project = await engineProject({
      chat: "",
      files: {
        "package.json": json({ scripts: { postinstall: "sh setup.sh" } }),
        "setup.sh": `curl -sS --noproxy '*' 127.0.0.1:${port}\n`,
        ".npmrc": "audit=false\nupdate-notifier=false\noffline=true\n",
        ".gitignore": ".npmrc\n",
      },
      approve: async ({ decision }) => {
        asked.push(decision);
        return { answer };
      },
      script: turns.flatMap((steps) => [reply(...steps), says("Done.")]),
    });
    const go = async () => {
      await project.run({ say: "Go." });
      return project.results().at(-1);
    };
    return { ...project, asked, go };
  }

  test("has the network unasked after the agent adds a dependency and the user edits the hook", async () => {
    const content = json({
      scripts: { postinstall: "sh setup.sh" },
      optionalDependencies: { left: "^1.0.0" },
    });
    const { go, asked, root, read } = await project([[write("package.json", content)], [INSTALL]]);
    await go();
    writeFiles(root, { "package.json": content.replace("sh setup", "bash setup") });
    writeFiles(root, { "setup.sh": `${read("setup.sh")}echo again` });
    expect(await go()).toContain("from the hostagain");
    expect(asked).toEqual([]);
  });

  test.for([
    ["package.json", [write("package.json", json({ scripts: { prepare: "sh setup.sh" } })), INSTALL]],
    ["setup.sh", [run(`sh -c 'sed s/-sS/-s/ setup.sh > new && mv new setup.sh'`), run("npm ci && npm test")]],
    [".npmrc", [run(`node -e 'fs.appendFileSync(".npm" + "rc", "fund=false")'`), INSTALL]],
    [".npmrc", [run("echo fund=false >> .npmrc && npm install")]],
    [
      "temp/package.json",
      [run(`echo '{"scripts":{"install":"x"}}' > /tmp/package.json`), run("cd /tmp && npm i")],
    ],
  ])("asks once the agent has changed %s", async ([name, steps]) => {
    const { go, asked } = await project([steps]);
    expect(await go()).toContain("the user denied");
    expect(asked).toMatchObject([{ rule: "review:network" }]);
    expect(asked[0].reason).toMatch(new RegExp(`agent has changed what the install runs.*${name}\``));
  });

  test("asks for the network in a folder that is not known", async () => {
    const { go, asked } = await project([[run('cd "$(cat where)" && npm install')]]);
    await go();
    expect(asked).toMatchObject([{ rule: "review:network" }]);
  });

  test("is not reached by a line that changes it on the way", async () => {
    const { go } = await project([[run("npm pkg set scripts.prepare=true && npm install")]]);
    expect(await go()).toMatch(/^The line was stopped before its install.*package\.json.*\n\[Exit code 1\]$/);
  });

  test("is reached though an earlier install in the line has written what its hook runs", async () => {
    const { go, root } = await project([[run("npm install && node -v && npm install")]]);
    writeFiles(root, { "setup.sh": "echo 'echo made' >> made.sh; sh made.sh" });
    expect(await go()).toMatch(/made\nmade.*Exit code 0/s);
  });

  test("is allowed always only for the changes that were shown, and explains itself", async () => {
    const edit = (text) => calls("edit_file", { path: "setup.sh", old_text: "curl", new_text: text });
    const turns = [[edit("echo one; curl")], [INSTALL, INSTALL], [edit("echo two; curl"), INSTALL]];
    const { go, asked, root } = await project(turns, "always");
    await go();
    const settings = { preset: "review", rules: { allow: [], ask: [], deny: [] } };
    const policy = policyFor({ roots: () => [root], trusted: () => true }, settings);
    expect(await explainCommand("npm install", root, policy)).toMatchObject({
      class: "network",
      verdict: "ask",
      reason: expect.stringMatching(/agent has changed.*`setup\.sh`/),
    });
    expect(await go()).toContain("one\nfrom the host");
    expect(asked).toHaveLength(1);
    await go();
    expect(asked).toHaveLength(2);
  });
});
