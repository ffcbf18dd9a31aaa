import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lockPath, rewritePath } from "../../src/storage/lock.ts";
import { rewrite } from "../../src/storage/rewrite.ts";
import { engineProject } from "../support/engine.ts";
import { hangs, reply, says } from "../support/model-server.ts";
import { ASKED, soon, whileAsking } from "./support.ts";

describe("the lock", () => {
  const lockOf = (project) => join(project.root, ".a.chat.md.lock");
  const holder = (pid, age) =>
    JSON.stringify({ owner: "x", pid, host: hostname(), heartbeat: Date.now() / 1000 - age });

  test("keeps a second run out, and is gone afterwards", async () => {
    const project = await engineProject({ chat: ASKED, script: [reply(says("one"), hangs())] });
    const first = new AbortController();
    const run = project.run({ signal: first.signal });
    await soon(() => expect(project.text()).toContain("one"));
    await expect(project.run({ say: "Me too" })).rejects.toThrow(`already running in process ${process.pid}`);
    first.abort();
    await run;
    expect([existsSync(lockOf(project)), project.text().includes("Me too")]).toEqual([false, false]);
  });

  test.each([
    ["its process is dead", holder(2 ** 22 + 1, 0)],
    ["it is old", holder(process.pid, 60)],
    ["it does not parse", "{"],
  ])("is free when %s", async (_, lock) => {
    const project = await engineProject({ chat: ASKED, script: [says("Pong")] });
    writeFileSync(lockOf(project), lock);
    expect(await project.run()).toBe("done");
  });
});

test("a run that lost its lock while suspended writes nothing more", async () => {
  let before: string;
  const project = await whileAsking(async ({ path, text, signal }) => {
    const holder = { pid: 1, host: "elsewhere", heartbeat: Date.now() / 1000 };
    writeFileSync(lockPath(path), JSON.stringify(holder));
    before = text();
    await soon(() => expect(signal.aborted).toBe(true));
  });
  expect([project.outcome, project.text()]).toEqual(["cancelled", before]);
});

test("a rewrite never installs the half-written file of another process", async () => {
  const { path, text } = await engineProject({ chat: ASKED });
  const intrude = () => {
    rmSync(rewritePath(path));
    writeFileSync(rewritePath(path), "# %% us");
    return true;
  };
  expect(await rewrite(path, Buffer.from("Ours"), statSync(path), intrude)).toBeUndefined();
  expect([text(), readFileSync(rewritePath(path), "utf8")]).toEqual([ASKED, "# %% us"]);
});
