import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { hangs, says } from "../support/model-server-script.ts";
import { writeFiles } from "../support/scratch.ts";
import { numbered, opaque, sh, treeOf, writes } from "./support.ts";

const CHANGED = numbered(12).replace("line 2", "two").replace("line 6", "six").replace("line 11", "eleven");

async function afterRun() {
  const script = [sh("sh change.sh"), writes("new/b.txt", "b\n"), says("Done.")];
  const files = { "a.txt": numbered(12), "change.sh": `printf '${CHANGED}' > a.txt` };
  const project = await cliProject({ files, script, settings: { preset: "full" } });
  const before = treeOf(project.root);
  const { stderr } = await project.chatmd(["run", "a.chat.md", "-m", "Change it"]);
  const on =
    (command: string) =>
    (...args: string[]) =>
      project.chatmd([command, "a.chat.md", ...args]);
  return { ...project, before, stderr, changes: on("changes"), rewind: on("rewind") };
}

test("changes are listed, and kept or undone by hunk or by file, of which the model is told", async () => {
  const project = await afterRun();
  expect(project.stderr).toContain("2 files changed, +4 −3");
  expect((await project.changes()).stdout).toBe("M  a.txt      +3 −3\nA  new/b.txt  +1 −0\n");
  expect((await project.changes("a.txt", "--diff")).stdout).toContain(
    "@@ #2 a.txt:6\n line 3\n line 4\n line 5\n-line 6\n+six\n",
  );

  appendFileSync(project.path, "My draft\n");
  await project.changes("a.txt", "--undo", "--hunk", "2");
  await project.changes("a.txt", "--keep", "--hunk", "1");
  await project.changes("new/b.txt", "--undo");
  expect(project.read("a.txt")).toBe(CHANGED.replace("six", "line 6"));
  expect(existsSync(join(project.root, "new"))).toBe(false);
  expect(JSON.parse((await project.changes("--json")).stdout)).toEqual([
    { path: join(project.root, "a.txt"), status: "M", added: 1, removed: 1 },
  ]);
  expect(
    project
      .blocks()
      .slice(-2)
      .map(({ text }) => text),
  ).toEqual([
    expect.stringMatching(/^I undid.*\n- a.txt \(only the change at line 6\)\n- new\/b.txt$/),
    "My draft",
  ]);

  await project.rewind("--undo", "--yes");
  expect(project.read("new/b.txt")).toBe("b\n");
  await project.changes("--keep");
  expect((await project.changes()).stderr).toContain("no changes to review");
  await project.rewind("--turn", "1", "--yes");
  expect(treeOf(project.root)).toEqual(project.before);
});

test("undoing a file keeps the user's edits, and needs --force where it cannot", async () => {
  const project = await afterRun();
  writeFileSync(join(project.root, "a.txt"), CHANGED.replace("line 4", "mine"));
  writeFileSync(join(project.root, "new/b.txt"), "mine\n");
  expect(await project.changes("--undo")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("new/b.txt may hold"),
  });
  expect((await project.changes("new/b.txt", "--undo", "--hunk", "1")).code).toBe(1);
  expect(project.read("new/b.txt")).toBe("mine\n");
  await project.changes("--undo", "--force");
  expect(project.read("a.txt")).toBe(numbered(12).replace("line 4", "mine"));
  expect(existsSync(join(project.root, "new"))).toBe(false);
});

test("with nobody to ask, a rewind only shows its plan; wrong usage is explained", async () => {
  const project = await afterRun();
  const { code, stderr } = await project.rewind("--turn", "1");
  expect(stderr).toMatch(/delete new\/b.txt.*command ran.*restore a.txt.*Add --yes/s);
  expect([code, project.read("a.txt")]).toEqual([2, CHANGED]);
  const wrong = [
    project.rewind("--turn", "x"),
    project.rewind("--turn", "1", "--files", "--chat"),
    project.changes("--hunk", "1", "--undo"),
    project.changes("nothing.txt"),
    project.changes("a.txt", "--undo", "--hunk", "9"),
  ];
  expect((await Promise.all(wrong)).map(({ code }) => code)).toEqual([2, 2, 2, 1, 1]);
});

test("an undo that has nothing left to do does not bar the one before it", async () => {
  const project = await afterRun();
  const chat = project.text();
  await project.rewind("--turn", "1", "--chat", "--yes");
  await project.rewind("--turn", "1", "--yes");
  writeFiles(project.root, { "a.txt": CHANGED, "new/b.txt": "b\n" });
  await project.rewind("--undo", "--yes");
  await project.rewind("--undo", "--yes");
  expect(project.text()).toBe(chat);
});

test("what a killed run changed can be rewound, with a word of caution", async () => {
  const script = [opaque("echo b > b; rm a"), () => running.child.kill("SIGKILL") && hangs()];
  const project = await cliProject({ files: { a: "a" }, script, settings: { preset: "full" } });
  const before = treeOf(project.root);
  const running = project.start(["run", "a.chat.md", "-m", "Go"]);
  await running.ended;
  expect((await project.chatmd(["changes", "a.chat.md"])).stdout).toMatch(
    /^D {2}a .* may hold your own edits\nA {2}b/,
  );
  expect((await project.chatmd(["rewind", "a.chat.md", "--turn", "1", "-y"])).stderr).toContain(
    "turn 1 was cut off",
  );
  expect(treeOf(project.root)).toEqual(before);
});

test("after a crash, a rewind leaves what was written since the last call ended", async () => {
  const script = [
    writes("sure", "s"),
    opaque("echo b > b; echo c > c"),
    () => running.child.kill("SIGKILL") && hangs(),
  ];
  const project = await cliProject({ script, settings: { preset: "full" } });
  const running = project.start(["run", "a.chat.md", "-m", "Go"]);
  await running.ended;
  await setTimeout(30);
  writeFiles(project.root, { c: "mine", later: "mine" });
  await project.chatmd(["rewind", "a.chat.md", "--turn", "1", "-y"]);
  expect([Object.keys(treeOf(project.root)), project.read("c")]).toEqual([["c", "later"], "mine"]);
});

test("a new chat does not inherit the changes of a deleted one of its name", async () => {
  const project = await afterRun();
  rmSync(project.path);
  project.server.add(writes("c.txt", "c\n"), says("Done again."));
  await project.chatmd(["run", "a.chat.md", "-m", "Change it"]);
  expect((await project.rewind("--turn", "1", "--yes")).stderr).toContain("Files:\n  delete c.txt\n\n");
  expect(project.read("a.txt")).toBe(CHANGED);
});

test("a file that has become a folder of the user's stays one, and is not reported as done", async () => {
  const project = await afterRun();
  rmSync(join(project.root, "a.txt"));
  writeFiles(project.root, { "a.txt/mine": "mine" });
  const { code, stderr } = await project.changes("a.txt", "--undo", "--force");
  expect([code, project.read("a.txt/mine")]).toEqual([1, "mine"]);
  expect(stderr).toMatch(/^a.txt was not put back: A folder/);
});

test("a file that a killed run moved in is kept by a rewind, which says where", async () => {
  const script = [opaque("mv data/a a"), () => running.child.kill("SIGKILL") && hangs()];
  const files = { ".gitignore": "data/\n", "data/a": "only a" };
  const project = await cliProject({ files, script, settings: { preset: "full" } });
  const running = project.start(["run", "a.chat.md", "-m", "Go"]);
  await running.ended;
  const { stderr } = await project.chatmd(["rewind", "a.chat.md", "--turn", "1", "-y"]);
  const [, folder] = /are kept in (.*)\./.exec(stderr);
  expect(treeOf(project.root)).not.toHaveProperty("a");
  expect(readFileSync(join(folder, project.root, "a"), "utf8")).toBe("only a");
});

test("a folder stands for the changes in it", async () => {
  const script = [opaque("rm -r old; mkdir -p src/in src2; touch src/a src/in/b src2/c"), says("Done.")];
  const project = await cliProject({ files: { "old/d": "" }, script, settings: { preset: "full" } });
  await project.chatmd(["run", "a.chat.md", "-m", "Go"]);
  const changes = (...args: string[]) => project.chatmd(["changes", "a.chat.md", ...args]);
  const listed = async (...args: string[]) => (await changes(...args)).stdout.match(/\S+\/\S+/g);
  expect(await listed("src/", "src/a", "old")).toEqual(["src/a", "src/in/b", "old/d"]);
  expect(await listed(".")).toHaveLength(4);
  const wrong = [changes("src", "--undo", "--hunk", "1"), changes("sr"), changes("", "--undo")];
  expect((await Promise.all(wrong)).map(({ code }) => code)).toEqual([2, 1, 1]);
  await changes("src", "--undo");
  expect(Object.keys(treeOf(project.root))).toEqual(["src2", "src2/c"]);
});

test.each(["修复 bug.chat.md", "it's $HOME (1).chat.md", "./-a.chat.md"])(
  "the hint to undo a rewind of %s can be pasted",
  async (name) => {
    const script = [writes("a", "a"), says("Done.")];
    const project = await cliProject({ script, settings: { preset: "full" } });
    await project.chatmd(["run", name, "-m", "Go"]);
    const { stderr } = await project.chatmd(["rewind", name, "--turn", "1", "--yes"]);
    const [, hint] = /"chatmd (.*)" takes this back/.exec(stderr);
    const words = execFileSync("sh", ["-c", `printf '%s\\n' ${hint}`], { encoding: "utf8" });
    await project.chatmd([...words.trimEnd().split("\n"), "--yes"]);
    expect(project.read("a")).toBe("a");
  },
);
