import { expect, test, vi } from "vitest";
import { engineProject } from "../support/engine.ts";
import {
  calls,
  cut,
  finishes,
  hangs,
  httpError,
  reply,
  says,
  thinks,
  uses,
} from "../support/model-server.ts";
import { PROTOCOLS } from "../support/project.ts";
import { ASKED } from "./support.ts";

test.each([
  ["in place", `${ASKED}One, two,`, `${ASKED}One, two, three.`],
  ["after a space that the person left", `${ASKED}One, two, \n`, `${ASKED}One, two, three.`],
  ["in a new block", `${ASKED}One, two,\n\n# %% assistant\n`, `${ASKED}One, two,\n\n# %% assistant\n three.`],
])("a hand-edited reply continues %s", async (_, chat, after) => {
  const project = await engineProject({ chat, script: [says("One, two, ", "three.")] });
  await project.run();
  expect(project.bare()).toBe(`${after}\n\n# %% user\n`);
  expect(project.lastBody().messages.slice(-2)).toMatchObject([{ content: "One, two," }, { role: "user" }]);
});

test.each([
  [
    "repeats the cue",
    "```js\nawait step();\n",
    "```js\nawait step();\nawait step();\n```",
    "await step();\n```",
  ],
  ["restarts a word", "The capital is Par", "Paris.", "is."],
  ["reopens a fence", "Code:\n```js\nconst alpha = 1;\nconst be", "```js\nconst beta = 2;", "ta = 2;"],
  [
    "starts anew",
    "Sure, here is the plan. We read the fi",
    "Sure, here is the plan: open it.",
    "\n\nSure, here is the plan: open it.",
  ],
  ["begins a sentence", "That is all.", "Or nearly.", " Or nearly."],
  ["begins a paragraph", "That is all.\n\n", "Or nearly.", "Or nearly."],
  ["closes a bracket twice", "f(g(x)", ")", ")"],
])("a model that %s is joined cleanly", async (_, first, second, added) => {
  const project = await engineProject({
    chat: ASKED,
    script: [reply(says(first), finishes("length")), says(...second)],
  });
  await project.run();
  await project.run();
  expect(project.blocks()[1].text).toBe(first + added);
});

test("a stream that breaks while it repeats the cue doubles nothing", async () => {
  const script = [reply(says("One, tw"), cut()), says("One, two, three.")];
  const project = await engineProject({ chat: `${ASKED}One, two,`, script });
  await project.run();
  expect(project.blocks()[1].text).toBe("One, two, three.");
});

test("a call in a fence that the continuation inherits is only quoted", async () => {
  const call = "<cmd:tool_call>\n<cmd:tool_name>list_files</cmd:tool_name>\n</cmd:tool_call>";
  const project = await engineProject({
    chat: `selectedConfig="text"\n${ASKED}Like this:\n\`\`\`xml\nfirst`,
    script: [says(`\n${call}\n\`\`\``)],
  });
  await project.run();
  expect(project.blocks()[1]).toMatchObject({ text: expect.stringContaining(call), calls: [] });
});

test("a reply cut off by its length resumes, and its usage adds up", async () => {
  const usage = uses({ input: 10, output: 5 });
  const script = [reply(says("un"), usage, finishes("length")), reply(says("finished"), usage)];
  const project = await engineProject({ chat: ASKED, script });
  await project.run();
  expect(project.warnings()).toEqual([expect.stringContaining("8000 tokens")]);
  await project.run();
  expect(project.text()).toBe(
    `${ASKED}unfinished\n<!-- chatmd model=local-model in=20 out=10 -->\n\n# %% user\n`,
  );
});

test("cancel closes the connection and keeps what came", async () => {
  const project = await engineProject({
    chat: ASKED,
    script: [reply(says("Half "), hangs()), says("way")],
  });
  const run = project.run();
  await vi.waitFor(() => expect(project.text()).toContain("Half"));
  project.cancel();
  expect(await run).toBe("cancelled");
  expect(await project.server.requests[0].ended).toBe("closed");
  await project.run();
  expect(project.bare()).toBe(`${ASKED}Half way\n\n# %% user\n`);
});

test.each([...PROTOCOLS, "deepseek"])(
  "thinking does not split the word at which a reply goes on: %s",
  async (profile) => {
    const script = [
      reply(thinks("First"), says("Call computeTo"), finishes("length")),
      reply(thinks("Second"), says("Call computeTotal and then rou"), finishes("length")),
      reply(thinks("Third"), says("Call computeTotal and then round."), calls("list_files")),
      says("Done."),
    ];
    const project = await engineProject({ chat: ASKED, script, settings: { selectedConfig: profile } });
    expect([await project.run(), await project.run(), await project.run()]).toEqual([
      "unfinished",
      "unfinished",
      "done",
    ]);
    expect(project.blocks()[1]).toMatchObject({
      text: "Call computeTotal and then round.",
      thinking: "First\n\nThird",
    });
    expect(project.refusals()).toEqual([]);
  },
);

test.each([...PROTOCOLS, "deepseek"])(
  "a cancel while a reply that goes on is thinking loses no word, and leaves its signature whole: %s",
  async (profile) => {
    const script = [
      reply(thinks("First"), says("Call computeTo"), finishes("length")),
      reply(thinks("Second"), hangs()),
      reply(thinks("Third"), says("Call computeTotal."), calls("list_files")),
      says("Done."),
    ];
    const project = await engineProject({ chat: ASKED, script, settings: { selectedConfig: profile } });
    await project.run();
    const running = project.run();
    await vi.waitFor(
      () => expect(project.events).toContainEqual({ type: "thinking", text: "Second" }),
      10_000,
    );
    project.cancel();
    expect([await running, await project.run()]).toEqual(["cancelled", "done"]);
    expect(project.blocks()[1]).toMatchObject({ text: "Call computeTotal.", thinking: "First\n\nThird" });
    const [, cancelled, again] = project.server.requests;
    expect([again.raw, project.refusals()]).toEqual([cancelled.raw, []]);
  },
);

test("a failed request leaves every byte as it was", async () => {
  const chat = `${ASKED}Hello\n<!-- chatmd model=m in=3 -->\n\n# %% user\n`;
  const project = await engineProject({ chat, script: [httpError(400, "bad model")] });
  await expect(project.run({ resume: true })).rejects.toThrow("bad model");
  expect(project.text()).toBe(chat);
});

test.each([
  ["an empty reply", reply()],
  ["a reply that only thinks", thinks("Hm")],
  ["a reply of blank lines", says("\n\n")],
])("%s ends the run and says so", async (_, step) => {
  const project = await engineProject({ chat: ASKED, script: [step] });
  expect(await project.run()).toBe("done");
  expect(project.warnings()).toEqual(["The model sent an empty reply."]);
});
