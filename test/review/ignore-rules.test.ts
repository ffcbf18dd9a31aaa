import { join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { takeCheckpoint } from "../../src/storage/checkpoints/scan.ts";
import { changesBetween } from "../../src/storage/checkpoints/snapshot.ts";
import { isFileChange } from "../../src/storage/checkpoints/versions.ts";
import { gitIndex } from "../../src/tools/sandbox/git-index.ts";
import { scratchFolder, scratchHome, writeFiles } from "../support/scratch.ts";
import { git, opaque, reviewProject } from "./support.ts";

const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, ""]));

async function covered(root: string) {
  // A file that has just changed gets no stamp.
  await sleep(30);
  const changes = changesBetween({}, (await takeCheckpoint([root], {})).snapshot).filter(isFileChange);
  return changes.map(({ path }) => relative(root, path).replaceAll(sep, "/")).sort();
}

const ALL = ["a.log", "a.ts", "dist/o.js"];
const inRoot = empty(...ALL.map((name) => `top/pk/app/${name}`));

test.each([
  ["the top's rules", { "top/.gitignore": "dist/\n/pk/app/*.log" }, ["a.ts"]],
  ["its exclusions", { "top/.git/info/exclude": "dist" }, ["a.log", "a.ts"]],
  ["the nearer rule", { "top/.gitignore": "*.log\ndist", "top/pk/.gitignore": "!a.log" }, ["a.log", "a.ts"]],
  ["nothing from above the top", { ".gitignore": "dist" }, ALL],
  ["nothing as a repository itself", { "top/.gitignore": "dist", "top/pk/app/.git": "" }, ALL],
  ...["*", "/*\n!/.zshrc", "pk/", "pk/app/**", "*\n!*/\n!*.md"].map((rules) => [
    `nothing from ${JSON.stringify(rules)}`,
    { "top/.gitignore": rules },
    ALL,
  ]),
])("a root below a repository's top inherits %s", async (_, rules, expected) => {
  scratchHome();
  const folder = scratchFolder({ ...inRoot, "top/.git/HEAD": "", ...rules });
  expect(await covered(join(folder, "top/pk/app"))).toEqual(expected);
});

test("rules above a root count only in a repository, and the next scan follows a change to them", async () => {
  scratchHome();
  const folder = scratchFolder({ ...inRoot, "top/.gitignore": "*.js" });
  const root = join(folder, "top/pk/app");
  expect(await covered(root)).toEqual(ALL);
  writeFiles(folder, { "top/.git/HEAD": "" });
  expect(await covered(root)).toEqual(["a.log", "a.ts"]);
  writeFiles(folder, { "top/.gitignore": "*.log" });
  expect(await covered(root)).toEqual(["a.ts", "dist/o.js"]);
});

test("a Python environment is left out under any name, but not a project's files beside it", async () => {
  scratchHome();
  const root = scratchFolder(empty("env/lib/a.py", "api/main.py", "api/lib/mine.py", "api/bin/run"));
  expect(await covered(root)).toHaveLength(4);
  writeFiles(root, empty("env/pyvenv.cfg", "env/bin/pip", "api/pyvenv.cfg", "api/lib/python3.12/a.py"));
  writeFiles(root, empty("py312/conda-meta/history", "py312/ssl/cert"));
  expect(await covered(root)).toEqual(["api/bin/run", "api/lib/mine.py", "api/main.py"]);
});

test("a new environment is no change to review, and a rewind does not offer to delete it", async () => {
  const project = await reviewProject();
  await project.turn("Go", opaque("mkdir -p venv/lib; touch venv/pyvenv.cfg venv/lib/a.py"));
  expect(await project.changes()).toEqual([]);
  await project.rewind(1);
  expect(project.proposal()).toContain("No file changes.\n\nCannot be put back:\n  venv/lib (ignored)");
});

test.for([".", "nested"])("what git tracks in %s is covered though the rules match it", async (top) => {
  const tracked = ["dist/lib/kept.js", "kept.log", "node_modules/patched/index.js"];
  const files = { ...empty(...tracked, "dist/lib/built.js", "late/a.log"), ".gitignore": "dist\n*.log\n" };
  const project = await reviewProject();
  const folder = join(project.root, top);
  writeFiles(folder, files);
  git(folder, "init");
  git(folder, "add", "-f", ...tracked);
  const edit = opaque(`cd ${top}; for f in dist/lib/* *.log late/* node_modules/*/*; do echo x >> $f; done`);
  const changed = async () => (await project.changes()).map(({ path }) => relative(folder, path)).sort();
  await project.turn("Go", edit);
  expect(await changed()).toEqual(tracked);
  await project.rewind(1);
  expect(tracked.map((name) => project.read(join(top, name)))).toEqual(["", "", ""]);

  // Only the index changes, and no file or folder.
  await sleep(30);
  await project.turn("Wait", opaque("true"));
  git(folder, "add", "-f", "late/a.log");
  git(folder, "rm", "-f", "--cached", "kept.log");
  await project.turn("Again", edit);
  expect(await changed()).toEqual([tracked[0], "late/a.log", tracked[2]]);
});

test.for([
  ["a split index", "git update-index --split-index", "."],
  ["a sparse index", "git sparse-checkout set --sparse-index app", "."],
  ["a linked worktree", "git worktree add -q linked", "linked"],
  ["a submodule", "git -c protocol.file.allow=always submodule add -q ./ sub", "sub"],
])("an ignored file is covered once it is added to %s", async ([, setUp, top]) => {
  const project = await reviewProject();
  const names = ["app/a.log", "app/a.log-b.log", "app/a.log.d/in.log", "app/out/a.js"];
  writeFiles(project.root, { ...empty("app/main.js", "far/b.js"), ".gitignore": "*.log\nout\n" });
  git(project.root, "init");
  git(project.root, "add", ".gitignore", "app", "far");
  git(project.root, "commit", "-m", "First");
  git(project.root, ...setUp.split(" ").slice(1));
  const folder = join(project.root, top);
  writeFiles(folder, empty(...names));
  await sleep(30);
  await project.turn("Wait", opaque("true"));
  git(folder, "add", "-f", ...names.slice(1));
  await project.turn("Edit", opaque(`cd ${top}; for f in ${names.join(" ")}; do echo x >> $f; done`));
  expect((await project.changes()).map(({ path }) => relative(folder, path)).sort()).toEqual(names.slice(1));
});

test("a change of the index has only its checkout's top listed again", async () => {
  scratchHome();
  const root = scratchFolder({ ...empty("a/x.log", "a/x.js"), ".gitignore": "*.log" });
  git(root, "init");
  await sleep(30);
  const since = await takeCheckpoint([root], { indexOf: gitIndex });
  git(root, "add", ".");
  const { snapshot } = await takeCheckpoint([root], { since, indexOf: gitIndex });
  expect(snapshot[join(root, "a")]).toBe(since.snapshot[join(root, "a")]);
});
