import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { outcomeLines } from "../../src/app/review/describe.ts";
import { undo } from "../../src/app/review/review.ts";
import { dataFolder } from "../../src/storage/folders.ts";
import { calls } from "../support/model-server-script.ts";
import { scratchFolder } from "../support/scratch.ts";
import { opaque, reviewProject, sh, treeOf } from "./support.ts";

describe("what has no copy and was only moved", () => {
  const files = {
    ".gitignore": "/app/data/\n*.log\n",
    "app/a.ts": "a",
    "app/x.log": "x",
    "app/data/db": "the only copy",
    "app/node_modules/m/i.js": "m",
    "app/lib/.git/HEAD": "ref",
  };

  test.each([
    ["a script", [opaque("mv app web")]],
    ["a command", [sh("mv app web")]],
    ["the file tool", [calls("rename_file", { from: "app", to: "web" })]],
    ["two steps, leaving a link", [opaque("mv app mid"), opaque("mkdir x; mv mid x/web; ln -s x/web app")]],
    ["names that are not ignored", [opaque("mv app/lib/.git app/git.bak; mv app/x.log x; mv app/data data")]],
  ])("by %s goes back, and forth again with an undo", async (_, steps) => {
    const project = await reviewProject({ files });
    const before = project.tree();
    await project.turn("Move", ...steps);
    const after = project.tree();
    expect(after).not.toEqual(before);
    expect((await project.rewind(1)).faults).toEqual([]);
    expect(project.proposal()).toMatch(/move \S*data back to app\/data/);
    expect([project.tree(), await project.changes()]).toEqual([before, []]);
    expect((await project.undoRewind()).faults).toEqual([]);
    expect(project.tree()).toEqual(after);
  });

  test("is not deleted by an undo in review, nor by a rewind that finds its name taken", async () => {
    const project = await reviewProject({ files });
    await project.turn(
      "Move",
      opaque("mv app/data data; mv app/lib/.git old; mkdir app/lib/.git; mv app/a.ts b.ts"),
    );
    await undo(project.host, project.path, { files: await project.changes() });
    expect(["app/a.ts", "data/db"].map(project.read)).toEqual(["a", "the only copy"]);
    await project.rewind(1);
    expect(["app/data/db", "old/HEAD"].map(project.read)).toEqual(["the only copy", "ref"]);
  });
});

describe("a file that a script moved in", () => {
  /** Its files are older than any call. */
  async function withOldFiles() {
    const project = await reviewProject({
      files: { ".gitignore": "data/\n", "data/a": "only a", "data/b": "only b", over: "old", inner: "i" },
    });
    const outside = scratchFolder({ "dir/c": "only c" });
    await setTimeout(30);
    return { ...project, outside };
  }
  const keptIn = ({ movedIn }, { root }) =>
    Object.fromEntries(
      Object.entries(treeOf(join(movedIn, root))).map(([name, entry]) => [name, entry.replace(/^\d+ /, "")]),
    );

  test("is kept for good by a rewind, unlike what is new or goes back to its place", async () => {
    const project = await withOldFiles();
    const script = `mv data/a a; echo ! >> a; mv data/b over; mv ${project.outside}/dir .; mv inner i; echo n > new`;
    const rename = calls("rename_file", { from: "a", to: "renamed" });
    await project.turn("Move", opaque(script, { leave_sandbox: true }), rename);
    await project.turn("Edit", opaque("echo later > dir/c"));
    const outcome = await project.rewind(1);
    expect(Object.keys(project.tree())).toEqual([".gitignore", "data", "inner", "over"]);
    const kept = { renamed: "only a!\n", over: "only b", dir: "", "dir/c": "only c" };
    expect(keptIn(outcome, project)).toEqual(kept);
    expect(outcome.movedIn.startsWith(join(dataFolder(), "recovered"))).toBe(true);
    expect(outcomeLines(outcome).at(-1)).toContain(outcome.movedIn);
  });

  test("is kept by an undo in review, also after later edits", async () => {
    const project = await withOldFiles();
    await project.turn("Move", opaque("mv data/a a"), opaque("echo one >> a"));
    await project.turn("Edit", opaque("echo two >> a"));
    const outcome = await undo(project.host, project.path, { files: await project.changes() });
    expect(project.tree()).not.toHaveProperty("a");
    expect(keptIn(outcome, project)).toEqual({ a: "only a" });
  });
});
