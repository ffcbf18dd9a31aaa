import { describe, expect, test, vi } from "vitest";
import { inSeconds } from "../../../src/tools/command/habits.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { hasSandbox, MODES, project, uniqueSleep } from "./harness.ts";

test.for([
  [120, 120],
  [3000, 3000],
  [7200, 7200],
  [5000, 5],
  [120_000, 120],
])("a timeout of %i is %i seconds", ([given, seconds]) => expect(inSeconds(given)).toBe(seconds));

test("a cd by itself is said not to last", async () => {
  const { run } = project({ "sub/a": "" });
  expect((await run("cd sub")).text).toContain("does not carry over");
  expect((await run("cd sub && ls")).text).toBe("a\n[Exit code 0]");
});

test("a server that says where it runs is not waited for", async () => {
  const { run } = project();
  const { text } = await run("echo Server running on port 3000; sleep 100; echo late", {
    background: true,
    timeout: 120,
  });
  expect(text).toContain("Running in the background");
}, 20_000);

test("programs are asked for English messages", async () => {
  const { run } = project();
  vi.stubEnv("LANGUAGE", "zh_CN");
  expect((await run("echo $LANGUAGE")).text).toBe("en\n[Exit code 0]");
});

describe.skipIf(!hasSandbox)("in the sandbox", () => {
  test("pkill -f ends the line's own child, and not its shell", async () => {
    const { command } = uniqueSleep();
    const { text } = await project().run(
      `${command} & sleep 0.2; pkill -f '${command}'; wait $!; echo ended $?`,
    );
    expect(text).toContain("ended 143");
  });

  test("a line that looks for a background command is told how to stop it", async () => {
    const { run, check } = project();
    const { command, count } = uniqueSleep();
    await run(`echo ready; ${command}`, { background: true });
    for (const line of [`pkill -f '${command}' || true`, "echo listen EADDRINUSE; exit 1"])
      expect((await run(line)).text).toContain("background id 1. Use check_command");
    expect(count()).toBe(1);
    await check({ id: 1, stop: true });
    expect((await run("ps")).text).not.toContain("check_command");
  });
});

test.skipIf(process.platform === "win32").for([
  ["sleep 0 & echo started", true],
  ["echo 'salt & pepper'", false],
  ["cat <<'EOF'\na & b\nEOF", false],
  ["sleep 0 & wait", false],
])("only an & that leaves something running is remarked on: %j", async ([command, isRemarked]) => {
  expect((await project().run(command)).text.includes("What & left")).toBe(isRemarked);
});

describe.skipIf(process.platform === "win32")("cwd may be the temp folder", () => {
  test.for(MODES.filter(({ skip }) => !skip))("by its variable, $mode", async ({ options }) => {
    const { run } = project({}, { options });
    vi.stubEnv("TMPDIR", scratchFolder());
    await run('mkdir "$TMPDIR/sub" && echo mine > "$TMPDIR/sub/a"');
    expect((await run("cat sub/a", { cwd: "$TMPDIR" })).text).toBe("mine\n[Exit code 0]");
    expect((await run("cat a", { cwd: "$TMPDIR/sub" })).text).toBe("mine\n[Exit code 0]");
  });

  test.runIf(hasSandbox && process.platform === "linux")("as /tmp, in the sandbox alone", async () => {
    const { run, root } = project({ a: "the project's" });
    await run("mkdir /tmp/chatmd-own && echo mine > /tmp/chatmd-own/a");
    expect((await run("cat a", { cwd: "/tmp/chatmd-own" })).text).toBe("mine\n[Exit code 0]");
    expect((await run("cat a", { cwd: root })).text).toBe("the project's\n[Exit code 0]");
    expect((await run("pwd", { cwd: "/tmp", leave_sandbox: true })).text).toBe("/tmp\n[Exit code 0]");
  });
});
