import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { planFiles } from "../../src/app/review/plan.ts";
import { putObject } from "../../src/storage/checkpoints/objects.ts";
import { applyChanges } from "../../src/storage/checkpoints/restore.ts";
import { takeCheckpoint } from "../../src/storage/checkpoints/scan.ts";
import { changesBetween } from "../../src/storage/checkpoints/snapshot.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";
import { treeOf } from "./support.ts";

// As on macOS and Windows: a file opens by its name in any letter case, and keeps its own.
vi.mock("node:fs", async (original) => {
  const [fs, { basename, dirname, join }] = [await original(), await import("node:path")];
  function spelled(path) {
    if (typeof path !== "string" || fs.lstatSync(path, { throwIfNoEntry: false })) return path;
    const folder = spelled(dirname(path));
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return join(
      folder,
      names.find((it) => it.toLowerCase() === basename(path).toLowerCase()) ?? basename(path),
    );
  }
  const blind =
    (call) =>
    (path, ...rest) =>
      call(spelled(path), ...rest);
  const names = ["lstat", "readFile", "readlink", "mkdir", "rmdir", "unlink", "chmod", "rename"];
  return {
    ...fs,
    ...Object.fromEntries(names.map((name) => [`${name}Sync`, blind(fs[`${name}Sync`])])),
    realpathSync: Object.assign(blind(fs.realpathSync), { native: blind(fs.realpathSync.native) }),
  };
});

test("a file is not brought back over one whose name differs only in letter case", () => {
  scratchHome();
  const path = join(scratchFolder({ "README.md": "mine" }), "readme.md");
  const after = { kind: "file", hash: putObject("old"), mode: 0o644 };
  const faults = applyChanges([{ path, before: { kind: "absent" }, after }]);
  expect([faults.get(path), readFileSync(path, "utf8")]).toEqual([expect.stringContaining("case"), "mine"]);
});

test.each(["File", "Plain", "Ignored", "Chats", "Link"])(
  "a rename of %s to lower case goes back",
  async (name) => {
    scratchHome();
    const root = scratchFolder({
      File: "f",
      "Plain/a": "a",
      "Ignored/deep/a": "a",
      "Ignored/deep/.DS_Store": "d",
      "Chats/a": "a",
      "Chats/a.chat.md": "",
    });
    symlinkSync("File", join(root, "Link"));
    const [before, since] = [treeOf(root), await takeCheckpoint([root], {})];
    renameSync(join(root, name), join(root, name.toLowerCase()));
    const { snapshot } = await takeCheckpoint([root], { since });
    const { steps, obstacles } = await planFiles(changesBetween(since.snapshot, snapshot), {});
    expect([obstacles, applyChanges(steps).size, treeOf(root)]).toEqual([[], 0, before]);
  },
);
