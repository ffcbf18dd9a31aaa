import { appendFileSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, cut, hangs, pause, reply, says } from "../support/model-server.ts";

const ASKED = "# %% user\nPing\n\n# %% assistant\n";

const said = (project) => project.blocks().flatMap(({ role, text }) => (text ? `${role}: ${text}` : []));

function typeAtEnd(buffer, ...keys) {
  for (const key of keys) buffer.edit(buffer.text.length, 0, key);
}

/** Streams "one \ntwo", lets `act` happen once that is in the text, and streams " three". */
async function interrupted(act, { inBuffer = true } = {}) {
  const project = await engineProject({ chat: ASKED });
  const buffer = bufferOver(project.path);
  const text = () => (inBuffer ? buffer.text : project.text());
  const midway = async () => {
    await vi.waitFor(() => expect(text()).toContain("two"));
    act(buffer, project);
  };
  project.server.add(reply(says("one \ntwo"), pause(midway), says(" three")));
  return { project, buffer, run: project.run(inBuffer ? { file: buffer } : {}) };
}

describe("while a reply grows", () => {
  test.each([
    [
      "typing above it",
      (buffer) => buffer.type("Ping", "Ping!"),
      ASKED.replace("Ping", "Ping!"),
      "one \n",
      "",
    ],
    ["trimming a line", (buffer) => buffer.edit(buffer.text.indexOf(" \n"), 1, ""), ASKED, "one\n", ""],
    ["a final newline", (buffer) => buffer.edit(buffer.text.length, 0, "\n"), ASKED, "one \n", "\n"],
  ])("%s does not disturb it", async (_, act, above, first, below) => {
    const { project, run } = await interrupted(act);
    expect(await run).toBe("done");
    expect(project.bare()).toBe(`${above}${first}two three\n\n# %% user\n${below}`);
  });

  test.each([
    ["typing inside it", (buffer) => buffer.type("one", "1"), "1 \ntwo"],
    [
      "typing over its last word",
      (buffer) => [buffer.type("two", "2"), typeAtEnd(buffer, "nd")],
      "one \n2nd",
    ],
    ["a redo that adds blocks", (buffer) => typeAtEnd(buffer, "!\n# %% user\n"), "one \ntwo!\n# %% user\n"],
  ])("%s stops the run and keeps the edit", async (_, act, after) => {
    const { project, run } = await interrupted(act);
    expect(await run).toBe("edited");
    expect(project.text()).toBe(ASKED + after);
  });

  test.each([
    ["in an editor", (buffer) => typeAtEnd(buffer, ..."my words"), true],
    ["on a line of their own", (buffer) => typeAtEnd(buffer, "\n", ..."my words"), true],
    ["on disk", (_, { path }) => appendFileSync(path, "my words"), false],
  ])("words typed at its end %s stay the person's, and it goes on above them", async (_, act, inBuffer) => {
    const { project, run } = await interrupted(act, { inBuffer });
    expect(await run).toBe("done");
    expect(said(project)).toEqual(["user: Ping", "assistant: one \ntwo three", "user: my words"]);
  });

  test("words typed at its end can be sent, and stay the person's if the run is stopped", async () => {
    const typeAndSend = async () => {
      await vi.waitFor(() => expect(buffer.text).toContain("one"));
      typeAtEnd(buffer, ..."first");
      await project.queue({ kind: "submit" });
      await project.queue({ kind: "force", message: "first", lane: "later" });
    };
    const typeAndStop = async () => {
      await vi.waitFor(() => expect(buffer.text).toContain("two"));
      typeAtEnd(buffer, ..."second");
      project.cancel();
    };
    const replies = [reply(says("one"), pause(typeAndSend)), reply(says("two"), pause(typeAndStop), hangs())];
    const script = ({ body }) => (body.tools ? replies.shift() : hangs());
    const project = await engineProject({ chat: ASKED, script });
    const buffer = bufferOver(project.path);
    expect(await project.run({ file: buffer })).toBe("cancelled");
    expect(said(project).slice(1)).toEqual([
      "assistant: one",
      "user: first",
      "assistant: two",
      "user: second",
    ]);
  });

  test.each([
    ["before its first word", "request", [says("Pong")], "Pong"],
    ["while a broken stream is taken up", "retry", [reply(says("Pi"), cut()), says("Pi, pong")], "Pi, pong"],
  ])("words typed %s are not sent as the model's", async (_, moment, script, answer) => {
    const project = await engineProject({ chat: ASKED, script });
    const buffer = bufferOver(project.path);
    const onEvent = ({ type }) => type === moment && typeAtEnd(buffer, ..."my words");
    expect(await project.run({ file: buffer, onEvent })).toBe("done");
    expect(said(project)).toEqual(["user: Ping", `assistant: ${answer}`, "user: my words"]);
    expect(project.server.requests.map(({ raw }) => raw).join()).not.toContain("my words");
  });

  test("a change on disk above it shifts it", async () => {
    const act = (_, project) => writeFileSync(project.path, `# Title\n${project.text()}`);
    const { project, run } = await interrupted(act, { inBuffer: false });
    expect(await run).toBe("done");
    expect(project.bare()).toBe(`# Title\n${ASKED}one \ntwo three\n\n# %% user\n`);
  });

  test.each([
    ["a checkout", (_, { path }) => writeFileSync(path, "# %% user\nOther\n"), "edited"],
    ["a rename", (_, { path }) => renameSync(path, `${path}.old`), "does not exist"],
  ])("%s stops it, and its text is kept", async (_, act, ending) => {
    const { project, run } = await interrupted(act, { inBuffer: false });
    expect(await run.catch((error) => error.message)).toContain(ending);
    const [kept] = /\S+recovered\S+/.exec(project.warnings()[0]);
    expect(readFileSync(kept, "utf8")).toContain("one \ntwo three");
  });
});

test("a call that is edited while it waits for approval does not run", async () => {
  const approve = async () => {
    buffer.type(">a.txt<", ">b.txt<");
    return { answer: "once" };
  };
  const project = await engineProject({
    chat: ASKED,
    script: [calls("write_file", { path: "a.txt", content: "" })],
    approve,
  });
  const buffer = bufferOver(project.path);
  expect(await project.run({ file: buffer, preset: "ask" })).toBe("edited");
  expect(readdirSync(project.root)).toEqual(["a.chat.md"]);
});

describe("the lock", () => {
  const lockOf = (project) => join(project.root, ".a.chat.md.lock");
  const holder = (pid, age) =>
    JSON.stringify({ owner: "x", pid, host: hostname(), heartbeat: Date.now() / 1000 - age });

  test("keeps a second run out, and is gone afterwards", async () => {
    const project = await engineProject({ chat: ASKED, script: [reply(says("one"), hangs())] });
    const first = new AbortController();
    const run = project.run({ signal: first.signal });
    await vi.waitFor(() => expect(project.text()).toContain("one"));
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

test("what an editor never saved is put back, and its call does not run twice", async () => {
  const script = [
    reply(says("Counting."), calls("run_command", { command: "echo x >> runs" })),
    says("Counted."),
    says("Yes."),
  ];
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const buffer = { ...bufferOver(project.path), save: () => Promise.reject(new Error("disk full")) };
  await expect(project.run({ file: buffer })).rejects.toThrow("disk full");
  expect(project.text()).toBe(ASKED);
  await project.run({ say: "Done?" });
  expect(project.blocks().map(({ text }) => text)).toEqual([
    "Ping",
    "Counting.",
    expect.any(String),
    "Counted.",
    "Done?",
    "Yes.",
    "",
  ]);
  expect(project.read("runs")).toBe("x\n");
});
