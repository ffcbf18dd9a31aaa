import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";

const RUN = ["run", "a.chat.md"];

test.each([
  [["run"], "Name a chat file"],
  [[...RUN, "hello"], "Unexpected argument"],
  [[...RUN, "--mode", "fast"], "chat, plan, agent"],
  [[...RUN, "--bogus"], "There is no option --bogus"],
  [[...RUN, "--constructor"], "There is no option --constructor"],
  [[...RUN, "--presett", "ask"], "Did you mean --preset?"],
  [[...RUN, "-m", "--json"], "-m needs a value"],
  [[...RUN, "--json=no"], "--json takes no value"],
  [[...RUN, "-m", " "], "empty"],
  [[...RUN, "--root", "nowhere"], "not a folder"],
  [["run", "index.js"], "not a chat"],
  [[], "no message"],
  [["typo.chat.md"], "does not exist"],
  [["history"], "Name an action"],
  [["history", "clear", "a.chat.md", "--yes"], 'Unexpected argument "a.chat.md"'],
  [["lsit"], 'Did you mean "chatmd list"?'],
  [["serach", "login"], 'Did you mean "chatmd search"?'],
  [["rewnd", "a.chat.md", "--turn", "1"], 'Did you mean "chatmd rewind"?'],
  [["handoff", "index.js"], "not a chat"],
  [["mcp", "prompt"], "Name a server and its prompt"],
  [["search"], 'See "chatmd search --help"'],
  [["config", "select", "chat"], 'Unexpected argument "chat"'],
  [["version"], 'Did you mean "chatmd --version"?'],
])("wrong usage %j exits with 2 and writes nothing", async (args, message) => {
  const project = await cliProject({ files: { "index.js": "code();\n" } });
  const { code, stderr } = await project.chatmd(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect([readdirSync(project.root), project.read("index.js")]).toEqual([["index.js"], "code();\n"]);
});

test("rewind with no turn lists the messages by number", async () => {
  const project = await cliProject({ chat: "# %% user\nOne\n# %% assistant\nA\n# %% user\nTwo\nlines\n" });
  const { code, stderr } = await project.chatmd(["rewind", "a.chat.md"]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/1\. One\n +2\. Two lines\n.*--turn/)]);
});

test("there is help, in both languages", async () => {
  const project = await cliProject();
  const overview = (await project.chatmd(["--help"])).stdout;
  const names = [...overview.matchAll(/^ {2}chatmd ([a-z]+)/gm)].map(([, name]) => name);
  expect(names.length).toBeGreaterThan(8);
  expect((await project.chatmd(["help", "explain"])).stdout).toContain("Usage: chatmd explain COMMAND");
  expect((await project.chatmd(["run", "-h"], { env: { LANG: "zh_CN.UTF-8" } })).stdout).toContain("用法");
});

test("a wrong option is refused in the language that the settings choose", async () => {
  const project = await cliProject({ settings: { language: "zh-CN" } });
  const { stderr } = await project.chatmd(["list", "--limit"]);
  expect(stderr).toBe("chatmd: --limit 需要一个值：--limit N|all。参见“chatmd list --help”。\n");
});

test("the -h of a command that is explained is not a call for help", async () => {
  const { stdout } = await (await cliProject()).chatmd(["explain", "--json", "du", "-h"]);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "allow" });
});

test("the way to send a mistyped command as a message can be pasted", async () => {
  const { stderr } = await (await cliProject()).chatmd(["chek", "my notes.md"]);
  expect(stderr).toContain("chatmd -- chek 'my notes.md'");
});
