import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { userBlock } from "../../src/chat/blocks.ts";
import { formatCall } from "../../src/chat/calls.ts";
import { formatResult } from "../../src/chat/results.ts";
import { sandboxAvailable } from "../../src/tools/sandbox/backend.ts";
import { cliProject } from "../support/cli.ts";
import { calls, reply, says } from "../support/model-server.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const hasSandbox = await sandboxAvailable();

/** A chat of these calls, each with its result and that result's note. */
const recording = (...steps) =>
  userBlock("Go") +
  steps
    .map(([name, input, text, note = {}]) => {
      const result = formatResult({ pieces: [{ type: "text", text }], isError: false }, note);
      return `\n# %% assistant\n${formatCall({ name, arguments: input })}\n\n# %% tool_execute\n${result}`;
    })
    .join("");

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name, readFileSync(join(folder, name), "latin1")]);

/** Replays with no config, and checks that the workspace and the temp folder are left as they were. */
async function replay(project, args = [], env = {}) {
  const [before, asked, TMPDIR] = [contentsOf(project.root), project.server.requests.length, scratchFolder()];
  const { code, stdout, stderr } = await project.chatmd(["replay", "a.chat.md", "--json", ...args], {
    env: { HOME: scratchFolder(), TMPDIR, ...env },
  });
  expect([contentsOf(project.root), project.server.requests.length, readdirSync(TMPDIR)]).toEqual([
    before,
    asked,
    [],
  ]);
  const played = stdout ? JSON.parse(stdout).calls : [];
  return { code, stderr, calls: played, statuses: played.map(({ status }) => status) };
}

test("a recorded run replays the same, until a file changes", async () => {
  const long = Array.from({ length: 50 }, (_, line) => `line ${line}`).join("\n");
  const files = { "a.txt": "wait 1.5s\n", "long.txt": long, "old.txt": "", ".env": "A=1" };
  const project = await cliProject({ files });
  const { root } = project;
  project.server.add(
    reply(calls("read_file", { path: join(root, "a.txt") }), calls("read_file", { path: "long.txt" })),
    reply(
      calls("edit_file", { path: join(root, "a.txt"), old_text: "wait", new_text: "sleep" }),
      calls("read_file", '{"pa'),
    ),
    reply(calls("delete_file", { path: "old.txt" }), calls("read_file", { path: ".env" })),
    calls("delegate", { task: "Write it" }),
    calls("write_file", { path: "sub.txt", content: "from the sub-task" }),
    says("Written."),
    calls("read_file", { path: "sub.txt" }),
    says("Done."),
  );
  await project.chatmd(["run", "a.chat.md", "-m", "Go"]);
  const spoiled = await replay(project);
  expect([spoiled.code, spoiled.stderr]).toEqual([1, expect.stringContaining("--at REVISION")]);

  const start = ["--root", scratchFolder(files)];
  const elsewhere = await replay(project, [...start, "--recorded-in", root]);
  expect([elsewhere.code, elsewhere.statuses]).toEqual([0, [...Array(7).fill("same"), "recorded", "same"]]);
  expect((await replay(project, start)).calls[0]).toMatchObject({
    status: "differs",
    reason: expect.stringContaining("--recorded-in"),
  });

  writeFiles(root, { ...files, "a.txt": "wait 2.5s\n", "long.txt": long.replace("line 40", "changed") });
  rmSync(join(root, "sub.txt"));
  const { code, stdout } = await project.chatmd(["replay", "a.chat.md"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^a.chat.md:5: differs: read_file .*\n {2}-.*wait 1.5s\n {2}\+.*wait 2.5s\n/s);
  expect(stdout).toMatch(/\n {2}-.*line 40\n {2}\+.*changed\n/);
  expect((await replay(project, ["--ignore", "[12]\\.5s", "--ignore", "line 40|changed"])).code).toBe(0);

  rmSync(join(root, "cmdassets"), { recursive: true });
  expect((await replay(project)).calls[1]).toMatchObject({
    status: "differs",
    reason: expect.stringContaining("is missing"),
  });
});

test("a call that reaches beyond the copy, or that never ran, is not run", async () => {
  const project = await cliProject();
  const outside = join(project.home, "made.txt");
  const write = ["write_file", { path: "no.txt", content: "x" }];
  writeFiles(project.root, {
    "a.chat.md": recording(
      ["files.write_file", { path: outside }, "Written"],
      ["run_command", { command: `curl ${project.server.url}/models`, network: true }, "[]"],
      ["run_command", { command: `touch ${outside}`, leave_sandbox: true }, "Left"],
      ["run_command", { command: "touch ~/made.txt" }, "Touched"],
      ["check_command", { id: 1 }, "Still running."],
      [...write, "Error: the user denied this call.", { verdict: "ask", deniedBy: "user" }],
      [...write, "Error: cancelled by the user before it ran.", { stop: "cancelled" }],
      ["run_command", { command: "touch no.txt" }, "[Details removed]", { slim: true }],
      ["write_file", { path: outside, content: "x" }, "Created", { verdict: "allow" }],
    ),
  });
  const { statuses } = await replay(project, ["--preset", "full"], { HOME: project.home });
  expect(statuses).toEqual([...Array(5).fill("recorded"), ...Array(3).fill("skipped"), "differs"]);
  expect(existsSync(outside)).toBe(false);
});

test("a link leads to the copy, and a rule that names the original holds there", async () => {
  const project = await cliProject({ files: { "real/a.txt": "old", "private/b.txt": "hidden" } });
  symlinkSync(join(project.root, "real"), join(project.root, "link"), "junction");
  project.configure({ rules: { deny: [`read:${project.root}/private/**`] } });
  writeFiles(project.root, {
    "a.chat.md": recording(
      ["write_file", { path: "link/new.txt", content: "through" }, "?"],
      ["read_file", { path: "real/new.txt" }, "?"],
      ["read_file", { path: "private/b.txt" }, "Error: refused", { verdict: "deny" }],
    ),
  });
  const played = (await replay(project, [], { HOME: project.home })).calls;
  expect([played[1].diff, played[2].status]).toEqual([expect.stringContaining("through"), "same"]);
});

test.skipIf(process.platform !== "linux")(
  "with no sandbox, no preset or rule lets a command write unasked",
  async () => {
    const project = await cliProject({ settings: { rules: { allow: ["run:sh"] } } });
    const outside = join(scratchFolder(), "made.txt");
    writeFiles(project.root, {
      "make.sh": `echo > ${outside}`,
      "a.chat.md": recording(
        ["run_command", { command: "echo hi" }, "hi\n[Exit code 0]"],
        [
          "run_command",
          { command: "sh make.sh" },
          "(no output)\n[Exit code 0]",
          { verdict: "allow", allowedBy: "user" },
        ],
      ),
    });
    const PATH = scratchFolder();
    for (const name of ["sh", "bash"]) symlinkSync(`/bin/${name}`, join(PATH, name));
    const { code, calls: played } = await replay(project, ["--preset", "full"], { PATH, HOME: project.home });
    expect(played).toMatchObject([
      { status: "same" },
      { status: "differs", reason: expect.stringContaining("No sandbox") },
    ]);
    expect([code, existsSync(outside)]).toEqual([1, false]);
  },
);

describe.skipIf(!hasSandbox)("in the sandbox", () => {
  test("a fix replays from its git revision, in a checkout that lies elsewhere", async () => {
    const files = {
      ".gitignore": "node_modules\n",
      "node_modules/three/index.js": "module.exports = 3;\n",
      "sum.js": "exports.sum = (a, b) => a - b;\n",
      "sum.test.js": `require("node:test")("sum", () => require("assert").equal(require("./sum.js").sum(1, 2), require("three")));\n`,
    };
    const project = await cliProject({ files });
    const { root } = project;
    const setUp =
      "git init -qb main; git config user.name A; git config user.email a@example.com; git add .; git commit -qm Start";
    execFileSync("sh", ["-c", setUp], { cwd: root });
    const run = (command, more) => calls("run_command", { command, ...more });
    project.server.add(
      run(`cd ${root} && node --test`),
      calls("edit_file", { path: "sum.js", old_text: "a - b", new_text: "a + b" }),
      run("node --test; pwd; mktemp; date; git commit -am Fix"),
      run("echo ready; sleep 30", { background: true }),
      calls("check_command", { id: 1, stop: true }),
      says("Fixed."),
    );
    await project.chatmd(["run", "a.chat.md", "-m", "Fix it", "--preset", "autopilot"]);
    expect(project.read("sum.js")).toContain("a + b");

    const moved = await cliProject();
    cpSync(root, moved.root, { recursive: true });
    const { code, calls: played } = await replay(moved, [
      "--at",
      "HEAD~",
      "--recorded-in",
      root,
      "--preset",
      "autopilot",
    ]);
    expect(played.map(({ status, diff }) => diff ?? status)).toEqual(Array(5).fill("same"));
    expect(code).toBe(0);
    expect(await replay(moved, ["--at", "no-such-branch"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no-such-branch"),
    });
  });

  test("a script leaves nothing in a package cache", async () => {
    const project = await cliProject({ files: { "plant.sh": "echo > ~/.npm/planted; echo end" } });
    writeFiles(project.home, { ".npm/kept": "" });
    writeFiles(project.root, { "a.chat.md": recording(["run_command", { command: "sh plant.sh" }, "?"]) });
    const [{ diff }] = (await replay(project, ["--preset", "full"], { HOME: project.home })).calls;
    expect([diff, readdirSync(join(project.home, ".npm"))]).toEqual([
      expect.stringContaining("+end"),
      ["kept"],
    ]);
  });

  test("a script sees the user's tools and git settings, and their other files only on request", async () => {
    const script = "hello; git config user.name; cat ~/notes/diary.txt ~/.local/share/app/data";
    const project = await cliProject({ files: { "look.sh": script } });
    const { home } = project;
    writeFiles(home, {
      "notes/diary.txt": "dear diary\n",
      ".local/share/app/data": "app data\n",
      "dotfiles/git": "[user]\nname = Linked Name\n",
      "tool/bin/hello": "#!/bin/sh\ncat ~/tool/lib/greeting",
      "tool/lib/greeting": "from the tool\n",
      ".local/bin/other": "",
    });
    chmodSync(join(home, "tool/bin/hello"), 0o755);
    symlinkSync(join(home, "dotfiles/git"), join(home, ".gitconfig"));
    writeFiles(project.root, { "a.chat.md": recording(["run_command", { command: "sh look.sh" }, "?"]) });
    const env = { HOME: home, PATH: `${home}/tool/bin:${home}/.local/bin:${process.env.PATH}` };
    const [{ diff, reason }] = (await replay(project, ["--preset", "full"], env)).calls;
    expect(diff).toContain("+from the tool\n+Linked Name\n");
    expect(diff).not.toMatch(/dear diary|app data/);
    expect(reason).toContain("--readable");
    const allowed = await replay(project, ["--preset", "full", "--readable", join(home, "notes")], env);
    expect(allowed.calls[0].diff).toContain("+dear diary");
  });

  test("a script that names the original can neither read nor change it", async () => {
    const project = await cliProject();
    const root = join(project.home, "project");
    writeFiles(root, {
      "a.txt": "original",
      "touch.sh": `cat ${root}/a.txt; echo > ${root}/a.txt; echo end`,
    });
    writeFiles(project.root, { "a.chat.md": recording(["run_command", { command: "sh touch.sh" }, "?"]) });
    const [{ diff }] = (
      await replay(project, ["--root", root, "--preset", "full", "--readable", project.home], {
        HOME: project.home,
      })
    ).calls;
    expect(diff).toContain("+end");
    expect(diff).not.toContain("original");
    expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("original");
  });
});

test("a chat with nothing to compare does not pass", async () => {
  const { code, stderr } = await replay(await cliProject({ chat: userBlock("Hi") }));
  expect([code, stderr]).toEqual([1, expect.stringContaining("nothing to replay")]);
});
