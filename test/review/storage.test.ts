import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { deleteChat, undeleteChat } from "../../src/app/history/trash.ts";
import { sha256 } from "../../src/common/hash.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { ledgerPath, openSpanPath } from "../../src/storage/checkpoints/ledger.ts";
import { objectPath } from "../../src/storage/checkpoints/objects.ts";
import { pruneCheckpoints } from "../../src/storage/checkpoints/prune.ts";
import { dataFolder } from "../../src/storage/folders.ts";
import { writeFiles } from "../support/scratch.ts";
import { opaque, reviewProject, writes } from "./support.ts";

describe("storage", () => {
  test("with its checkpoints gone, a chat says so, and its turns can still be rewound", async () => {
    const project = await reviewProject();
    await project.turn("One", writes("a", "a"));
    rmSync(dataFolder(), { recursive: true });
    await project.rewind(1);
    expect(project.proposal()).toContain("no checkpoints, so it cannot rewind files");
    await project.turn("Two", writes("b", "b"));
    expect(Object.keys(project.tree())).toEqual(["a", "b"]);
  });

  test("a damaged copy is never written over a file", async () => {
    const project = await reviewProject({ files: { a: "old" } });
    await project.turn("One", opaque("echo new > a"));
    for (const entry of readdirSync(join(dataFolder(), "checkpoints/objects"), {
      recursive: true,
      withFileTypes: true,
    }))
      if (entry.isFile()) writeFileSync(join(entry.parentPath, entry.name), "bad");
    await project.rewind(1);
    expect(project.proposal()).toContain("a (its saved copy is gone)");
    expect(project.read("a")).toBe("new\n");
  });

  test("a file whose own copy is damaged is not deleted until a sound one is made", async () => {
    const project = await reviewProject();
    await project.turn("One", writes("a", "new"));
    writeFileSync(objectPath(sha256("new")), "bad");
    expect((await project.rewind(1)).faults).toHaveLength(1);
    await project.rewind(1);
    expect(project.tree()).toEqual({});
    await project.undoRewind();
    expect(project.read("a")).toBe("new");
  });

  test.each([
    ["cut short", (text) => text.slice(0, 50)],
    ["emptied", () => '{"format":1}'],
    ["changed in one letter", (text) => text.replace('"before"', '"bfore"')],
  ])("a ledger that is %s counts as none, and the next run starts another", async (_, damage) => {
    const project = await reviewProject();
    await project.turn("One", writes("a", "same"));
    const state = stateFolder(project.path);
    writeFileSync(ledgerPath(state), damage(readFileSync(ledgerPath(state), "utf8")));
    writeFileSync(openSpanPath(state), "5\n{");
    await project.turn("Two", writes("c", "c"));
    await project.rewind(1);
    expect(project.proposal()).toContain("What turn 1 changed is not all on record");
    expect(Object.keys(project.tree())).toEqual(["a"]);
  });

  test("a checkpoint that fails warns, the run goes on, and a rewind tells of the gap", async () => {
    const project = await reviewProject();
    writeFiles(dataFolder(), { checkpoints: "in the way" });
    expect(await project.turn("One", opaque("echo a > a"))).toBe("done");
    expect(project.warnings()[0]).toContain("A checkpoint failed");
    rmSync(join(dataFolder(), "checkpoints"));
    await project.rewind(1);
    expect(project.proposal()).toContain("What turn 1 changed is not all on record");
  });

  test("pruning keeps what a rewind needs for 30 days, also in the trash, and then nothing", async () => {
    const project = await reviewProject({ files: { a: "old", b: "b" } });
    await project.turn("One", opaque("echo new > a"));
    const stored = (folder: string) =>
      readdirSync(join(dataFolder(), folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name));
    const pruneAfter = (days: number) => {
      const then = new Date(Date.now() - days * 86_400_000);
      for (const path of stored("")) utimesSync(path, then, then);
      pruneCheckpoints();
    };
    const count = stored("checkpoints/objects").length;
    const { id } = await deleteChat(project.path);
    pruneAfter(2);
    await undeleteChat(id);
    expect(stored("checkpoints/objects").length).toBeLessThan(count);
    await project.rewind(1);
    expect(project.read("a")).toBe("old");
    pruneAfter(2);
    await project.undoRewind();
    expect(project.read("a")).toBe("new\n");
    pruneAfter(31);
    expect(stored("checkpoints/objects")).toEqual([]);
  });
});
