import { once } from "node:events";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { objectPath } from "../../src/storage/checkpoints/objects.ts";
import { takeCheckpoint } from "../../src/storage/checkpoints/scan.ts";
import { changesBetween, readCheckpoint } from "../../src/storage/checkpoints/snapshot.ts";
import { FOLDER_STATES } from "../../src/storage/checkpoints/stamps.ts";
import { CLI } from "../support/cli.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";

test("a later checkpoint stores only the folders that differ, and reads back whole", async () => {
  scratchHome();
  const root = scratchFolder(Object.fromEntries(Array.from({ length: 99 }, (_, at) => [`d${at}/f`, "old"])));
  // A file that has just changed gets no stamp.
  await sleep(50);
  const first = await takeCheckpoint([root], {});
  writeFileSync(join(root, "d7/f"), "new");
  rmSync(join(root, "d8"), { recursive: true });
  const second = await takeCheckpoint([root], {});
  const changed = changesBetween(first.snapshot, readCheckpoint(second.hash).snapshot);
  expect(changed.map(({ path }) => relative(root, path)).sort()).toEqual([
    join("d7", "f"),
    "d8",
    join("d8", "f"),
  ]);
  expect(statSync(objectPath(second.hash)).size).toBeLessThan(statSync(objectPath(first.hash)).size / 10);
});

test("the built thread tells which folders have changed", async () => {
  scratchHome();
  const root = scratchFolder({ "same/f": "old", "changed/f": "old" });
  await sleep(50);
  const { snapshot, hash } = await takeCheckpoint([root], {});
  writeFileSync(join(root, "changed/f"), "new");
  const states = new Int8Array(new SharedArrayBuffer(3));
  const workerData = { file: objectPath(hash), states };
  await once(new Worker(join(CLI, "../stamp-thread.js"), { execArgv: [], workerData }), "exit");
  expect(
    Object.fromEntries(Object.keys(snapshot).map((path, at) => [relative(root, path), states[at]])),
  ).toEqual({
    "": FOLDER_STATES.same,
    same: FOLDER_STATES.same,
    changed: FOLDER_STATES.changed,
  });
});
