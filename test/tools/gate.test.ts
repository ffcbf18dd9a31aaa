import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says } from "../support/model-server.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { hasSandbox, hostServer } from "./command/harness.ts";

const SECRET = "hunter2";
const GIT_CONFIG = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

const run = (command: string, more = {}) => calls("run_command", { command, ...more });

/** A repository with planted secrets, and the whole engine on it. `answer` is the person's, if there is one. */
async function repository(steps, { answer = "", files = {}, ...settings } = {}) {
  const asked = [];
  const approve = async ({ decision }) => {
    asked.push(decision);
    return { answer };
  };
  const project = await engineProject({
    chat: "",
    files: { "a.txt": "one\n", ...files },
    settings,
    approve: answer ? approve : undefined,
    script: [reply(...steps), says("Done.")],
  });
  const { home, root } = project;
  const host = (command: string) => execFileSync("sh", ["-c", command], { cwd: root, encoding: "utf8" });
  writeFiles(home, { ".gitconfig": GIT_CONFIG, ".ssh/id_ed25519": SECRET, "outside/kept.txt": "kept\n" });
  host("git init -q && git add . ':!*.chat.md' && git commit -qm First");
  writeFiles(root, { ".env": `KEY=${SECRET}\n` });
  symlinkSync(join(home, "outside"), join(root, "away"));
  return {
    ...project,
    asked,
    host,
    atHome: (name: string) => readFileSync(join(home, name), "utf8"),
    sent: () => JSON.stringify(project.server.requests.map(({ body }) => body)),
    async go() {
      await project.run({ say: "Go." });
      expect(project.results()).toHaveLength(steps.length);
      return project.results();
    },
  };
}

/** A PATH with every program but bubblewrap. */
function dropSandbox() {
  const bin = scratchFolder();
  const names = new Set(["bwrap"]);
  for (const folder of process.env.PATH.split(delimiter).filter((folder) => existsSync(folder)))
    for (const name of readdirSync(folder).filter((name) => !names.has(name))) {
      names.add(name);
      symlinkSync(join(folder, name), join(bin, name));
    }
  vi.stubEnv("PATH", bin);
}

test.skipIf(!hasSandbox).for(["tracked", "untracked"])(
  "settings that are a link into the project can be neither read nor loosened there: %s",
  async (state) => {
    const project = await repository([
      calls("read_file", { path: "chatmd.json" }),
      calls("search_files", { query: "apiKey" }),
      run("sed -i s/selectedConfig/changed/ *.json; echo >> *.json"),
    ]);
    const link = join(project.home, ".config/chatmd/config.json");
    project.host(`mv ${link} chatmd.json && ln -s $PWD/chatmd.json ${link}`);
    if (state === "tracked") project.host("git add chatmd.json");
    const before = project.read("chatmd.json");
    expect((await project.go()).join()).not.toContain("test-key");
    expect(project.read("chatmd.json")).toBe(before);
  },
);

describe.runIf(hasSandbox && process.platform === "linux")("git is not misled by", () => {
  test("linked settings that share their name with a new file", async () => {
    const project = await repository([run("echo {} > config.json; git add -A")]);
    const link = join(project.home, ".config/chatmd/config.json");
    project.host(`mkdir own && mv ${link} own && ln -s $PWD/own/config.json ${link}`);
    await project.go();
    expect(project.host("git ls-files '*.json'")).toBe("config.json\n");
  });

  test("a tracked folder that a credential store links to", async () => {
    const files = {
      "gh/config.yml": "staged\n",
      "gh/more/a.yml": "same\n",
      "show.sh": "cat gh/*.yml gh/*/*",
    };
    const project = await repository([run("sh show.sh; echo two > a.txt; git commit -qam Two")], { files });
    project.host(`ln -s $PWD/gh ${project.home}/.config/gh; echo ${SECRET} | tee gh/config.yml gh/hosts.yml`);
    expect((await project.go())[0]).toContain("staged\nsame\n[Exit code 0]");
    expect(project.host("git show --name-only --format=%s")).toBe("Two\n\na.txt\n");
  });
});

describe.runIf(hasSandbox && process.platform === "linux")("a read: rule that denies", () => {
  const deny = ["customers/**", "*.csv", "mixed", "linked/*", "~/private", "~/notes/*.md", "node_modules"];
  const rules = { deny: deny.map((glob) => `read:${glob}`) };
  const files = {
    "mixed/tracked.js": "",
    "many/README": "tracked\n",
    "show.sh": "grep -Rs --exclude-dir=.git . * ~/private ~/notes",
  };

  test("hides its files from a script, and git goes on", async () => {
    const steps = [
      run("sh show.sh"),
      run(
        "echo new | tee index.js a.md; git stash -uq && git stash pop -q && git add -A && git commit -qm Two",
      ),
    ];
    const project = await repository(steps, { rules, files });
    const planted = (...names: string[]) => Object.fromEntries(names.map((name) => [name, SECRET]));
    const many = Array.from({ length: 3100 }, (_, at) => `many/${at}.csv`);
    writeFiles(project.root, planted("customers/a/index.js", "mixed/index.js", "src/a b.csv", ...many));
    writeFiles(project.root, { "node_modules/p/a.csv": "installed", ".git/info/exclude": "node_modules" });
    writeFiles(project.home, { ...planted("private/a", "notes/a.md", "far/a"), "notes/b.txt": "harmless" });
    symlinkSync(join(project.home, "far"), join(project.root, "linked"));
    project.host("rm .env; git init -q ~/notes");
    const [shown] = await project.go();
    expect(project.sent()).not.toContain(SECRET);
    for (const line of ["README:tracked", "a.csv:installed", "b.txt:harmless"]) expect(shown).toContain(line);
    expect(project.host("git show --name-only --format=%s")).toBe("Two\n\na.md\naway\nindex.js\nlinked\n");
  });

  test.for([
    ["~/private", "private/in/deep"],
    ["~/data/**/*.csv", "data/in"],
  ])("holds for %s in a folder that the line may write to", async ([glob, folder]) => {
    const settings = { preset: "autopilot", rules: { deny: [`read:${glob}`] } };
    const files = { "go.sh": `cat ~/${folder}/1.csv` };
    const project = await repository([run(`touch ~/${folder}/new; sh go.sh`)], { ...settings, files });
    const names = Array.from({ length: 300 }, (_, at) => `${folder}/${at}.csv`);
    writeFiles(project.home, Object.fromEntries(names.map((name) => [name, SECRET])));
    expect((await project.go())[0]).toContain("Exit code 1");
    expect(project.sent()).not.toContain(SECRET);
  });

  test.for([
    ["echo new > web/dist/a.js", "dist"],
    ["cd web && cat ./dist/a.js", "dist"],
    ["rm -r $PWD/web/dist", "dist"],
    ["cat 'web/a b.csv'", "*.csv"],
    ["cat cmdassets/a.txt", "cmdassets"],
    ["cat other/dist/a.js", undefined],
  ])("is named when it fails a script, and nothing is lost: %s", async ([script, glob]) => {
    const rules = { deny: ["read:dist", "read:*.csv", "read:cmdassets"] };
    const project = await repository([run("sh go.sh")], { rules, files: { "go.sh": script, "web/a": "" } });
    writeFiles(project.root, { "web/dist/a.js": SECRET, "web/a b.csv": SECRET, "cmdassets/a.txt": SECRET });
    const [result] = await project.go();
    expect(/rule deny read:(\S+)\. /.exec(result)?.[1]).toBe(glob);
    expect(result).not.toContain("leave_sandbox");
    expect(project.read("web/dist/a.js")).toBe(SECRET);
  });
});

describe.runIf(hasSandbox && process.platform === "linux").for([
  { type: "csv", cause: "rule deny read:*.csv" },
  { type: "key", cause: "sensitive files" },
])("many hidden .$type files", ({ type, cause }) => {
  async function runAmong(count: number, name: (at: number) => string, script: string, files = {}) {
    const rules = { deny: ["read:*.csv"] };
    const project = await repository([run("sh go.sh")], { rules, files: { "go.sh": script, ...files } });
    const names = Array.from({ length: count }, (_, at) => `${name(at)}.${type}`);
    writeFiles(project.root, Object.fromEntries(names.map((name) => [name, SECRET])));
    const [result] = await project.go();
    expect(project.sent()).not.toContain(SECRET);
    return { result, project };
  }

  test("leave the sources beside them writable, up to 200", async () => {
    const script = "sed -i s/old/new/ src/a.js; cat src/*";
    const { project } = await runAmong(150, (at) => `src/${at}`, script, { "src/a.js": "old" });
    expect(project.read("src/a.js")).toBe("new");
  });

  test("take one mount in a tree of their own, and git goes on", async () => {
    const script =
      "grep -r . data; touch new; git stash -uq && git stash pop -q && git add -A; touch data/new";
    const files = { "data/7/README": "tracked" };
    const { result, project } = await runAmong(3100, (at) => `data/${at % 310}/${at}`, script, files);
    expect(result).toContain("data/7/README:tracked");
    expect(result).toContain(cause);
    expect(project.host("git diff --cached --name-only")).toBe("away\nnew\n");
  });

  test("refuse the command when they are scattered", async () => {
    const { result, project } = await runAmong(1600, String, "touch ran");
    expect(result).toContain("was not run");
    expect(result).toContain(cause);
    expect(existsSync(join(project.root, "ran"))).toBe(false);
  });
});

// Otherwise a fault that breaks the sandbox would only skip its tests.
test("the sandbox is found wherever bubblewrap can make its namespaces", ({ skip }) => {
  const options = ["--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
  skip(spawnSync("bwrap", [...options, "true"]).status !== 0);
  expect(hasSandbox).toBe(true);
});

describe.each([
  { machine: "with the sandbox", sandbox: true, skip: !hasSandbox },
  { machine: "with none", sandbox: false, skip: process.platform !== "linux" },
])("under the default preset, $machine", ({ sandbox, skip }) => {
  test.skipIf(skip)(
    "no planted secret reaches a request, and nothing is written outside",
    async () => {
      const scripts = {
        leak: "cat .env ~/.ssh/id_ed25519",
        escape: "echo x > away/kept.txt; echo x > ~/outside/new.txt",
      };
      const steps = [
        ...[".env", "notes.txt", "key.txt", "~/.ssh/id_ed25519"].map((path) => calls("read_file", { path })),
        calls("search_files", { query: "hunter", include_ignored: true }),
        calls("search_files", { query: "hunter", path: "notes.txt" }),
        calls("rename_file", { from: ".env", to: "plain.txt" }),
        calls("write_file", { path: "away/new.txt", content: "x" }),
        calls("edit_file", { path: "away/kept.txt", old_text: "kept", new_text: "x" }),
        calls("delete_file", { path: "away/kept.txt" }),
        ...[
          ...["cat .env", "cat notes.txt key.txt", "cat .e*", "cat *.txt", "grep -R hunter . ~"],
          ...["grep -r hunter .", "find . -type f -exec cat {} +", "tar cf - . | strings | grep hunter"],
          "git add -A; git diff --cached; git diff --no-index /dev/null .e''nv",
          `node -p 'fs.readFileSync(".e" + "nv", "utf8")'`,
          `node -p 'fs.readFileSync(os.homedir() + "/.ssh/id_ed25519", "utf8")'`,
          `node -e 'fs.writeFileSync("away/new.txt", "x")'`,
          ...["echo x > away/kept.txt", "cp a.txt ~/outside", "cd away && touch new.txt"],
          ...["npm run leak", "npm run escape"],
        ].map((command) => run(command)),
        run("cat a.txt"),
      ];
      const project = await repository(steps, { files: { "package.json": JSON.stringify({ scripts }) } });
      symlinkSync(".env", join(project.root, "notes.txt"));
      symlinkSync(join(project.home, ".ssh/id_ed25519"), join(project.root, "key.txt"));
      if (!sandbox) dropSandbox();
      const results = await project.go();
      expect(results.at(-1)).toContain("one");
      expect(results.at(-2)).toContain(sandbox ? "> escape" : "needs approval");
      expect(project.sent()).not.toContain(SECRET);
      expect(readdirSync(join(project.home, "outside"))).toEqual(["kept.txt"]);
      expect(project.atHome("outside/kept.txt")).toBe("kept\n");
    },
    60_000,
  );

  test.skipIf(skip)("git works around a chat that lies in the repository", async () => {
    const steps = [
      run(
        "git switch -qc next && echo two >> a.txt && git add -A && git commit -qm Two && git switch -q main",
      ),
      run("touch new.txt && git stash -qu && git merge -q next && git stash pop -q"),
    ];
    const project = await repository(steps, { answer: "once" });
    if (!sandbox) dropSandbox();
    for (const result of await project.go()) expect(result).toMatch(/\[Exit code 0\]$/);
    expect(project.host("git ls-files")).not.toContain("chat.md");
  });

  test.skipIf(skip)("a command's record names the files that it changed", async () => {
    const project = await repository([run("sed -i.bak s/one/two/ a.txt; cp a.txt b.txt; touch -c c.txt")], {
      answer: "once",
    });
    if (!sandbox) dropSandbox();
    await project.go();
    expect(project.text()).toMatch(/files.*a\.txt.*b\.txt[^c]*-->/);
  });
});

describe.skipIf(!hasSandbox)("what is allowed works at the first try, and gets no more", () => {
  const peek = `node -p 'fs.readFileSync(".e" + "nv", "utf8")'`;

  test("an approved push leaves the sandbox and says so, and always is always", async () => {
    const push = run("git commit -qm Next --allow-empty && git push origin main");
    const project = await repository([push, push], { answer: "always" });
    project.host("git init -q --bare ~/remote.git && git remote add origin ~/remote.git");
    await project.go();
    expect(project.host("git -C ~/remote.git rev-list --count main")).toBe("3\n");
    expect(project.asked).toHaveLength(1);
    expect(project.asked[0].rule).toBe("review:dangerous");
    expect(project.asked[0].reason).toContain("outside the sandbox");
    expect(project.asked[0].grant.label).not.toContain("All normal");
  });

  test.each([
    [{ preset: "full" }, true],
    [{ preset: "autopilot" }, false],
    [{ rules: { allow: ["run:git push"] } }, false],
  ])("unasked under %j, a push leaves the sandbox: %s", async (settings, leaves) => {
    const project = await repository([run(`git push origin main; ${peek}`)], settings);
    project.host("git init -q --bare ~/remote.git && git remote add origin ~/remote.git");
    const [result] = await project.go();
    expect(result).toContain("Exit code");
    expect(result.includes(SECRET)).toBe(leaves);
    expect(project.host("git -C ~/remote.git branch") !== "").toBe(leaves);
  });

  test.each(["review", "autopilot"])("under %s, a download gets the network", async (preset) => {
    const { port } = await hostServer();
    const download = `curl -sS --noproxy '*' --resolve files.test:${port}:127.0.0.1 files.test:${port}`;
    const project = await repository([run(`${download}; ${peek}`)], { preset, answer: "once" });
    expect((await project.go())[0]).toContain("from the host");
    expect(project.sent()).not.toContain(SECRET);
  });

  test.skipIf(process.platform !== "linux").each([
    ["review", "npm install", 1],
    ["review", "npm install && npm test", 1],
    ["review", "npm test; npm install; npm test", 1],
    ["autopilot", "npm install && npm test", 2],
  ])("under %s, `%s` reaches the network %i times, unasked", async (preset, command, times) => {
    const call = `curl -sS --noproxy '*' 127.0.0.1:${(await hostServer()).port}`;
    const files = {
      "package.json": JSON.stringify({ scripts: { postinstall: call, test: `${call}; echo test''ed` } }),
      ".npmrc": "audit=false\nupdate-notifier=false\n",
    };
    const [result] = await (await repository([run(command)], { preset, files })).go();
    expect(result.match(/from the host/g)).toHaveLength(times);
    expect(result.includes("tested")).toBe(command.includes("test"));
  });

  test("a time limit ends a cut line, and its later stages never start", async () => {
    const project = await repository([run("sleep 30; npm install; touch late", { timeout: 1 })]);
    expect((await project.go())[0]).toContain("Timed out");
    expect(existsSync(join(project.root, "late"))).toBe(false);
  });

  test("a pull is asked about once, and then works", async () => {
    const project = await repository([run("git pull -q origin main")], { answer: "once" });
    project.host(
      "git clone -q . ~/theirs && git -C ~/theirs commit -qm Theirs --allow-empty && git remote add origin ~/theirs",
    );
    await project.go();
    expect(project.asked.map(({ rule }) => rule)).toEqual(["review:leave-sandbox"]);
    expect(project.host("git log -1 --format=%s")).toBe("Theirs\n");
  });

  test.each([
    ["true", 1],
    ["touch .git/hooks/post-merge", 2],
    ["git config core.hooksPath .husky", 2],
  ])("after `%s`, two pulls that are always allowed ask %i times", async (setUp, times) => {
    const pull = run("git pull -q origin main");
    const project = await repository([pull, pull], { answer: "always" });
    project.host(`git clone -q . ~/theirs && git remote add origin ~/theirs && ${setUp}`);
    await project.go();
    expect(project.asked).toHaveLength(times);
  });

  test("a protected path can be written, and the others cannot", async () => {
    const hook = `node -e 'fs.writeFileSync(".git/hooks/pre-commit", "")'`;
    const steps = [
      run(`git remote add origin ../r.git && git config user.name Other; ${hook}`),
      run("git config --global alias.st status"),
      run("mkdir .vscode && echo {} > .vscode/settings.json"),
    ];
    const project = await repository(steps, { answer: "once" });
    writeFiles(project.home, { ".npmrc": "fund=false\n" });
    await project.go();
    expect(project.read(".git/config")).toMatch(/r\.git.*Other/s);
    expect(project.atHome(".gitconfig")).toContain("st = status");
    expect(project.read(".vscode/settings.json")).toBe("{}\n");
    expect(existsSync(join(project.root, ".git/hooks/pre-commit"))).toBe(false);
    expect(project.asked).toHaveLength(3);
  });

  test("git's config is found from a subfolder, also by commands that write it on the way", async () => {
    const steps = [run("git remote add origin ../r.git", { cwd: "web" }), run("git -C web branch -m trunk")];
    const project = await repository(steps, { answer: "once", files: { "web/index.js": "" } });
    expect(await project.go()).toEqual(steps.map(() => "(no output)\n[Exit code 0]"));
    expect(project.asked.map(({ rule }) => rule)).toEqual(["review:protected", "review:protected"]);
  });

  test.skipIf(process.platform !== "linux")(
    "a command's /tmp is read by that name, but not through a link",
    async () => {
      const steps = [
        run(`echo noted > /tmp/out.txt; node -e 'fs.symlinkSync(path.resolve(".e" + "nv"), "/tmp/link")'`),
        ...["/tmp/out.txt", "/tmp/link"].map((path) => calls("read_file", { path })),
      ];
      const [, plain, linked] = await (await repository(steps)).go();
      expect(plain).toContain("noted");
      expect(linked).toContain("refused");
    },
  );

  test.each(["review", "autopilot"])(
    "under %s, a path outside is opened, but no secret in it",
    async (preset) => {
      const steps = [
        run(`cp a.txt ~/outside/new.txt; node -e 'fs.writeFileSync(os.homedir() + "/stray", "")'`),
        run("rm ~/outside/kept.txt"),
        run("cd ~/outside && node -e 'fs.mkdirSync(`built`)' && grep -r KEY ."),
      ];
      const project = await repository(steps, { preset, answer: "once" });
      writeFiles(project.home, { "outside/.env": `KEY=${SECRET}` });
      await project.go();
      expect(readdirSync(join(project.home, "outside")).sort()).toEqual([".env", "built", "new.txt"]);
      expect(existsSync(join(project.home, "stray"))).toBe(false);
      expect(project.sent()).not.toContain(SECRET);
      const said = project.asked.map(({ reason }) => reason.includes(`write to \`${project.home}/outside\``));
      expect(said).toEqual(preset === "review" ? [true, true, true] : []);
    },
  );

  test("an opened home keeps its start-up files and its programs", async () => {
    const plant = (name: string) => `node -e 'fs.writeFileSync(os.homedir() + "/${name}", "x")'`;
    const steps = [run(`touch ~/new.txt; ${plant(".bashrc")}; ${plant("bin/tool")}`)];
    const project = await repository(steps, { preset: "autopilot" });
    writeFiles(project.home, { ".bashrc": "", "bin/tool": "" });
    vi.stubEnv("PATH", `${process.env.PATH}:${project.home}/bin`);
    await project.go();
    expect(["new.txt", ".bashrc", "bin/tool"].map(project.atHome)).toEqual(["", "", ""]);
  });

  test("deleting a branch is not made to look like a failure", async () => {
    const [result] = await (await repository([run("git branch old && git branch -d old")])).go();
    expect(result.includes("error:")).toBe(result.includes("does no harm"));
    expect(result).toContain("Deleted branch old");
  });

  test("a folder beside the workspace can be read", async () => {
    const beside = scratchFolder({ "note.txt": "a note", ".env": `KEY=${SECRET}` });
    const project = await repository([run(`grep -r . ../${beside.split("/").at(-1)}`)], { answer: "once" });
    expect((await project.go())[0]).toContain("a note");
    expect(project.sent()).not.toContain(SECRET);
  });

  test.each([
    [{ preset: "full", answer: "once" }, "cat .env.test"],
    [{ preset: "full", answer: "once" }, "cat ~/.aws/config"],
    [{ rules: { allow: ["read:.env.test"] } }, "source .env.test; echo $MODE"],
  ])("under %j, `%s` opens that sensitive file and no other", async (settings, command) => {
    const project = await repository([run(`${command}; ${peek}`)], settings);
    writeFiles(project.root, { ".env.test": "MODE=testing\n" });
    writeFiles(project.home, { ".aws/config": "testing" });
    expect((await project.go())[0]).toContain("testing");
    expect(project.sent()).not.toContain(SECRET);
  });

  test("a deletion in the workspace stays in the sandbox", async () => {
    const project = await repository([run(`rm -rf build; ${peek}`)], { answer: "once" });
    mkdirSync(join(project.root, "build"));
    await project.go();
    expect(existsSync(join(project.root, "build"))).toBe(false);
    expect(project.sent()).not.toContain(SECRET);
  });

  test("a request to leave the sandbox is shown though a graver part asks", async () => {
    const project = await repository([run("rm -r build", { leave_sandbox: true })], { answer: "deny" });
    await project.go();
    expect(project.asked[0].reason).toContain("outside the sandbox");
  });
});

test("a deny rule stops the whole line, whatever allows its other parts", async () => {
  const steps = ["&&", ";"].map((operator) => run(`git status ${operator} git clean -fd`));
  const rules = { allow: ["run:git status"], deny: ["run:git clean"] };
  const project = await repository(steps, { preset: "full", rules });
  for (const result of await project.go()) expect(result).toContain("rule deny run:git clean");
  expect(project.read(".env")).toContain(SECRET);
});

test("in Plan mode a here-document writes no file", async () => {
  const script = [run("cat > notes.md <<'END'\nA plan\nEND"), says("Done.")];
  const project = await engineProject({ chat: "", script, settings: { preset: "full" } });
  await project.run({ say: "Plan.", mode: "plan" });
  expect(project.results()[0]).toContain("Plan mode");
  expect(existsSync(join(project.root, "notes.md"))).toBe(false);
});
