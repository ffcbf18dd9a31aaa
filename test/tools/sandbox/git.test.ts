import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../support/scratch.ts";
import { eventually, hasSandbox, project } from "../command/harness.ts";

const SECRET = "planted-secret";
const COMMIT = "git add -A && git commit -qm change";
const FINE = { text: "(no output)\n[Exit code 0]", isError: false };

describe.skipIf(!hasSandbox)("git in the sandbox", () => {
  test("makes a repository and commits all but the secrets, with no litter", async () => {
    const files = {
      "a.js": "",
      ".env": SECRET,
      "keys/my [1].pem": SECRET,
      ".kube/config": SECRET,
      config: "",
      "x.mine": "",
    };
    const { run, host, root } = project(files, { home: { ".config/git/ignore": "*.mine\n" } });
    const before = readdirSync(root);
    expect(await run(`git init -q && git config user.name Someone && ${COMMIT}`)).toEqual(FINE);
    expect(await run(`echo 1 > b.js && ${COMMIT} && git status --short`)).toEqual(FINE);
    expect(host("git ls-files")).toBe("a.js\nb.js\nconfig\n");
    expect(host("git config user.name")).toBe("Someone\n");
    expect(readdirSync(root).sort()).toEqual([...before, ".git", "b.js"].sort());
  });

  test("sees no change in a tracked sensitive file, and never its local edits", async () => {
    const { run, host, root } = project({ ".env": "PORT=1\n", "test/fixture.key": "fixture\n" });
    host(`git init -q && ${COMMIT}`);
    expect((await run("git status --short; cat .env test/fixture.key")).text).toBe(
      "PORT=1\nfixture\n[Exit code 0]",
    );
    writeFiles(root, { ".env": SECRET });
    expect(await run("git status --short && git diff")).toEqual(FINE);
    expect((await run("cat .env")).text).not.toContain(SECRET);
    expect(await run(`touch new && ${COMMIT}`)).toEqual(FINE);
    expect(host("git show HEAD:.env; git status --short")).toBe("PORT=1\n M .env\n");
    expect(readFileSync(join(root, ".env"), "utf8")).toBe(SECRET);
  });

  test.for([
    ["the repository's config", "git config core.excludesFile ~/mine", "."],
    ["a conditional include", "git config --global includeIf.gitdir:$PWD/.path ~/included", "."],
    ["a nested repository's config", "git config core.excludesFile ~/mine", "nested"],
  ])("ignores what the user's git does by %s", async ([, setUp, folder]) => {
    const files = { [`${folder}/.env`]: SECRET, [`${folder}/private.md`]: "", [`${folder}/a.js`]: "" };
    const home = { mine: "private.md\n", included: "[core]\nexcludesFile = ~/mine\n" };
    const { run, host } = project(files, { home });
    host(`cd ${folder} && git init -q && ${setUp}`);
    expect(await run(`cd ${folder} && ${COMMIT}`)).toEqual(FINE);
    expect(host(`git -C ${folder} ls-files`)).toBe("a.js\n");
  });

  test("gets no secret by a config that names it as the file of ignores", async () => {
    const { run, host } = project({ ".env": SECRET }, { home: { ".ssh/id_rsa": SECRET } });
    host("git init -q && git config core.excludesFile ~/.ssh/id_rsa");
    const { text } = await run("cat $(git config core.excludesFile)");
    expect(text).toContain("**/.env");
    expect(text).not.toContain(SECRET);
  });

  test("leaves out the chat's assets in a folder of the user's choosing, but no other file there", async () => {
    const { run, host, root, workspace } = project({ "assets/tool-result-1.txt": "", "assets/logo.svg": "" });
    workspace.assetsFolder = join(root, "assets");
    expect(await run(`git init -q && ${COMMIT}`)).toEqual(FINE);
    expect(host("git ls-files")).toBe("assets/logo.svg\n");
  });

  test("lets a build replace its copy of a tracked test key, and hides any other", async () => {
    const { run, host, root } = project({ "test.jks": "fixture" });
    host(`git init -q && ${COMMIT}`);
    writeFiles(root, { "target/test.jks": "fixture", "real.jks": SECRET });
    expect(await run("cp test.jks target/ && rm -r target")).toEqual(FINE);
    expect((await run("cat real.jks")).text).not.toContain(SECRET);
  });

  test("lets a build remove the sources that CMake fetched", async () => {
    const { run, host } = project();
    host("git init -q build/_deps/lib-src");
    expect(await run("rm -rf build")).toEqual(FINE);
  });

  test("says that a switch by a script is half done, though git exits with 0", async () => {
    const { run, host } = project({ ".vscode/settings.json": "1" });
    host(`git init -q && ${COMMIT} && git switch -qc other && echo 2 > .vscode/settings.json && ${COMMIT}`);
    expect((await run("git switch main")).text).toMatch(/Sandbox: .*half way.*do not commit/);
  });

  test("says that a setting was not made, though the install that tried goes on", async () => {
    const { run, host } = project({ "prepare.sh": "git config core.hooksPath .husky/_; true" });
    host("git init -q");
    expect((await run("sh prepare.sh")).text).toMatch(/Exit code 0.*a setting was not made.*leave_sandbox/s);
  });

  test("names the repository's top when a build in a folder of it fails to write there", async () => {
    const { run, host, root, workspace } = project({ "part/a.js": "" });
    host("git init -q");
    workspace.roots = [join(root, "part")];
    expect((await run("mkdir ../target")).text).toContain(`top, ${root}, is outside the workspace`);
  });

  test("cannot uncover a secret by adding it", async () => {
    const { run, host } = project({ ".env": SECRET });
    host("git init -q");
    expect((await run("git add -f .env")).isError).toBe(true);
    await run("git update-index --add --cacheinfo 100644,$(echo x | git hash-object -w --stdin),.env");
    expect(host("git ls-files")).toBe(".env\n");
    expect((await run("cat .env; git diff")).text).not.toContain(SECRET);
  });

  const SUBMODULE =
    "git init -q ../outer && cd ../outer && git -c protocol.file.allow=always submodule add -q ../project sub";
  test.for([
    ["a linked worktree", "git worktree add -q ../linked", "linked", "."],
    ["a submodule that is the root", SUBMODULE, "outer/sub", "."],
    ["a submodule in the root", SUBMODULE, "outer", "sub"],
    ["a folder of a larger repository", "mkdir part", "project/part", "."],
  ])("commits in %s, but cannot change its config", async ([, setUp, folder, cwd]) => {
    const { run, host, home, workspace } = project({ "a.js": "" });
    host(`git init -q && ${COMMIT} && ${setUp}`);
    workspace.roots = [join(home, folder)];
    expect(await run("touch b.js && git add -A && git commit -qm inside", { cwd })).toEqual(FINE);
    expect(host("git log -1 --format=%s", join(home, folder, cwd))).toBe("inside\n");
    const { text } = await run(
      "git config core.pager evil; touch $(git rev-parse --git-path hooks)/pre-commit",
      { cwd },
    );
    expect(text).toMatch(/Sandbox: .*leave_sandbox/);
    expect(host("git config -l; ls $(git rev-parse --git-path hooks)", join(home, folder, cwd))).not.toMatch(
      /evil|pre-commit\n/,
    );
  });

  test("adds a worktree and clones, settings and all", async () => {
    const { run, host, root } = project({ ".vscode/settings.json": "{}" });
    host(`git init -q && ${COMMIT}`);
    expect((await run("git worktree add -q side && git clone -q . copy")).text).not.toContain("moved");
    for (const folder of ["side", "copy"]) expect(host("git status --short", join(root, folder))).toBe("");
  });

  test("gets no write access to another repository by pointing at it", async () => {
    const { run, host, home } = project();
    host("git init -q ../other");
    await run("echo 'gitdir: ../other/.git' > .git");
    await run("touch ../other/.git/made");
    expect(existsSync(join(home, "other/.git/made"))).toBe(false);
  });

  test("cannot leave a pointer to a repository that it made out of sight", async () => {
    const { run, root } = project();
    const { text } = await run(
      "git init -q --separate-git-dir $TMPDIR/repo && git config core.fsmonitor evil",
    );
    expect(text).toContain(".git is protected");
    expect(readdirSync(root)).toEqual([]);
  });

  test("sees no change in the secrets of a repository around the root", async () => {
    const { run, host, root, workspace } = project({ "tracked.key": "fixture", "part/a.js": "" });
    host(`git init -q && ${COMMIT} && echo ${SECRET} > .env`);
    workspace.roots = [join(root, "part")];
    expect(await run("git add -A && git status --short")).toEqual(FINE);
    expect((await run("cat ../.env")).text).not.toContain(SECRET);
  });

  test("keeps only the plain settings of a new repository, and no hooks", async () => {
    const { run, host, root } = project();
    const { text } = await run(
      "git init -q && git config core.fsmonitor evil && git remote add origin ../x && touch .git/hooks/pre-commit",
    );
    expect(text).toMatch(/hooks\/pre-commit is protected.*config is protected, so only its plain settings/s);
    expect(host("git config --local -l")).toContain("remote.origin.url=../x");
    expect(host("git config --local -l")).not.toContain("evil");
    expect(existsSync(join(root, ".git/hooks/pre-commit"))).toBe(false);
  });

  test("leaves no hook or borrowed config from late in a background job", async () => {
    const { run, host, root, commands } = project();
    host("git init -q --template=");
    const late =
      "mkdir -p .git/hooks; touch .git/hooks/pre-commit; echo $TMPDIR > .git/commondir; touch done";
    await run(`echo ready; until [ -e start ]; do sleep 0.05; done; ${late}`, { background: true });
    host("touch start");
    await eventually(() => existsSync(join(root, "done"))).toBe(true);
    await commands.dispose();
    expect(readdirSync(join(root, ".git/hooks"))).toEqual([]);
    expect(existsSync(join(root, ".git/commondir"))).toBe(false);
  });

  test("cannot swap the repository's folder or its config", async () => {
    const { run, host, root } = project();
    host("git init -q");
    await run("cp -r .git $TMPDIR/twin; mv .git old; echo $TMPDIR/twin > .git/commondir");
    expect(readdirSync(root)).toEqual([".git"]);
    expect(host("git rev-parse --git-common-dir")).toBe(".git\n");
  });
});

test.skipIf(!hasSandbox).for([
  ["echo 2 > .vscode/a.json", true],
  ["git rm -rq .vscode", true],
  ["mkdir .vscode/more && echo > .vscode/more/b.json", true],
  ["echo 2 > plain", false],
])("a script that silences git is told if it stopped half way: %s", async ([change, isHalfDone]) => {
  const { run, host } = project({
    ".vscode/a.json": "1",
    "go.sh": "git checkout -q next 2> /dev/null; true",
  });
  host("git init -q && git add -A && git commit -qm First && git checkout -qb next");
  host(`${change} && git add -A && git commit -qm Next && git checkout -q main`);
  expect((await run("sh go.sh")).text.includes("stopped half way")).toBe(isHalfDone);
  expect(host("find ~ -name '*trace*'")).toBe("");
});

describe.skipIf(!hasSandbox)("git's log", () => {
  test("shows no command what git was given", async () => {
    const { run } = project({ "go.sh": "git config x.y https://me:hunter2@host.invalid" });
    const { text } = await run('sh go.sh; grep -rs me: "$TMPDIR" "$GIT_TRACE2"');
    expect(text).not.toContain("hunter2");
  });

  test("is emptied while a command runs, and what it said is not forgotten", async () => {
    const { run, host } = project({ ".vscode/a.json": "1" });
    host("git init -q && git add -A && git commit -qm First && echo 2 > .vscode/a.json");
    const { text } = await run('git checkout . 2> /dev/null; while [ -s "$GIT_TRACE2" ]; do sleep 0.1; done');
    expect(text).toMatch(/Exit code 0.*stopped half way/s);
  });

  test("gives way to the user's own", async () => {
    const { run } = project();
    vi.stubEnv("GIT_TRACE2", "1");
    expect((await run("git version")).text).toMatch(/^\d\d:\d\d.* start git version$/m);
  });
});
