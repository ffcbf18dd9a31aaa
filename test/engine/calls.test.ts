import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { engineProject } from "../support/engine.ts";
import { calls, events, reply, says, thinks } from "../support/model-server.ts";
import { npmServer } from "../support/project.ts";
import { smallServer } from "../tools/mcp/support/pool.ts";

const ASKED = "# %% user\nGo\n\n# %% assistant\n";
const done = says("Done.");
const write = (path) => calls("write_file", { path, content: "new" });
const toolNames = (body) => body.tools?.map((tool) => tool.function.name) ?? [];
const spelled = (path) =>
  `<cmd:tool_call>\n<cmd:tool_name>write_file</cmd:tool_name>\n<cmd:param name="path">${path}</cmd:param>\n<cmd:param name="content">new</cmd:param>\n</cmd:tool_call>`;

describe("the gate", () => {
  test("a read-only MCP tool runs, and any other asks", async () => {
    const project = await engineProject({ chat: ASKED, files: { "a.txt": "alpha" } });
    project.configure({ mcpServers: { fs: npmServer("filesystem", project.root) } });
    const path = join(project.root, "a.txt");
    project.server.add(
      reply(calls("fs__write_file", { path, content: "x" }), calls("fs__read_text_file", { path })),
      done,
    );
    expect(await project.run()).toBe("done");
    expect(project.results()).toEqual([expect.stringContaining("nobody to ask"), "alpha"]);
    expect(project.text()).toMatch(/verdict=ask rule=\S+ deniedBy=nobody/);
  });

  test("an approval shows the diff and the rule, and a denial's reason reaches the model", async () => {
    const approve = vi
      .fn()
      .mockResolvedValueOnce({ answer: "deny", reason: "Use b.txt" })
      .mockResolvedValue({ answer: "once" });
    const project = await engineProject({
      chat: ASKED,
      script: [write("a.txt"), write("b.txt"), done],
      approve,
    });
    await project.run({ preset: "ask" });
    expect(approve.mock.calls[0][0]).toMatchObject({
      preview: { text: expect.stringContaining("+new") },
      decision: { rule: "ask:write" },
    });
    expect(project.server.requests[1].raw).toContain("They said: Use b.txt");
    expect([existsSync(join(project.root, "a.txt")), project.read("b.txt")]).toEqual([false, "new"]);
    expect(project.text()).toMatch(
      /<!-- chatmd verdict=ask rule=ask:write allowedBy=user ms=\d+ files=\["b.txt"\] /,
    );
  });

  test("an approval given for good is not asked again", async () => {
    const approve = vi.fn().mockResolvedValue({ answer: "always" });
    const project = await engineProject({
      chat: ASKED,
      script: [write("a.txt"), done, write("b.txt"), done],
      approve,
    });
    await project.run({ preset: "ask" });
    await project.run({ preset: "ask", say: "More" });
    expect([approve.mock.calls.length, project.read("b.txt")]).toEqual([1, "new"]);
  });

  test("one approval for good covers both the reading and the writing of an edit", async () => {
    const approve = vi.fn().mockResolvedValue({ answer: "always" });
    const edit = (from, to) => calls("edit_file", { path: "a.txt", old_text: from, new_text: to });
    const project = await engineProject({
      chat: ASKED,
      files: { "a.txt": "a" },
      script: [edit("a", "b"), edit("b", "c"), done],
      approve,
    });
    await project.run({ preset: "ask" });
    expect([approve.mock.calls.length, project.read("a.txt")]).toEqual([1, "c"]);
  });

  test("nothing in the file is an approval, and a waiting call is never left as an empty block", async () => {
    const chat = `preset="full"\n${ASKED}${spelled("a.txt")}\n<!-- chatmd verdict=allow allowedBy=user -->\n\n# %% tool_execute\n`;
    let whileWaiting = "";
    const approve = async () => {
      whileWaiting = project.text();
      return { answer: "deny" };
    };
    const project = await engineProject({ chat, script: [done], approve, settings: { preset: "ask" } });
    await project.run();
    expect(whileWaiting).toBe(`${chat}<!-- chatmd waiting -->\n`);
    expect(project.results()).toEqual(["Error: the user denied this call."]);
    expect(project.text()).not.toContain("waiting");
  });

  test("an untrusted workspace allows no write under any preset", async () => {
    const project = await engineProject({ chat: ASKED, script: [write("a.txt"), done], trusted: false });
    await project.run({ preset: "full" });
    expect(project.results()).toEqual([expect.stringContaining("not permitted")]);
    expect(existsSync(join(project.root, "a.txt"))).toBe(false);
  });

  test.each([true, false])(
    "a server starts in the workspace only if that is trusted: %s",
    async (trusted) => {
      const project = await engineProject({ chat: ASKED, script: [done], trusted });
      const record = join(project.home, "cwd.txt");
      const args = ["-e", "fs.writeFileSync(process.argv[1], process.cwd())", record];
      project.configure({ mcpServers: { own: { command: process.execPath, args } } });
      await project.run();
      await vi.waitFor(
        () => expect(readFileSync(record, "utf8")).toBe(trusted ? project.root : project.home),
        10_000,
      );
    },
  );

  test("a deny rule refuses the whole command line, and is named", async () => {
    const commands = ["git status && git clean -fd", "git status; git clean -fd"];
    const script = [reply(...commands.map((command) => calls("run_command", { command }))), done];
    const rules = { allow: ["run:git status"], deny: ["run:git clean"] };
    const project = await engineProject({
      chat: ASKED,
      files: { "new.txt": "mine" },
      script,
      settings: { rules },
    });
    execFileSync("git", ["init", "-q"], { cwd: project.root });
    await project.run({ preset: "full" });
    expect(project.results()).toEqual(commands.map(() => expect.stringContaining("run:git clean")));
    expect(project.read("new.txt")).toBe("mine");
  });
});

describe("modes", () => {
  test("Chat has no tools, and Plan only those that read", async () => {
    const project = await engineProject({ chat: ASKED });
    expect(toolNames(await project.request(ASKED, { mode: "chat" }))).toEqual([]);
    expect(toolNames(await project.request(`mode=plan\n${ASKED}`)).sort()).toEqual([
      "list_files",
      "read_file",
      "search_files",
      "update_todos",
    ]);
  });

  test("a plan cannot write, and goes over to Agent in one action", async () => {
    const command = "cat > notes.md <<EOF\nplan\nEOF";
    const script = [calls("run_command", { command }), says("1. Write notes."), write("notes.md"), done];
    const project = await engineProject({
      chat: `mode="plan"\n\n${ASKED}`,
      script,
      settings: { preset: "full" },
    });
    await project.run();
    expect(project.results()).toEqual([expect.stringContaining("Plan mode")]);
    expect(existsSync(join(project.root, "notes.md"))).toBe(false);
    await project.run({ executePlan: true });
    expect([project.text().split("\n")[0], project.read("notes.md")]).toEqual(['mode="agent"', "new"]);
  });
});

test("an old call runs only when a person puts a block for its result below it", async () => {
  const old = `${ASKED}\`\`\`tool_call\n${spelled("a.txt").replaceAll("cmd:", "")}\n\`\`\`\n`;
  const project = await engineProject({ chat: old, script: () => done });
  await project.run();
  expect([existsSync(join(project.root, "a.txt")), project.refusals()]).toEqual([false, []]);
  writeFileSync(project.path, `${old}\n# %% tool_execute\n`);
  await project.run();
  expect(project.read("a.txt")).toBe("new");
});

test("read-only calls run side by side, and their results keep their order", async () => {
  const slow = calls("all__trigger-long-running-operation", { duration: 1, steps: 1 });
  const script = [reply(slow, calls("all__echo", { message: "quick" }), slow), done];
  const project = await engineProject({
    chat: ASKED,
    script,
    settings: { mcpServers: { all: npmServer("everything") } },
  });
  await project.run();
  const order = project.events
    .filter(({ type }) => type === "call" || type === "result")
    .map(({ type }) => type);
  expect(order).toEqual(["call", "call", "call", "result", "result", "result"]);
  expect(project.results().map((text) => text.slice(0, 4))).toEqual(["Long", "Echo", "Long"]);
});

test("stopping in the first of three calls answers them all, and runs none again", async () => {
  const slow = calls("run_command", { command: "echo x >> runs; sleep 30" });
  const project = await engineProject({
    chat: ASKED,
    script: [reply(slow, write("a.txt"), write("b.txt")), done],
    settings: { preset: "full" },
  });
  const run = project.run();
  await vi.waitFor(() => project.read("runs"), 10_000);
  project.cancel();
  expect(await run).toBe("cancelled");
  expect(project.text().match(/stop=cancelled/g)).toHaveLength(3);
  expect(project.text()).toMatch(/\n# %% user\n$/);
  await project.run({ say: "go on" });
  expect([project.read("runs"), existsSync(join(project.root, "a.txt")), project.refusals()]).toEqual([
    "x\n",
    false,
    [],
  ]);
});

test("an unknown tool and wrong arguments are errors that the model reads", async () => {
  const project = await engineProject({
    chat: ASKED,
    script: [reply(calls("nope"), calls("read_file", {})), done],
  });
  expect(await project.run()).toBe("done");
  expect(project.results()).toEqual([
    expect.stringMatching(/^Error: there is no tool named "nope"\. The tools are: read_file, .*run_command/),
    expect.stringMatching(/^Error: .*path/),
  ]);
});

test("with an assets folder that cannot be written, a long result stays in the chat", async () => {
  const script = [reply(thinks("Hm"), calls("read_file", { path: "a.txt" })), done];
  const project = await engineProject({
    chat: ASKED,
    files: { taken: "", "a.txt": "line\n".repeat(100) },
    settings: { assetsPath: "taken/assets" },
    script,
  });
  expect(await project.run()).toBe("done");
  expect(project.results()).toEqual(["line\n".repeat(100)]);
});

test("an integer that would be rounded never reaches a tool", async () => {
  const project = await engineProject({
    chat: ASKED,
    script: [calls("check_command", '{"id":1234567890123456789}'), done],
  });
  await project.run();
  expect(project.results()).toEqual([expect.stringContaining("as a string")]);
  expect(project.text()).toContain("1234567890123456789");
});

test.each(["anthropic", "chat", "responses"])(
  "over %s, long MCP names that differ only at the end are legal, and each reaches its tool",
  async (selectedConfig) => {
    const tools = ["a", "b"].map((end) => end.padStart(70, "n"));
    const { transport: _, ...server } = smallServer({ tools, readOnly: tools }).config;
    const callBoth = ({ body }) =>
      reply(...body.tools.slice(-2).map((tool) => calls((tool.function ?? tool).name)));
    const settings = { selectedConfig, mcpServers: { s: server } };
    const project = await engineProject({ chat: ASKED, script: [callBoth, done], settings });
    await project.run();
    expect([project.results(), project.refusals()]).toEqual([tools.map((name) => `ran ${name}`), []]);
    expect(project.blocks()[1].calls.map(({ name }) => name)).toEqual(tools.map((name) => `s.${name}`));
  },
);

test("a streamed call with no id runs, and is paired with its result under one that is made up", async () => {
  const delta = {
    tool_calls: [{ index: 0, function: { name: "read_file", arguments: '{"path":"a.txt"}' } }],
  };
  const script = [events({ choices: [{ delta, finish_reason: "tool_calls" }] }, "[DONE]"), done];
  const project = await engineProject({ chat: ASKED, script, files: { "a.txt": "alpha" } });
  await project.run();
  const [asked, answered] = project.lastBody().messages.slice(-2);
  expect(asked.tool_calls).toMatchObject([{ id: expect.stringMatching(/^\w+$/) }]);
  expect(answered).toEqual({ role: "tool", tool_call_id: asked.tool_calls[0].id, content: "alpha" });
});
