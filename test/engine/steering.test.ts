import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { applyEdit } from "../../src/chat/edit.ts";
import { nextBlock } from "../../src/chat/next-block.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { splitQueue } from "../../src/chat/queue.ts";
import { admitEdit, nameIn, queueEdit } from "../../src/chat/queue-edits.ts";
import { showBlock } from "../../src/chat/show.ts";
import { nastyWords, SEEDED } from "../chat/arbitraries.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, finishes, hangs, httpError, pause, reply, says } from "../support/model-server.ts";
import { configsFor, PROTOCOLS } from "../support/project.ts";

const ASKED = "# %% user\nTidy up\n\n# %% assistant\n";
const write = (path) => calls("write_file", { path, content: "new" });
const waitsFor = (name) =>
  calls("run_command", { command: `touch began; until [ -e ${name} ]; do sleep 0.02; done` });
const said = (project) =>
  project.blocks().flatMap(({ role, text }) => (role !== "tool_execute" && text ? text : []));
const lanes = (text) => splitQueue(parseChat(text)).queue.map(({ lane, text }) => `${lane}: ${text}`);
const add = (text, lane) => ({ kind: "add", text, lane });

/** Plays `first`, then answers each message by quoting it. A message that begins with "Also" is unrelated. */
function model(first, sort = (message) => says(message.startsWith("Also") ? "UNRELATED" : "RELATED")) {
  return ({ body }) => {
    const last = [body.messages.at(-1).content]
      .flat()
      .map((part) => part.text ?? part)
      .join("\n");
    if (!body.tools) return sort(last.split("New message:\n")[1]);
    if (body.messages.length === 2) return first;
    return says(body.messages.at(-1).role === "tool" ? "Tidied." : `Re: ${last.split("\n")[0]}`);
  };
}

async function slowStep(options = {}) {
  const script = model(reply(waitsFor("go"), write("a"), write("b")), options.sort);
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const run = project.run(options.inBuffer ? { file: bufferOver(project.path) } : {});
  await vi.waitFor(() => project.read("began"), 10_000);
  const wrote = () => ["a", "b"].filter((name) => existsSync(join(project.root, name)));
  return { project, run, wrote, release: () => writeFileSync(join(project.root, "go"), "") };
}

test.each([
  ["later", ["Re: Also one"]],
  ["draft", []],
])("a message queued as %s waits until a reply that was cut off is resumed", async (lane, answer) => {
  const chat = `# %% user\nTidy up\n\n# %% user\nAlso one\n<!-- chatmd queued=${lane} -->\n`;
  const script = [reply(says("Half"), finishes("length")), says("Half way"), says("Re: Also one")];
  const project = await engineProject({ chat, script });
  expect([await project.run(), lanes(project.text())]).toEqual(["unfinished", [`${lane}: Also one`]]);
  expect(await project.run({ resume: true })).toBe("done");
  expect(said(project)).toEqual(["Tidy up", "Half way", "Also one", ...answer]);
});

test.each([false, true])(
  "a related message skips calls, and each answer stands under its question (buffer: %s)",
  async (inBuffer) => {
    const { project, run, wrote, release } = await slowStep({ inBuffer });
    for (const text of ["Also one", "Keep the files", "Also two"])
      expect(await project.queue(add(text))).toBe("running");
    await vi.waitFor(() =>
      expect(lanes(project.text())).toEqual(["later: Also one", "steer: Keep the files", "later: Also two"]),
    );
    expect(project.text().match(/# %% assistant\n<!-- chatmd waiting -->/g)).toHaveLength(3);
    release();
    expect(await run).toBe("done");
    expect(wrote()).toEqual([]);
    expect(project.text().match(/stop=skipped/g)).toHaveLength(2);
    expect(said(project)).toEqual([
      "Tidy up",
      "Keep the files",
      "Re: Keep the files",
      "Also one",
      "Re: Also one",
      "Also two",
      "Re: Also two",
    ]);
    expect(
      project
        .blocks()
        .filter(({ text, calls }) => !text && !calls.length)
        .map(({ role }) => role),
    ).toEqual(["user"]);
    expect(project.text()).not.toMatch(/[^\n]\n# %%|\n\n\n/);
    expect(project.refusals()).toEqual([]);
  },
);

test.each([
  ["is slow", hangs],
  ["fails", () => httpError(400, "no")],
])("no write starts while a message is sorted, and it counts as related if sorting %s", async (_, sort) => {
  const { project, run, wrote, release } = await slowStep({ sort });
  await project.queue(add("Also one"));
  release();
  await run;
  expect([wrote(), said(project)]).toEqual([[], ["Tidy up", "Also one", "Re: Also one"]]);
});

test("Stop leaves the queue paused; it can be changed, and a later run takes it up", async () => {
  const { project, run, wrote } = await slowStep();
  for (const text of ["One", "Two", "Three"]) await project.queue(add(text, "later"));
  project.cancel();
  expect(await run).toBe("cancelled");
  expect(await project.queue({ kind: "move", message: "Three", to: 0 })).toBe("paused");
  await project.queue({ kind: "edit", message: "One", text: "First" });
  await project.queue({ kind: "drop", message: "Two" });
  expect(lanes(project.text())).toEqual(["later: Three", "later: First"]);
  expect(await project.run()).toBe("done");
  expect([wrote(), said(project)]).toEqual([
    [],
    ["Tidy up", "Tidied.", "Three", "Re: Three", "First", "Re: First"],
  ]);
});

test("two messages that steer each get their own answer, and no call starts between them", async () => {
  const script = [reply(waitsFor("go"), write("a")), reply(says("First."), write("b")), says("Second.")];
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const run = project.run();
  await vi.waitFor(() => project.read("began"), 10_000);
  for (const text of ["One", "Two"]) await project.queue(add(text, "steer"));
  writeFileSync(join(project.root, "go"), "");
  await run;
  expect(said(project)).toEqual(["Tidy up", "One", "First.", "Two", "Second."]);
  expect(project.text().match(/stop=skipped/g)).toHaveLength(2);
});

test("a message that steers withdraws an approval", async () => {
  const approve = (_, signal) => {
    void project.queue(add("Not that file", "steer"));
    return new Promise((resolve) => signal.addEventListener("abort", () => resolve({ answer: "deny" })));
  };
  const project = await engineProject({ chat: ASKED, script: model(write("a")), approve });
  await project.run({ preset: "ask" });
  expect([project.results(), said(project).at(-1)]).toEqual([
    [expect.stringContaining("skipped")],
    "Re: Not that file",
  ]);
});

test("in the text editor, a draft is typed below the growing reply and sent from there", async () => {
  const midway = async () => {
    await vi.waitFor(() => expect(buffer.text).toContain("Half"));
    await project.queue({ kind: "submit" });
    buffer.edit(buffer.text.length, 0, "Also one");
    await project.queue({ kind: "submit" });
    await project.queue({ kind: "submit" });
    buffer.edit(buffer.text.length, 0, "Still typing ");
  };
  const project = await engineProject({
    chat: ASKED,
    script: model(reply(says("Half"), pause(midway), says(" done"))),
  });
  const buffer = bufferOver(project.path);
  expect(await project.run({ file: buffer })).toBe("done");
  expect(project.bare()).toBe(
    `${ASKED}Half done\n\n# %% user\nAlso one\n\n# %% assistant\nRe: Also one\n\n# %% user\nStill typing `,
  );
});

test("a message that steers withdraws a question", async () => {
  const ask = (_, signal) => {
    void project.queue(add("Never mind", "steer"));
    return new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  };
  const project = await engineProject({
    chat: ASKED,
    script: model(calls("ask_user", { question: "?" })),
    ask,
  });
  await project.run();
  expect([project.results(), said(project).at(-1)]).toEqual([
    [expect.stringContaining("sent a message instead")],
    "Re: Never mind",
  ]);
});

test.each([
  ["Keep the files", [], /the user sent you a new message\n\nWorking/],
  ["Also one", ["a"], /^Tidied/],
])("a sub-task starts no write while %j is sorted, and stops if that steers", async (text, wrote, report) => {
  const sending = async () => {
    await project.queue(add(text));
    await vi.waitFor(() => expect(project.server.requests).toHaveLength(3));
  };
  const calledWrite = () =>
    vi.waitFor(() => expect(project.events).toContainEqual(expect.objectContaining({ type: "progress" })));
  const sort = () => reply(pause(calledWrite), says(text === "Also one" ? "UNRELATED" : "RELATED"));
  const parent = model(calls("delegate", { task: "Sub" }), sort);
  const child = model(reply(says("Working"), pause(sending), write("a")));
  const script = (request) => (request.body.messages[1].content === "Sub" ? child : parent)(request);
  const project = await engineProject({ chat: ASKED, script });
  expect(await project.run()).toBe("done");
  expect(["a"].filter((name) => existsSync(join(project.root, name)))).toEqual(wrote);
  expect([project.results()[0], said(project).at(-1)]).toEqual([
    expect.stringMatching(report),
    `Re: ${text}`,
  ]);
});

const queued = (text, lane) =>
  `\n# %% user\n${text}\n<!-- chatmd queued=${lane} -->\n\n# %% assistant\n<!-- chatmd waiting -->\n`;

test.each(["\n", "\r\n"])("a message emptied by hand holds up no other (line end %j)", async (lineEnd) => {
  const chat = `${ASKED}Done\n\n# %% user\n${queued("", "later")}${queued("Two", "later")}`;
  const project = await engineProject({ chat: chat.replaceAll("\n", lineEnd), script: model() });
  expect(await project.run()).toBe("done");
  expect(said(project)).toEqual(["Tidy up", "Done", "Two", "Re: Two"]);
  expect(new Set(project.text().match(/\r?\n/g))).toEqual(new Set([lineEnd]));
});

test("what was said to a stopped task comes before a new message", async () => {
  const chat = `${ASKED}Hal\n${queued("Keep them", "steer")}${queued("Other", "later")}${queued("All", "sorting")}`;
  const project = await engineProject({ chat, script: [says("Gone."), says("Too.")] });
  await project.run({ say: "No, delete them" });
  expect(said(project).slice(2)).toEqual(["Keep them", "All", "No, delete them", "Gone.", "Other", "Too."]);
});

test("changes to a paused queue and the start of a run do not lock each other out", async () => {
  const project = await engineProject({ chat: `${ASKED}Done\n\n# %% user\n`, script: model() });
  await Promise.all([project.queue(add("One", "later")), project.queue(add("Two", "later")), project.run()]);
  expect(said(project).slice(2)).toEqual(["One", "Re: One", "Two", "Re: Two"]);
});

test("a message sent while a summary is written is answered", async () => {
  const sending = () => project.queue(add("Next", "later"));
  const script = [reply(pause(sending), says("In short.")), says("Yes.")];
  const project = await engineProject({ chat: `${ASKED}Done\n\n# %% user\n`, script });
  await project.run({ compact: {} });
  expect(said(project).slice(-2)).toEqual(["Next", "Yes."]);
});

test("whenever a message is sent, it is answered once, and a draft is never sent", async () => {
  const project = await engineProject({ chat: "", script: model(says("Done")) });
  for (let ticks = 0; ticks < 12; ticks++) {
    writeFileSync(project.path, `${ASKED}\n# %% user\n<!-- chatmd queued=draft -->\nStill typing`);
    let sent: Promise<string> | undefined;
    const send = async () => {
      for (let tick = 0; tick < ticks; tick++) await new Promise(setImmediate);
      return project.queue(add("Also one", "later"));
    };
    const onEvent = ({ type }) => {
      if (type === "replyEnd") sent ??= send();
    };
    await project.run({ file: bufferOver(project.path), onEvent });
    const expected = (await sent) === "running" ? ["Re: Also one", "Still typing"] : ["Still typing"];
    expect(said(project).filter((text) => /^Re|Still/.test(text))).toEqual(expected);
    expect(said(project).filter((text) => text === "Also one")).toHaveLength(1);
  }
});

test.each(PROTOCOLS)("the requests that sort and summarise are valid for %s", async (selectedConfig) => {
  const script = ({ raw }) => says(raw.includes("New message:") ? "UNRELATED" : "Fine.");
  const project = await engineProject({ chat: `${ASKED}${queued("Also", "sorting")}`, script });
  const config = { ...configsFor(project.server.url)[selectedConfig], reasoningEffort: "high" };
  project.configure({ selectedConfig, apiConfigs: { [selectedConfig]: config } });
  await project.run();
  await project.run({ compact: {} });
  expect([said(project), project.refusals()]).toEqual([
    ["Tidy up", "Fine.", "Also", "Fine.", expect.stringMatching(/^Fine/)],
    [],
  ]);
});

test("Shift+Enter takes up a paused queue", () => {
  const text = `${ASKED}Done\n\n# %% user\n\n# %% user\nNext\n<!-- chatmd queued=later -->\n`;
  expect(nextBlock(text)).toEqual({ edit: { from: 0, to: 0, insert: "" }, runs: true });
});

test("messages with the same text are told apart, and a name that is out of date hits none", () => {
  const changed = (text, change) => applyEdit(text, queueEdit(parseChat(text), change));
  const text = [add("Go", "steer"), add("Other", "later"), add("Go", "later")].reduce(changed, ASKED);
  const { queue } = splitQueue(parseChat(text));
  const [first, second] = [nameIn(queue, queue[0]), nameIn(queue, queue[2])];
  expect(lanes(changed(text, { kind: "edit", ...second, text: "Stop" }))).toEqual([
    "steer: Go",
    "later: Other",
    "later: Stop",
  ]);
  const withoutFirst = changed(text, { kind: "drop", ...first });
  expect(lanes(withoutFirst)).toEqual(["later: Other", "later: Go"]);
  expect(queueEdit(parseChat(withoutFirst), { kind: "drop", ...first })).toBeUndefined();
});

test("whatever is queued comes back exactly, and leaves the conversation above it alone", () => {
  const chats = fc.constantFrom(
    `${ASKED}Hal`,
    `${ASKED}Done\n`,
    `${ASKED}Done\n`.replaceAll("\n", "\r\n"),
    ASKED,
  );
  fc.assert(
    fc.property(chats, fc.uniqueArray(nastyWords, { minLength: 1, maxLength: 3 }), (chat, messages) => {
      const changed = (text, change) => applyEdit(text, queueEdit(parseChat(text), change));
      const queued = messages.reduce((text, message) => changed(text, add(message)), chat);
      const moved = changed(changed(queued, { kind: "force", message: messages[0], lane: "steer" }), {
        kind: "move",
        message: messages[0],
        to: 9,
      });
      const { active, queue } = splitQueue(parseChat(moved));
      expect(queue.map(({ text }) => text)).toEqual([...messages.slice(1), messages[0]]);
      expect(active).toEqual(parseChat(chat));
      const admitted = parseChat(
        applyEdit(
          moved,
          admitEdit(parseChat(moved), ({ lane }) => lane === "steer"),
        ),
      );
      expect(showBlock(splitQueue(admitted).active.blocks.at(-1)).text).toBe(messages[0]);
      expect(splitQueue(admitted).queue.map(({ text }) => text)).toEqual(messages.slice(1));
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 3 },
  );
});
