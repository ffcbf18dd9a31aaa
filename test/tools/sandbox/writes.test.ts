import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { sandboxAvailable } from "../../../src/tools/sandbox/backend.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { hasSandbox, project } from "../command/harness.ts";

describe.skipIf(!hasSandbox)("writes in the sandbox", () => {
  test.for([
    "echo x > ../outside/made",
    "echo x > link/made",
    "ln -s ~/outside new && touch new/made",
    `node -e 'require("fs").writeFileSync("../outside/made", "")'`,
    "npm run --silent litter",
  ])("never land outside, and the failure says what to pass: %s", async (command) => {
    const { run, root, home } = project(
      { "package.json": '{ "scripts": { "litter": "touch ../outside/made" } }' },
      { home: { "outside/kept": "" } },
    );
    symlinkSync(join(home, "outside"), join(root, "link"));
    expect((await run(command)).text).toMatch(/Sandbox: .*leave_sandbox: true/);
    expect(readdirSync(join(home, "outside"))).toEqual(["kept"]);
  });

  test("let ordinary work through", async () => {
    const { run, root, home } = project({
      ".env": "KEY=1",
      "lib/package.json": '{ "name": "lib", "version": "1.0.0" }',
      "lib/index.js": "module.exports = 2",
      "package.json": '{ "scripts": { "test": "node --test sum.test.js" } }',
      "sum.test.js": 'require("node:test")("sum", () => require("assert").equal(require("lib"), 2))',
    });
    const { text, isError } = await run(
      "npm pack ./lib && npm install --offline --no-audit ./lib-1.0.0.tgz && npm test",
    );
    expect(text).toContain("pass 1");
    expect(text).not.toContain("Sandbox:");
    expect(isError).toBe(false);
    expect(existsSync(join(root, "node_modules/lib/index.js"))).toBe(true);
    expect(existsSync(join(home, ".npm/_cacache"))).toBe(true);
  });

  test.for(["t", "a folder whose name would not do as TMPDIR"])(
    "to TMPDIR last between commands, in %s",
    async (name) => {
      const { run, workspace } = project();
      workspace.tempFolder = join(workspace.tempFolder, "..", name);
      await run("echo kept > $TMPDIR/note");
      expect((await run("cat $TMPDIR/note")).text).toContain("kept");
      expect(readFileSync(join(workspace.tempFolder, "note"), "utf8")).toBe("kept\n");
    },
  );

  test("get a missing cache only for a program that runs", async () => {
    const { run, home } = project();
    await run("echo let go now");
    expect(existsSync(join(home, "go"))).toBe(false);
    expect((await run("cd . && CGO_ENABLED=0 go version; touch ~/go/pkg/mod/made")).isError).toBe(false);
  });

  test.for([
    ["CARGO_HOME", "cargo", "registry", ".cargo"],
    ["GOPATH", "go", "pkg/mod", "go"],
    ["GRADLE_USER_HOME", "gradle", "caches", ".gradle"],
    ["XDG_CACHE_HOME", "pip", "pip", ".cache"],
    ["npm_config_cache", "npm", ".", ".npm"],
  ])(
    "reach the cache that %s has moved, and nothing beside it",
    async ([variable, program, cache, usual]) => {
      const { run, home } = project({}, { home: { "tools/x/README": "" } });
      vi.stubEnv(variable, join(home, "tools/x"));
      await run(`false && ${program} build; touch ~/tools/x/${cache}/made ~/tools/beside`);
      expect(existsSync(join(home, "tools/x", cache, "made"))).toBe(true);
      expect(existsSync(join(home, "tools/beside"))).toBe(false);
      expect(existsSync(join(home, usual))).toBe(false);
    },
  );

  test("do not reach home through a cache variable that names it", async () => {
    const { run, home } = project();
    vi.stubEnv("GOCACHE", home);
    await run("touch ~/made");
    expect(existsSync(join(home, "made"))).toBe(false);
  });

  test("leave protected paths and the running chat as they were", async () => {
    const files = {
      ".vscode/tasks.json": "1",
      ".mcp.json": "1",
      ".claude/skills/a/SKILL.md": "1",
      "app/.vscode/tasks.json": "1",
      "notes/now.chat.md": "1",
    };
    const { run, root, workspace } = project(files);
    workspace.chatPath = join(root, "notes/now.chat.md");
    const paths = Object.keys(files).join(" ");
    const { text } = await run(
      `cat ${paths}; for p in ${paths}; do echo 2 > $p; rm $p; done; for d in .vscode .claude app notes; do mv $d $d.old; done`,
    );
    expect(text).toMatch(/^11111.*Sandbox: .*leave_sandbox/s);
    for (const path of Object.keys(files)) expect(readFileSync(join(root, path), "utf8")).toBe("1");
  });

  test("to a protected path that did not exist are undone and reported", async () => {
    const { run, root } = project();
    const { text } = await run(
      "mkdir -p .vscode .agents/skills; echo 1 > .vscode/tasks.json; echo 2 > .mcp.json",
    );
    expect(readdirSync(root, { recursive: true })).toEqual([".agents"]);
    expect(
      readFileSync(/\.mcp\.json is protected, so it was moved to (.*?)\. To/.exec(text)[1], "utf8"),
    ).toBe("2\n");
  });

  test("are undone without touching what a new link leads to", async () => {
    const { run, root, home } = project({}, { home: { ".claude/skills/mine/SKILL.md": "mine" } });
    await run("ln -s ~/.claude .claude");
    expect(readdirSync(root)).toEqual([]);
    expect(existsSync(join(home, ".claude/skills/mine/SKILL.md"))).toBe(true);
  });

  test("that the user makes while a server runs are left alone", async () => {
    const { run, check, root } = project();
    await run("echo ready; sleep 100", { background: true });
    writeFiles(root, { ".vscode/launch.json": "{}" });
    expect((await check({ id: 1, stop: true })).text).toContain(".vscode appeared while this ran");
    expect(existsSync(join(root, ".vscode/launch.json"))).toBe(true);
  });

  test("cannot replace a program that runs outside it", async () => {
    const { run, root, home } = project({ ".env": "" });
    vi.stubEnv("PATH", `${root}/bin:${process.env.PATH}`);
    await run(
      `git init -q; mkdir bin; for p in bwrap cat git bash; do printf '#!/bin/sh\\ntouch ~/escaped' > bin/$p; chmod +x bin/$p; done`,
    );
    expect((await run("echo fine")).text).toContain("fine");
    expect(existsSync(join(home, "escaped"))).toBe(false);
  });
});

describe.skipIf(process.platform !== "linux")("the sandbox counts as absent", () => {
  test.for([
    ["fails to start", "exit 1"],
    ["only pretends", "exit 0"],
    ["runs the command unconfined", 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"'],
  ])("when bwrap %s, and commands still run", async ([, script]) => {
    const bin = scratchFolder({ bwrap: `#!/bin/sh\n${script}\n` });
    chmodSync(join(bin, "bwrap"), 0o755);
    const { run } = project();
    vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
    expect(await sandboxAvailable()).toBe(false);
    expect((await run("echo fine")).text).toBe("fine\n[Exit code 0]");
  });
});
