import { execFile, spawnSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { userBlock } from "../../src/chat/blocks.ts";
import { CLI, cliEnvironment } from "../support/cli.ts";
import { pause, reply, says } from "../support/model-server.ts";
import { scratchProject } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const IS_ROOT = process.getuid() === 0;
const OWN_MOUNTS = [...(IS_ROOT ? [] : ["--map-root-user"]), "--mount"];
const NOBODY = 65534;

function run(program: string, args: string[], options: object) {
  return new Promise((resolve) =>
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

const keptText = (stderr: string) => readFileSync(/kept in (\S+)/.exec(stderr)[1], "utf8");

test.skipIf(spawnSync("unshare", [...OWN_MOUNTS, "true"]).status !== 0).each([
  ["the chat", ""],
  ["the chat and the data folder", "disk/data"],
])("a full disk under %s stops the run, keeps the text, and the chat goes on", async (_, data) => {
  const long = "满".repeat(40_000);
  const script = [
    reply(
      says("Start. "),
      pause(() => new Promise((go) => setTimeout(go, 50))),
      says(long),
    ),
    says("End."),
  ];
  const { root, home } = await scratchProject({ script });
  const shell = `mkdir disk && mount -t tmpfs -o size=64k tmpfs disk || exit
    "$@" -m Go 2> first.log; echo $? > first.code; cp disk/a.chat.md first.md
    mount -o remount,size=4m disk && "$@" && cp disk/a.chat.md second.md`;
  const env = {
    ...cliEnvironment(home),
    TMPDIR: scratchFolder(),
    ...(data && { XDG_DATA_HOME: join(root, data) }),
  };
  const command = [...OWN_MOUNTS, "sh", "-c", shell, "sh", process.execPath, CLI, "run", "disk/a.chat.md"];
  expect(await run("unshare", command, { cwd: root, env })).toMatchObject({ code: 0 });

  const read = (name: string) => readFileSync(join(root, name), "utf8");
  expect(read("first.code")).toBe("1\n");
  expect(read("first.log")).toMatch(/chatmd: The disk that holds \S+a.chat.md is full[^\n]*\n$/);
  expect(keptText(read("first.log"))).toContain(`Start. ${long}`);
  expect(read("first.md")).toMatch(/Start\.$/);
  expect(read("second.md")).toContain("End.");
  // The journal puts the text back, if it had room for it.
  expect(read("second.md").includes(long)).toBe(data === "");
});

/** Root may write anywhere, so then the CLI runs as nobody, from a copy that nobody can reach. */
async function asPlainUser(chat: string) {
  const project = await scratchProject({ chat });
  const { root, home } = project;
  const bin = scratchFolder();
  cpSync(dirname(CLI), bin, {
    recursive: true,
    filter: (path) => !/[\\/](?:rg|webview|\.cache)$/.test(path),
  });
  cpSync(process.execPath, join(bin, "node"));
  if (IS_ROOT) spawnSync("chown", ["-R", `${NOBODY}:${NOBODY}`, root, home, bin]);
  onTestFinished(() => chmodSync(root, 0o700));
  const options = { cwd: root, env: cliEnvironment(home), ...(IS_ROOT && { uid: NOBODY, gid: NOBODY }) };
  return { ...project, chatmd: (...args) => run(join(bin, "node"), [join(bin, "cli.js"), ...args], options) };
}

test("a read-only folder is refused before any request, and its chat can still be read", async () => {
  const project = await asPlainUser(userBlock("Go"));
  chmodSync(project.root, 0o500);
  const { code, stderr } = await project.chatmd("run", "a.chat.md");
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^chatmd: Cannot use \S+a.chat.md: EACCES[^\n]*\n$/),
  ]);
  expect(project.server.requests).toEqual([]);
  expect((await project.chatmd("export", "a.chat.md")).stdout).toContain("Go");
});

test.each([
  ["appended to", ""],
  ["rewritten", `\n${userBlock("Typing", { queued: "draft" })}`],
])("a chat that turns read-only while it is %s stops the run and keeps the text", async (_, below) => {
  const project = await asPlainUser(userBlock("Go") + below);
  const setModes = (folder: number, file: number) => {
    chmodSync(project.path, file);
    chmodSync(project.root, folder);
  };
  const midway = async () => {
    await vi.waitFor(() => expect(project.text()).toContain("one"), 20_000);
    setModes(0o500, 0o400);
  };
  project.server.add(reply(says("one"), pause(midway), says(" two")));
  const { code, stderr } = await project.chatmd("run", "a.chat.md");
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/chatmd: Cannot use \S+a.chat.md: EACCES[^\n]*\n$/),
  ]);
  expect(keptText(stderr)).toContain("one two");
  setModes(0o700, 0o600);
  await project.chatmd("show", "a.chat.md");
  expect(project.text()).toContain("one two");
});
