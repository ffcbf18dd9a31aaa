import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { calls, finishes, httpError, pause, reply, says } from "../support/model-server.ts";
import { scratchFolder } from "../support/scratch.ts";

const EXCHANGES =
  "# %% user\nOne?\n\n# %% assistant\nFirst.\n\n# %% user\nTwo?\n\n# %% assistant\nSecond.\n\n# %% user\n";

test.each(["beside the chat", "in the data folder"])(
  "a branch sends what its source sent, with its assets %s",
  async (place) => {
    const project = await cliProject({
      files: { "note.txt": "as sent", "long.txt": "line\n".repeat(50) },
      script: [calls("read_file", { path: "long.txt" }), says("First."), says("Second."), says("Other.")],
    });
    const { chatmd, root, server } = project;
    if (place === "in the data folder") symlinkSync(scratchFolder(), join(root, "cmdassets"), "junction");
    await chatmd(["run", "a.chat.md", "-m", "One?", "--attach", "note.txt"]);
    await chatmd(["run", "a.chat.md", "-m", "Two?"]);
    writeFileSync(join(root, "note.txt"), "changed since");
    const before = project.text();

    expect(await chatmd(["branch", "a.chat.md", "--turn", "1"])).toMatchObject({
      code: 0,
      stdout: "a.branch1.chat.md\n",
    });
    expect(project.text().replace("\n<!-- chatmd branch=a.branch1.chat.md -->", "")).toBe(before);
    await chatmd(["run", "a.branch1.chat.md", "-m", "Two?"]);
    expect(project.lastBody().messages).toEqual(server.requests[2].body.messages);
    expect(JSON.stringify(project.lastBody())).toMatch(/as sent.*line\\n/);
  },
);

test("both sides list the link, and a branch does not take over its siblings", async () => {
  const { chatmd, root, read } = await cliProject({ chat: EXCHANGES.replaceAll("\n", "\r\n") });
  const links = async (file) => JSON.parse((await chatmd(["branch", file, "--json"])).stdout).links;
  for (const turn of ["1", "2"]) await chatmd(["branch", "a.chat.md", "--turn", turn]);
  expect(await links("a.chat.md")).toEqual([
    { kind: "branch", path: join(root, "a.branch1.chat.md"), block: 1, exists: true },
    { kind: "branch", path: join(root, "a.branch2.chat.md"), block: 3, exists: true },
  ]);
  expect(await links("a.branch2.chat.md")).toEqual([
    { kind: "from", path: join(root, "a.chat.md"), block: 3, exists: true },
  ]);
  expect(read("a.branch1.chat.md")).toBe(
    "# %% user\r\nOne?\r\n\r\n# %% assistant\r\nFirst.\r\n<!-- chatmd from=a.chat.md -->\r\n\r\n# %% user\r\n",
  );
});

test("several configs answer one turn at once, and cannot write then or later", async () => {
  const arrivals = [];
  const bothAsked = () =>
    new Promise((resolve) => arrivals.push(resolve) === 2 && arrivals.map((release) => release()));
  const write = calls("write_file", { path: "made.txt", content: "x" });
  const project = await cliProject({
    chat: `model="only-here"\nmode=agent\n\n${EXCHANGES}`,
    settings: { preset: "full" },
    script: [
      reply(pause(bothAsked), says("Mine.")),
      reply(pause(bothAsked), says("Mine.")),
      write,
      says("No."),
    ],
  });
  const { code, stdout } = await project.chatmd([
    "branch",
    "a.chat.md",
    "--turn",
    "2",
    "--ask",
    "anthropic",
    "chat",
    "--json",
  ]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout).branches).toEqual([
    { config: "anthropic", path: join(project.root, "a.branch1.chat.md"), text: "Mine." },
    { config: "chat", path: join(project.root, "a.branch2.chat.md"), text: "Mine." },
  ]);
  const bodies = project.server.requests.map(({ body }) => body);
  expect(bodies.map(({ model }) => model).sort()).toEqual(["claude-sonnet-4-5", "local-model"]);
  for (const body of bodies) {
    expect(JSON.stringify(body.messages)).toMatch(/One\?.*First\..*Two\?/);
    expect(JSON.stringify(body)).not.toMatch(/Second\.|"write_file"|"run_command"/);
  }

  await project.chatmd(["run", "a.branch2.chat.md", "-m", "Write it"]);
  expect(project.read("a.branch2.chat.md")).toContain("Plan mode");
  expect(existsSync(join(project.root, "made.txt"))).toBe(false);
});

test.each([
  ["failure", httpError(401, "No")],
  ["cut-off reply", reply(says("Ha"), finishes("length"))],
])("one config's %s leaves the other's answer", async (_, first) => {
  const { chatmd } = await cliProject({ chat: EXCHANGES, script: [first, says("Mine.")] });
  const { code, stdout } = await chatmd([
    "branch",
    "a.chat.md",
    "--turn",
    "1",
    "--ask",
    "chat",
    "--ask",
    "deepseek",
  ]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("Mine.")]);
});

test("a wrong turn or config changes nothing", async () => {
  const { chatmd, root, text } = await cliProject({ chat: EXCHANGES });
  for (const more of [["3"], ["0"], ["1", "--ask", "chat", "nobody"]])
    expect((await chatmd(["branch", "a.chat.md", "--turn", ...more])).code).toBe(2);
  expect([readdirSync(root), text()]).toEqual([["a.chat.md"], EXCHANGES]);
});

test.each([
  ["branch", "a.txt", "--turn", "1"],
  ["compact", "a.txt"],
  ["history", "delete", "folder.chat.md"],
])("%s leaves alone what is no chat", async (...args) => {
  const project = await cliProject({ files: { "a.txt": "text\n", "folder.chat.md/b.txt": "" } });
  expect((await project.chatmd(args)).code).toBe(2);
  expect([project.read("a.txt"), readdirSync(project.root)]).toEqual(["text\n", ["a.txt", "folder.chat.md"]]);
});
