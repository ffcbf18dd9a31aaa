import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { CLI, cliEnvironment, cliProject } from "../support/cli.ts";
import {
  calls,
  cut,
  events,
  finishes,
  hangs,
  httpError,
  reply,
  says,
  thinks,
} from "../support/model-server.ts";
import { configsFor, npmServer } from "../support/project.ts";

const RUN = ["run", "a.chat.md"];
const jsonLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("run creates the chat, uses a real MCP server, and prints only the reply on stdout", async () => {
  const project = await cliProject({
    settings: { mcpServers: { all: npmServer("everything") } },
    script: [reply(thinks("Easy"), says("Adding."), calls("all__get-sum", { a: 2, b: 3 })), says("It is 5.")],
  });
  const { code, stdout, stderr } = await project.chatmd([...RUN, "-m", "- add 2 and 3"]);
  expect([code, stdout]).toEqual([0, "Adding.\nIt is 5.\n"]);
  expect(stderr).toMatch(/Easy.*→ all.get-sum/s);
  expect(JSON.parse((await project.chatmd(["show", "a.chat.md", "--json"])).stdout).blocks).toEqual([
    { role: "user", text: "- add 2 and 3", calls: [] },
    {
      role: "assistant",
      thinking: "Easy",
      text: "Adding.",
      calls: [{ name: "all.get-sum", arguments: { a: 2, b: 3 } }],
    },
    { role: "tool_execute", text: "The sum of 2 and 3 is 5.", calls: [] },
    { role: "assistant", text: "It is 5.", calls: [] },
    { role: "user", text: "", calls: [] },
  ]);
});

test.skipIf(process.platform === "win32")(
  "a command has the bundled ripgrep on a machine with none",
  async () => {
    const script = [calls("run_command", { command: "rg -c needle a.txt" }), says("Found.")];
    const project = await cliProject({ files: { "a.txt": "needle\n" }, script });
    await project.chatmd([...RUN, "-m", "Look", "--preset", "autopilot"], { env: { PATH: "/usr/bin:/bin" } });
    expect(project.results()).toEqual(["1\n[Exit code 0]"]);
  },
);

test("a model repairs a failing test in a real repository, and commits", async () => {
  const files = {
    "sum.js": "exports.sum = (a, b) => a - b;\n",
    "sum.test.js": 'require("node:assert").equal(require("./sum.js").sum(2, 3), 5);\n',
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
  };
  const run = (command) => calls("run_command", { command });
  const script = [
    reply(
      run("node sum.test.js"),
      calls("search_files", { query: "exports.sum" }),
      calls("read_file", { path: "sum.js" }),
    ),
    calls("edit_file", { path: "sum.js", old_text: "a - b", new_text: "a + b" }),
    reply(run("node sum.test.js && echo PASS"), run('git commit -qam "Fix sum"')),
    says("Fixed."),
  ];
  const project = await cliProject({ files, script });
  const git = (...args) => execFileSync("git", args, { cwd: project.root, encoding: "utf8" });
  git("init", "-q");
  git("config", "include.path", "../.gitconfig");
  git("add", ".");
  git("commit", "-qm", "Start");
  const sandboxed =
    JSON.parse((await project.chatmd(["explain", "--json", "node x.js"])).stdout).verdict === "allow";
  const { stdout } = await project.chatmd([
    ...RUN,
    "-m",
    "Fix it",
    "--json",
    ...(sandboxed ? [] : ["--preset", "autopilot"]),
  ]);
  const results = jsonLines(stdout).filter(({ type }) => type === "result");
  expect(results.map(({ verdict }) => verdict)).toEqual(Array(6).fill("allow"));
  expect(results.map(({ text }) => text).join("\n")).toMatch(/AssertionError.*sum\.js.*a - b.*PASS/s);
  expect([git("log", "--format=%s"), git("show", "HEAD:sum.js")]).toEqual([
    "Fix sum\nStart\n",
    "exports.sum = (a, b) => a + b;\n",
  ]);
});

test("Chinese and emoji that arrive one byte at a time are exact everywhere", async () => {
  const script = [
    reply(says("你好🙂"), calls("write_file", { path: "a.txt", content: "你好🙂" })),
    says("好"),
  ];
  const project = await cliProject({ script, server: { byteByByte: true } });
  const lines = jsonLines(
    (await project.chatmd([...RUN, "-m", "-", "--json"], { input: "写\r\n文件\r\n" })).stdout,
  );
  expect(lines.filter(({ type }) => type === "text").map(({ text }) => text)).toEqual(["你好🙂", "好"]);
  expect(lines.at(-1)).toEqual({ type: "end", outcome: "done" });
  expect([project.read("a.txt"), project.blocks()[0].text, project.blocks()[1].text]).toEqual([
    "你好🙂",
    "写\n文件",
    "你好🙂",
  ]);
});

test("request prints what run then sends, and changes nothing", async () => {
  const project = await cliProject({
    chat: "# %% user\n[a](a.txt)",
    files: { "a.txt": "alpha" },
    script: [says("Hi")],
  });
  const { stdout } = await project.chatmd(["request", "a.chat.md"]);
  expect([project.server.requests, existsSync(join(project.home, ".local"))]).toEqual([[], false]);
  await project.chatmd(RUN);
  expect(stdout).toBe(`${project.server.requests[0].raw}\n`);
});

test.each([
  ["reached the token limit", reply(says("Half"), finishes("length"))],
  ["was declined", reply(says("Half"), finishes("refusal"))],
  ["ends in a call as plain text", says('<tool_call>{"name": "list_files"}</tool_call>')],
])("a run whose last reply %s is unfinished, and exits with 1", async (_, step) => {
  const project = await cliProject({ script: [step, says(" Done.")] });
  const { code, stdout } = await project.chatmd([...RUN, "-m", "Go", "--json"]);
  expect([code, jsonLines(stdout).at(-1)]).toEqual([1, { type: "end", outcome: "unfinished" }]);
  expect((await project.chatmd([...RUN, "-m", "Go on"])).code).toBe(0);
});

test("a pipe gets a broken reply in one piece, though the model thinks before it goes on", async () => {
  const script = [reply(says("Call computeTo"), cut()), reply(thinks("Hm"), says("Call computeTotal."))];
  const { stdout, stderr } = await (await cliProject({ script })).chatmd([...RUN, "-m", "Go"]);
  expect([stdout, stderr]).toEqual(["Call computeTotal.\n", expect.stringMatching(/\nHm\n$/)]);
});

test("a run goes on when nobody reads its progress any more, as with 2>&1 | head", async () => {
  const script = [reply(thinks("Hm"), calls("list_files")), says("Done.")];
  const project = await cliProject({ script });
  const { child, ended } = project.start([...RUN, "-m", "Go"]);
  child.stderr.destroy();
  expect(await ended).toMatchObject({ code: 0, stdout: "Done.\n" });
});

test.each(["--resume", "--run-plan"])("%s on a mistyped name creates and sends nothing", async (flag) => {
  const project = await cliProject();
  const { code, stderr } = await project.chatmd(["run", "typo.chat.md", flag]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("typo.chat.md")]);
  expect([readdirSync(project.root), project.server.requests]).toEqual([[], []]);
});

test("Ctrl+C closes the connection, keeps what came and exits with 130", async () => {
  const project = await cliProject({ script: [reply(says("Half"), hangs())] });
  const { child, output, ended } = project.start([...RUN, "-m", "Go"]);
  await vi.waitFor(() => expect(output.stdout).toBe("Half"), 10_000);
  child.kill("SIGINT");
  expect((await ended).code).toBe(130);
  expect(await project.server.requests[0].ended).toBe("closed");
  expect([project.blocks()[1].text, readdirSync(project.root)]).toEqual(["Half", ["a.chat.md"]]);
});

test.each(["a.chat.md", "renamed.chat.md"])(
  "a call that began before a crash is reported as interrupted in %s, and not run again",
  async (name) => {
    const script = [calls("run_command", { command: "echo x >> runs; sleep 30" }), says("I will check.")];
    const project = await cliProject({ script, settings: { preset: "full" } });
    const { child, ended } = project.start([...RUN, "-m", "Go"]);
    await vi.waitFor(() => project.read("runs"), 10_000);
    child.kill("SIGKILL");
    await ended;
    renameSync(project.path, join(project.root, name));
    expect((await project.chatmd(["run", name])).code).toBe(0);
    renameSync(join(project.root, name), project.path);
    expect([project.read("runs"), project.results()]).toEqual([
      "x\n",
      [expect.stringContaining("interrupted")],
    ]);
  },
);

test("a reader that leaves early does not cut the chat short", async () => {
  const project = await cliProject({ script: [says(...Array(50_000).fill("word "))] });
  const { child, ended } = project.start([...RUN, "-m", "Go"]);
  child.stdout.destroy();
  expect([(await ended).code, project.blocks()[1].text.length]).toEqual([0, 250_000]);
});

describe("a fault gives one message that names its cause, and loses no text", () => {
  const deadEndpoint = { apiConfigs: configsFor("http://127.0.0.1:1/v1") };
  const only = (config) => ({ apiConfigs: { chat: config } });
  const inStream = events({ error: { type: "invalid_request_error", message: "bad model" } });

  test.each([
    ["a wrong key", { server: { key: "another" } }, 1, /key/i],
    ["a dead endpoint", { settings: deadEndpoint }, 1, /127\.0\.0\.1:1/],
    ["an error inside a 200", { script: [inStream] }, 1, /bad model/],
    ["an unknown config", { chat: 'selectedConfig="nope"\n# %% user\n' }, 2, /"nope".*anthropic/],
    ["a malformed preamble", { chat: "maxTokens=many\n# %% user\n" }, 2, /maxTokens/],
    ["the type claude-code", { settings: only({ type: "claude-code" }) }, 2, /claude-code/],
    [
      "plain HTTP to another machine",
      { settings: only({ type: "openai", base_url: "http://models.invalid/v1" }) },
      2,
      /https/i,
    ],
  ])("%s", async (_, options, exitCode, cause) => {
    const project = await cliProject(options);
    const { code, stdout, stderr } = await project.chatmd([...RUN, "-m", "My question"]);
    expect([code, stdout]).toEqual([exitCode, ""]);
    expect(stderr).toMatch(/^chatmd: .*\n$/);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toContain("test-key");
    expect(project.text()).toMatch(/# %% user\nMy question\n$/);
  });
});

test("a command that is repeated after a fault sends its message once", async () => {
  const project = await cliProject({ script: [httpError(400, "Not now"), says("One"), says("Two")] });
  const codes = [];
  for (const _ of [1, 2, 3]) codes.push((await project.chatmd([...RUN, "-m", "My [question](a.md)"])).code);
  expect(codes).toEqual([1, 0, 0]);
  expect(project.blocks().map(({ text }) => text)).toEqual([
    "My [question](a.md)",
    "One",
    "My [question](a.md)",
    "Two",
    "",
  ]);
});

test.each(["typo.md", "docs"])("--attach %s, which is no file, writes nothing", async (path) => {
  const project = await cliProject({ files: { "docs/a.md": "A" } });
  const { code, stderr } = await project.chatmd([...RUN, "-m", "Look", "--attach", path]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`no file "${path}"`)]);
  expect(readdirSync(project.root)).toEqual(["docs"]);
});

test("run says so when it has only made an empty chat", async () => {
  const project = await cliProject();
  expect((await project.chatmd(RUN)).stderr).toContain("did not exist");
  expect((await project.chatmd(RUN)).stderr).not.toContain("did not exist");
});

test("in one log, a pipe that is not read is pointed out, and a failed call has its own line", async () => {
  const script = [reply(says("Trying."), calls("read_file")), says("Done.")];
  const { root, home } = await cliProject({ script });
  const line = ["-c", 'echo diff | "$0" "$@" 2>&1', process.execPath, CLI, ...RUN, "-m", "Look"];
  const { stdout } = await promisify(execFile)("sh", line, { cwd: root, env: cliEnvironment(home) });
  expect(stdout).toMatch(/^What is piped in is not sent.*\nTrying\.\n {2}✗ read_file/);
});

test("a failed command is shown once, and then how it ended", async () => {
  const script = [calls("run_command", { command: "echo one; echo two; exit 3" }), says("Done.")];
  const { stderr } = await (await cliProject({ script })).chatmd([...RUN, "-m", "Go", "--preset", "full"]);
  expect(stderr).toContain("\none\ntwo\n  ✗ run_command: [Exit code 3]\n");
});

test("bare chatmd starts a chat in the data folder, and -c continues it", async () => {
  const project = await cliProject({ script: [says("One"), says("Two")] });
  const first = await project.chatmd(["say", "one"]);
  const second = await project.chatmd(["-c"], { input: "and two\n" });
  const [path] = /\S+chat\.chat\.md/.exec(first.stderr);
  expect([first.stdout, second.stdout, path.startsWith(project.home)]).toEqual(["One\n", "Two\n", true]);
  expect(readFileSync(path, "utf8")).toMatch(/say one.*One.*and two.*Two/s);
});

test("the replay runs the real tools, and says that it is one", async () => {
  const project = await cliProject();
  const { code, stderr } = await project.chatmd(["demo", "--replay"], { env: { TMPDIR: project.root } });
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/This is a replay.*FAIL: the median.*\nok\n.*chatmd login/s),
  ]);
  expect(project.server.requests).toEqual([]);
});

test("a limit pauses with exit code 1; compact and handoff work on the file", async () => {
  const script = [calls("list_files"), says("Listed."), says("In short."), says("Carrying on.")];
  const project = await cliProject({ script });
  const paused = await project.chatmd([...RUN, "-m", "My goal", "--max-steps", "1"]);
  expect([paused.code, paused.stderr]).toEqual([1, expect.stringContaining("limit of 1 step.")]);
  expect((await project.chatmd(RUN)).stdout).toBe("Listed.\n");
  expect((await project.chatmd(["compact", "a.chat.md", "--focus", "files"])).code).toBe(0);
  expect(project.blocks().at(-2)).toMatchObject({
    role: "summary",
    text: expect.stringContaining("In short."),
  });
  const next = (await project.chatmd(["handoff", "a.chat.md"])).stdout.trim();
  await project.chatmd(["-c", "Go on"]);
  expect(readFileSync(next, "utf8")).toMatch(/# %% summary\n.*My goal.*Go on.*Carrying on\./s);
});

test("a binary file that is read and printed leaves no control byte in a request, the chat or the terminal", async () => {
  const blob = Buffer.alloc(5_000_000, "\0\x1b[2J\x07\x9b\xff", "latin1");
  const script = [
    calls("read_file", { path: "blob" }),
    calls("run_command", { command: "cat blob" }),
    says("Binary."),
  ];
  const project = await cliProject({ script, files: { blob } });
  const { code, stdout, stderr } = await project.chatmd([...RUN, "-m", "Look"]);
  expect([code, project.results()]).toEqual([
    0,
    [expect.stringMatching(/binary/i), expect.stringMatching(/binary/i)],
  ]);
  const sent = project.lastBody().messages.map(({ content }) => content);
  const kept = [...sent, project.text()].join("\n");
  expect(kept.length).toBeLessThan(10_000);
  expect(kept + stdout + stderr).not.toMatch(/[^\P{Cc}\n\t]/u);
});
