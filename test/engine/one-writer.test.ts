import { appendFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { userBlock } from "../../src/chat/blocks.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { nextBlock } from "../../src/chat/next-block.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { splitQueue } from "../../src/chat/queue.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { cut, hangs, pause, reply, says } from "../support/model-server.ts";
import { ASKED, COUNT, keptAside, queued, soon, WRITE, whileAsking } from "./support.ts";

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
    await soon(() => expect(text()).toContain("two"));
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
      await soon(() => expect(buffer.text).toContain("one"));
      typeAtEnd(buffer, ..."first");
      await project.queue({ kind: "submit" });
      await project.queue({ kind: "force", message: "first", lane: "later" });
    };
    const typeAndStop = async () => {
      await soon(() => expect(buffer.text).toContain("two"));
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
    expect(keptAside(project)[0]).toContain("one \ntwo three");
  });
});

describe("words typed at the end of the file", () => {
  const type = ({ buffer }) => buffer.edit(buffer.text.length, 0, "my words");

  test.each([
    ["in an editor", type, { inBuffer: true }],
    ["on disk", ({ path }) => appendFileSync(path, "my words"), {}],
    [
      "below a result",
      (it) => it.question === 2 && type(it),
      { inBuffer: true, script: [reply(WRITE, COUNT), says("Done.")] },
    ],
    [
      "below a queued message",
      type,
      { inBuffer: true, chat: ASKED + queued("Later"), script: [WRITE, says("Done."), says("Too.")] },
    ],
  ])("%s while a call waits stay the person's, and unsent", async (_, act, options) => {
    const project = await whileAsking(act, options);
    expect([project.outcome, project.read("a.txt")]).toEqual(["done", "A"]);
    expect(project.text()).toMatch(/-->\n\n# %% user\nmy words$/);
    expect(project.server.requests.map(({ raw }) => raw).join()).not.toContain("my words");
  });

  test("below a waiting call are a message to Shift+Enter, unless they are a call", () => {
    const call = "<cmd:tool_call>\n<cmd:tool_name>x</cmd:tool_name>\n</cmd:tool_call>\n";
    const queueAfter = (typed) => {
      const text = `${ASKED}${call}<!-- chatmd model=m -->\n${typed}`;
      return splitQueue(parseChat(applyEdit(text, nextBlock(text).edit))).queue;
    };
    expect(queueAfter("No, stop")).toMatchObject([{ lane: "sorting", text: "No, stop" }]);
    expect(queueAfter(call)).toEqual([]);
  });
});

test("a chat that is deleted under a draft stops the stream at once, and keeps the whole reply", async () => {
  const remove = async () => {
    await soon(() => expect(project.text()).toContain("one"));
    rmSync(project.path);
  };
  const chat = `${ASKED}\n${userBlock("Half", { queued: "draft" })}`;
  const project = await engineProject({
    chat,
    script: [reply(says("one"), pause(remove), says(" two"), hangs())],
  });
  await expect(project.run()).rejects.toThrow("does not exist");
  expect([keptAside(project), readdirSync(project.root)]).toEqual([[expect.stringMatching(/^one two/)], []]);
});
