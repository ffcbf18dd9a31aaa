import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { todosOf } from "../../src/agent/todos.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { engineProject } from "../support/engine.ts";
import { calls, finishes, hangs, pause, reply, says, uses } from "../support/model-server.ts";
import { configsFor } from "../support/project.ts";

const ASKED = "# %% user\nGo\n\n# %% assistant\n";
const done = says("Done.");
const toolNames = (body) => body.tools.map((tool) => tool.function.name);

test("todos never ask, keep one step in progress, and are read from the file", async () => {
  const list = (...states) =>
    calls("update_todos", { todos: states.map((state, index) => ({ step: `Step ${index}`, state })) });
  const project = await engineProject({
    chat: ASKED,
    script: [list("done", "in_progress"), list("in_progress", "in_progress"), done],
  });
  await project.run({ preset: "ask", mode: "plan" });
  expect(project.results()).toEqual(["1. [x] Step 0\n2. [>] Step 1", expect.stringContaining("At most one")]);
  expect(todosOf(parseChat(project.text())).map(({ state }) => state)).toEqual(["done", "in_progress"]);
});

test("ask_user waits for the answer, and is offered only with someone to ask", async () => {
  const ask = vi.fn().mockResolvedValue("Postgres");
  const question = { question: "Which?", choices: ["SQLite", "Postgres"] };
  const project = await engineProject({ chat: ASKED, script: [calls("ask_user", question), done], ask });
  await project.run();
  expect([ask.mock.calls[0][0], project.results()]).toEqual([
    { ...question, chatPath: project.path },
    ["Postgres"],
  ]);
  expect(toolNames(await (await engineProject({ chat: ASKED })).request())).not.toContain("ask_user");
});

describe("delegate", () => {
  const firstMessage = ({ body }) => body.messages[1].content;
  const children = (project) =>
    project.events.filter(({ type }) => type === "delegated").map(({ path }) => path);

  test("sub-tasks run side by side in linked files, one level deep, and count in the parent's total", async () => {
    let arrived = 0;
    const both = () => vi.waitFor(() => expect(arrived).toBe(2), 5000);
    const script = (request) => {
      if (firstMessage(request) === "Go")
        return request.body.messages.length > 2
          ? done
          : reply(calls("delegate", { task: "One" }), calls("delegate", { task: "Two" }));
      arrived++;
      return reply(pause(both), says(`Report on ${firstMessage(request)}`), uses({ input: 100, output: 10 }));
    };
    const project = await engineProject({ chat: `model="m"\n${ASKED}`, script });
    expect(await project.run()).toBe("done");
    expect(project.results()).toEqual(
      ["One", "Two"].map((task) => expect.stringMatching(`^Report on ${task}\n\n.*cmdassets/task-`)),
    );
    expect(project.text().match(/chat=cmdassets\/task-\S+\.chat\.md in=100 out=10/g)).toHaveLength(2);
    expect(readFileSync(children(project)[0], "utf8")).toMatch(
      /model="m".*# %% user\nOne\n<!-- chatmd parent=\.\.\/a\.chat\.md -->/s,
    );
    expect(toolNames(project.server.requests[1].body)).not.toContain("delegate");
  });

  test("a sub-task has no more rights than its parent", async () => {
    const script = [
      calls("delegate", { task: "Write" }),
      calls("write_file", { path: "a", content: "" }),
      says("Refused."),
      done,
    ];
    const approve = vi.fn().mockResolvedValueOnce({ answer: "once" }).mockResolvedValue({ answer: "deny" });
    const project = await engineProject({ chat: ASKED, script, approve });
    await project.run({ preset: "ask" });
    expect(approve.mock.calls.map(([{ chatPath }]) => chatPath)).toEqual([
      project.path,
      ...children(project),
    ]);
    expect(existsSync(join(project.root, "a"))).toBe(false);
  });

  test("a sub-task cannot write to its parent's chat unasked", async () => {
    const edit = calls("edit_file", { path: "a.chat.md", old_text: "Go\n", new_text: "Mine\n" });
    const script = [
      calls("delegate", { task: "Write" }),
      calls("read_file", { path: "a.chat.md" }),
      edit,
      done,
      done,
    ];
    const project = await engineProject({ chat: ASKED, script });
    await project.run({ preset: "autopilot" });
    expect(project.server.requests[3].body.messages.at(-1).content).toContain("needs approval");
    expect(project.blocks()[0].text).toBe("Go");
  });

  async function costlySubTask() {
    const project = await engineProject({
      chat: ASKED,
      script: [
        calls("delegate", { task: "Slow" }),
        reply(calls("list_files"), uses({ input: 100, output: 10 })),
        reply(says("Half"), hangs()),
      ],
    });
    const run = project.run();
    await vi.waitFor(() => expect(readFileSync(children(project)[0], "utf8")).toContain("Half"), 10_000);
    const stop = () => {
      project.cancel();
      return run;
    };
    return { project, stop };
  }

  test("what a sub-task cost before a crash counts in its parent, which links to it", async () => {
    const { project, stop } = await costlySubTask();
    const [text, state] = [project.text(), stateFolder(project.path)];
    cpSync(state, `${state}.crashed`, { recursive: true });
    await stop();
    writeFileSync(project.path, text);
    cpSync(`${state}.crashed`, state, { recursive: true });
    project.server.add(done);
    await project.run();
    expect(project.text()).toMatch(/stop=interrupted chat=cmdassets\/task-\S+ in=100 out=10/);
  });

  test("what a sub-task cost counts even if its file was deleted", async () => {
    const { project, stop } = await costlySubTask();
    rmSync(children(project)[0]);
    await stop();
    expect(project.text()).toContain("in=100 out=10");
  });

  test("a report that was cut off is not passed on as finished", async () => {
    const project = await engineProject({
      chat: ASKED,
      script: [calls("delegate", { task: "Long" }), reply(says("Half"), finishes("length")), done],
    });
    expect(await project.run()).toBe("done");
    expect(project.results()).toEqual([expect.stringMatching(/did not finish.*cut off.*Half/s)]);
  });

  test("words from before an empty last reply are not passed on as the report", async () => {
    const work = reply(says("Let me look."), calls("list_files"));
    const project = await engineProject({
      chat: ASKED,
      script: [calls("delegate", { task: "Look" }), work, says(""), done],
    });
    expect(await project.run()).toBe("done");
    expect(project.results()).toEqual([expect.stringMatching(/^Error: .*no report.*Its chat/s)]);
    expect(project.results()[0]).not.toContain("Let me look.");
  });

  test("a sub-task stops with its parent", async () => {
    const project = await engineProject({
      chat: ASKED,
      script: [calls("delegate", { task: "Slow" }), reply(says("Half"), hangs())],
    });
    const run = project.run();
    await vi.waitFor(() => expect(readFileSync(children(project)[0], "utf8")).toContain("Half"));
    project.cancel();
    expect([await run, await project.server.requests[1].ended]).toEqual(["cancelled", "closed"]);
    expect(project.results()).toEqual([expect.stringMatching(/did not finish.*Half/s)]);
  });
});

describe("guards", () => {
  const reads = (path) => () => reply(calls("read_file", { path }), uses({ input: 900, output: 100 }));
  const pauses = (project) =>
    project.events.filter(({ type }) => type === "paused").map(({ message }) => message);

  test.each([
    [{ steps: 3 }, "3 steps"],
    [{ tokens: 2500 }, "3000 tokens"],
    [{ cost: 0.025 }, "$0.03"],
  ])("%j pauses a run, says why, and it can be resumed", async (limits, why) => {
    const project = await engineProject({ chat: ASKED, files: { "a.txt": "" }, script: reads("a.txt") });
    project.configure({
      limits,
      apiConfigs: { chat: { ...configsFor(project.server.url).chat, prices: { input: 10, output: 10 } } },
    });
    expect([await project.run(), project.results().length]).toEqual(["paused", 3]);
    expect([await project.run({ limits: { steps: 1 } }), project.results().length]).toEqual(["paused", 4]);
    expect(pauses(project)[0]).toContain(why);
  });

  test("a model that repeats a failing call is stopped, unless it changes something in between", async () => {
    const stuck = await engineProject({ chat: ASKED, script: reads("gone.txt") });
    expect([await stuck.run(), stuck.results().length, pauses(stuck)]).toEqual([
      "paused",
      4,
      [expect.stringContaining("read_file")],
    ]);
    const attempt = (number) =>
      reply(calls("write_file", { path: `${number}`, content: "" }), reads("gone.txt")());
    const trying = await engineProject({ chat: ASKED, script: [...[1, 2, 3, 4, 5].map(attempt), done] });
    expect(await trying.run()).toBe("done");
  });
});
