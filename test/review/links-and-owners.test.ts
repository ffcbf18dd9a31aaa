import { chmodSync, chownSync, linkSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { undo } from "../../src/app/review/review.ts";
import { putObject } from "../../src/storage/checkpoints/objects.ts";
import { applyChanges } from "../../src/storage/checkpoints/restore.ts";
import { versionAt } from "../../src/storage/checkpoints/versions.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";
import { numbered, opaque, reviewProject, writes } from "./support.ts";

const OLD = numbered(9);
const NEW = OLD.replace("2", "two").replace("8", "eight");

/** `a` is a hard link into a store that no checkpoint covers. */
async function withStore() {
  const project = await reviewProject({ files: { ".gitignore": "store", "store/1": OLD, "store/2": NEW } });
  const at = (name: string) => join(project.root, name);
  linkSync(at("store/1"), at("a"));
  return { ...project, at, texts: () => ["a", "store/1", "store/2"].map(project.read) };
}

describe("hard links", () => {
  test.each([
    ["a file tool", writes("a", NEW)],
    ["a command", opaque("cat store/2 > a; chmod 444 a")],
  ])("that %s wrote through all go back, and forth with an undo", async (_, step) => {
    const project = await withStore();
    const before = project.tree();
    await project.turn("Go", step);
    await project.rewind(1);
    expect(project.tree()).toEqual(before);
    await project.undoRewind();
    expect([project.texts(), statSync(project.at("a")).nlink]).toEqual([[NEW, NEW, NEW], 2]);
  });

  test.each([
    ["stay", "cat store/2 > a", (text) => [text, text, NEW]],
    ["that a call made are not written through", "ln -f store/2 a", (text) => [text, OLD, NEW]],
  ])("%s when one hunk is undone", async (_, script, expected) => {
    const project = await withStore();
    await project.turn("Go", opaque(script));
    await undo(project.host, project.path, { files: await project.changes(), hunk: 0 });
    expect(project.texts()).toEqual(expected(OLD.replace("8", "eight")));
  });

  test("stay when the user's edits are merged", async () => {
    const project = await withStore();
    await project.turn("Go", writes("a", NEW));
    writeFileSync(project.at("a"), NEW.replace("5", "mine"));
    await project.rewind(1);
    expect(project.read("store/1")).toBe(OLD.replace("5", "mine"));
  });

  test.each([
    ["made", "ln -f store/2 a"],
    ["made to the same text in another mode", "ln -f store/3 a"],
    ["broke", "sed -i s/2/two/ a"],
  ])("that a call %s keep their content and mode", async (_, script) => {
    const project = await withStore();
    writeFileSync(project.at("store/3"), OLD, { mode: 0o700 });
    const before = project.tree();
    await project.turn("Go", opaque(script));
    await project.rewind(1);
    expect(project.tree()).toEqual(before);
  });

  test("that the user made since, as for a backup, keep their content", async () => {
    const project = await reviewProject({ files: { a: OLD } });
    await project.turn("Go", writes("a", NEW));
    linkSync(join(project.root, "a"), join(project.root, "backup"));
    await project.rewind(1);
    expect(["a", "backup"].map(project.read)).toEqual([OLD, NEW]);
  });
});

test.runIf(process.getuid?.() === 0).each([
  ["keeps its owner", 0o664, 4001],
  ["is replaced if it may not be written", 0o644, 4002],
])("another user's file %s", (_, mode, owner) => {
  const [home, root] = [scratchHome(), scratchFolder({ a: "new text" })];
  const path = join(root, "a");
  for (const folder of [home, root]) chownSync(folder, 4002, 0);
  chownSync(path, 4001, 0);
  chmodSync(path, mode);
  // A real id could not be taken back.
  const realId = vi.spyOn(process, "getuid").mockReturnValue(4002);
  process.seteuid(4002);
  try {
    const after = { kind: "file", hash: putObject("old"), mode };
    expect(applyChanges([{ path, before: versionAt(path), after }]).size).toBe(0);
  } finally {
    process.seteuid(0);
    realId.mockRestore();
  }
  expect([readFileSync(path, "utf8"), statSync(path).uid]).toEqual(["old", owner]);
});
