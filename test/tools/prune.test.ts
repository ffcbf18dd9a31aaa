import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dataFolder } from "../../src/storage/folders.ts";
import { pruneCaches, pruneLogs } from "../../src/tools/prune.ts";
import { scratchFolder, scratchHome, writeFiles } from "../support/scratch.ts";

const age = (path: string, days: number) => utimesSync(path, new Date(), Date.now() / 1000 - days * 86_400);

test("stale caches go, once a day, and journals and the trash stay", async () => {
  scratchHome();
  const data = dataFolder();
  const kept = ["sandbox/new", "seen/new", "state/new/temp/a", "state/old/journal.jsonl", "trash/old"];
  const stale = ["sandbox/old", "seen/old", "state/old/temp/a"];
  writeFiles(data, Object.fromEntries([...kept, ...stale].map((name) => [name, ""])));
  for (const name of ["sandbox/old", "seen/old", "state/old/temp", "state/old/journal.jsonl", "trash/old"])
    age(join(data, name), 31);
  await pruneCaches();
  age(join(data, "seen/new"), 31);
  await pruneCaches();
  const left = readdirSync(data, { recursive: true });
  expect([...kept, ...stale].filter((name) => left.includes(join(name)))).toEqual(kept);
});

test("a chat keeps its latest logs, and its other files", async () => {
  const logs = Array.from({ length: 25 }, (_, index) => `output-${10_000_000 + index}.log`);
  const folder = scratchFolder(Object.fromEntries([...logs, "own.log"].map((name) => [name, ""])));
  for (const [index, name] of [...logs, "own.log"].entries()) age(join(folder, name), index);
  await pruneLogs(folder);
  expect(readdirSync(folder).sort()).toEqual([...logs.slice(0, 20), "own.log"]);
});
