import { existsSync, fdatasyncSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { engineProject } from "../support/engine.ts";
import { says } from "../support/model-server.ts";
import { ASKED, WRITE } from "./support.ts";

vi.mock("node:fs", async (original) => ({ ...(await original()), fdatasyncSync: vi.fn() }));

async function writingProject() {
  const project = await engineProject({ chat: ASKED, script: [WRITE, says("Done.")] });
  return { ...project, isWritten: () => existsSync(join(project.root, "a.txt")) };
}

test("a call's start is flushed to the disk before its effect begins", async () => {
  const { path, run, isWritten } = await writingProject();
  const flushes = [];
  vi.mocked(fdatasyncSync).mockImplementation(() => {
    flushes.push([readFileSync(join(stateFolder(path), "journal.jsonl"), "utf8"), isWritten()]);
  });
  await run();
  expect([flushes[0], isWritten()]).toEqual([[expect.stringContaining('"started"'), false], true]);
});

test.each([
  ["ENOTSUP", "done", true],
  ["EIO", "journal.jsonl", false],
])("a flush that fails with %s ends in %s, with the call made: %s", async (code, ending, written) => {
  const { run, isWritten } = await writingProject();
  vi.mocked(fdatasyncSync).mockImplementation(() => {
    throw Object.assign(new Error(code), { code });
  });
  const outcome = await run().catch((error) => error.message);
  expect([outcome, isWritten()]).toEqual([expect.stringContaining(ending), written]);
});
