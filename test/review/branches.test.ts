import { execSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/scratch.ts";
import { git, opaque, reviewProject, writes } from "./support.ts";

/** On `main`, with a branch `feat` in which `k` differs. */
async function withBranches(folder = "") {
  const project = await reviewProject({ files: { [join(folder, "a")]: "a\n", [join(folder, "k")]: "main" } });
  const top = join(project.root, folder);
  const run = (line: string) => `${git(top, ...line.split(" "))}`.trim();
  for (const line of ["init -b main", "add a k", "commit -m One", "switch -c feat"]) run(line);
  writeFiles(top, { k: "feat" });
  for (const line of ["commit -am Two", "switch main"]) run(line);
  const preview = () => project.rewind(1, { answer: "stop" }).then(project.proposal);
  return { ...project, git: run, preview };
}

test.each([
  ["the root", "", false],
  ["a nested repository", "my lib", false],
  ["a detached commit", "", true],
])("a rewind across a switch in %s names both sides, and its advice works", async (_, folder, detached) => {
  const project = await withBranches(folder);
  if (detached) project.git("switch --detach");
  const state = () => ["status -sb -uno", "rev-parse HEAD"].map(project.git);
  const before = state();
  await project.turn("Go", opaque(`cd './${folder}'; git switch feat; echo x >> a`));
  await project.turn("More", writes(join(folder, "b"), "b"));
  const then = detached ? `commit ${before[1].slice(0, 12)}` : "branch main";
  expect(await project.preview()).toContain(`Git was on ${then} then, and is on branch feat now.`);
  execSync(/first run "(.*)"/.exec(project.proposal())[1], { cwd: project.root, stdio: "pipe" });
  await project.rewind(1);
  expect(project.proposal()).not.toContain("Git was on");
  expect(state()).toEqual(before);
});

test("the user's own later switch is named too, but no commit, and no turn that was rewound", async () => {
  const project = await withBranches();
  await project.turn("Go", writes("a", "new"));
  project.git("commit -am Three");
  expect(await project.preview()).not.toContain("Git was on");
  project.git("switch -c other");
  await project.rewind(1);
  expect(project.proposal()).toContain("on branch main then, and is on branch other now");
  await project.turn("Again", writes("a", "newer"));
  expect(await project.preview()).not.toContain("Git was on");
});

test("a nested repository that the chat did not change goes unmentioned", async () => {
  const project = await withBranches("lib");
  await project.turn("Go", opaque("echo b > b"));
  project.git("switch feat");
  expect(await project.preview()).not.toContain("Git was on");
});
