import { spawn } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { RESULT_LIMIT_BYTES } from "../../../src/tools/tool.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { eventually, MODES, project, uniqueSleep } from "./harness.ts";

const detachedChild = (command) =>
  `node -e 'require("child_process").spawn("sh", ["-c", "exec ${command}"], { detached: true, stdio: "ignore" })'`;

test("the tools' specs stay small", () => {
  const { commands, workspace } = project();
  const specs = commands
    .tools(workspace)
    .map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(JSON.stringify(specs).length).toBeLessThan(1050);
});

test("a call declares what it asks for, and touches nothing", async () => {
  const { commands, workspace, home } = project({}, { roots: ["web", "api"] });
  const [tool] = commands.tools(workspace);
  expect((await tool.prepare({ command: "ls" })).effects).toEqual([
    { kind: "run", command: "ls", cwd: join(home, "web") },
  ]);
  const call = await tool.prepare({ command: "ls", cwd: "api", network: true, leave_sandbox: true });
  expect(call.effects).toEqual([
    { kind: "run", command: "ls", cwd: join(home, "api"), network: true, leaveSandbox: true },
  ]);
  expect(call.summary).toBe("api $ ls");
  expect(existsSync(workspace.tempFolder)).toBe(false);
});

test.runIf(process.platform === "linux")(
  "with no ps, cancel still ends a child that left the group",
  async () => {
    const { run } = project();
    const sleep = uniqueSleep();
    const cancel = new AbortController();
    const path = process.env.PATH;
    const programs = scratchFolder();
    writeFileSync(join(programs, "ps"), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
    vi.stubEnv("PATH", `${programs}:${path}`);
    const result = run(
      `echo; setsid -w ${sleep.command}`,
      { leave_sandbox: true },
      {
        signal: cancel.signal,
        progress: () => vi.stubEnv("PATH", path),
      },
    );
    await eventually(sleep.count).toBe(1);
    cancel.abort();
    await result;
    await eventually(sleep.count).toBe(0);
  },
);

for (const { mode, skip, options } of MODES)
  describe.skipIf(skip)(`a command run ${mode}`, () => {
    const setUp = (files = {}, more = {}) => project(files, { options, ...more });

    test("returns both streams in order, and the exit code", async () => {
      const { run } = setUp();
      expect(await run("echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; exit 3")).toEqual({
        text: "1\n2\n3\n4\n[Exit code 3]",
        isError: true,
      });
      expect(await run("true")).toEqual({ text: "(no output)\n[Exit code 0]", isError: false });
      expect((await run("kill -TERM $$")).text).toContain("[Exit code 143]");
      expect((await run("--version")).text).toContain("[Exit code 127]");
    });

    test("runs in any root", async () => {
      const { run, home } = setUp({}, { roots: ["web", "api"] });
      expect((await run("touch here && pwd", { cwd: "api" })).text).toContain(join(home, "api"));
      expect(existsSync(join(home, "api/here"))).toBe(true);
    });

    test("is refused with the cause when it cannot start", async () => {
      const { run } = setUp();
      await expect(run("ls", { cwd: "missing" })).rejects.toThrow("cwd is not a folder");
      await expect(run("echo \0")).rejects.toThrow("NUL");
      await expect(run(`echo ${"x".repeat(3_000_000)}`)).rejects.toThrow("too long");
    });

    test("does not start once cancelled", async () => {
      const { run, root } = setUp();
      await expect(run("touch ran", {}, { signal: AbortSignal.abort() })).rejects.toThrow("Cancelled");
      expect(existsSync(join(root, "ran"))).toBe(false);
    });

    test("gets no secret variables", async () => {
      const { run } = setUp();
      vi.stubEnv("SOME_API_KEY", "planted-key");
      vi.stubEnv("SOME_COLOUR", "teal");
      const { text } = await run("env | grep ^SOME_");
      expect(text).toBe("SOME_COLOUR=teal\n[Exit code 0]");
    });

    test("never waits for input, a terminal, a pager or an editor", async () => {
      const { run, host } = setUp();
      vi.stubEnv("PAGER", "less");
      vi.stubEnv("GIT_EDITOR", "sleep 100;");
      host("git init -q; for n in $(seq 200); do git commit -q --allow-empty -m c$n; done");
      expect((await run("git --paginate log")).text).toMatch(/c200\n.*c1\n\[Exit code 0\]$/s);
      expect((await run("git commit --allow-empty")).text).toContain("empty commit message");
      expect((await run("cat; read answer")).text).toContain("[Exit code 1]");
      expect((await run("read answer < /dev/tty")).isError).toBe(true);
    });

    test.for([
      "SLEEP & echo up",
      "(trap '' TERM; exec SLEEP) & echo up",
      "nohup SLEEP >/dev/null 2>&1 & echo up",
    ])("returns without waiting for what it left behind, and ends that: %s", async (command) => {
      const sleep = uniqueSleep();
      const { text } = await setUp().run(command.replace("SLEEP", sleep.command));
      expect(text).toMatch(/^up\n\[Exit code 0\]\n.*background: true/);
      await eventually(sleep.count).toBe(0);
    });

    test("streams, and on cancel ends every child and keeps the output", async () => {
      const sleep = uniqueSleep();
      const cancel = new AbortController();
      let shown = "";
      const result = setUp().run(
        `echo started; (trap '' TERM; exec ${sleep.command}) & ${detachedChild(sleep.command)} & ${sleep.command}; echo late`,
        {},
        { signal: cancel.signal, progress: (text) => (shown += text) },
      );
      await eventually(sleep.count).toBe(3);
      await eventually(() => shown).toBe("started\n");
      cancel.abort();
      expect(await result).toEqual({ text: expect.stringMatching(/^started\n.*Cancelled/s), isError: true });
      expect((await result).text).not.toContain("late");
      await eventually(sleep.count).toBe(0);
    });

    test("lets none of many shells go on to its next command on cancel", async () => {
      const sleep = uniqueSleep();
      const cancel = new AbortController();
      const line = `for n in $(seq 40); do (${sleep.command}; echo late) & done; wait`;
      const result = setUp().run(line, {}, { signal: cancel.signal });
      await eventually(sleep.count).toBe(40);
      cancel.abort();
      expect((await result).text).not.toContain("late");
    });

    test("is stopped at its time limit", async () => {
      const sleep = uniqueSleep();
      const { text, isError } = await setUp().run(`echo started; ${sleep.command}`, { timeout: 1.5 });
      expect(text).toMatch(/^started\n.*Timed out after 1.5 s/s);
      expect(isError).toBe(true);
      await eventually(sleep.count).toBe(0);
    });

    test("keeps a character whose bytes come one at a time", async () => {
      const { text } = await setUp().run(
        `node -e 'const b = [...Buffer.from("你好🙂")]; const t = setInterval(() => b.length ? process.stdout.write(Buffer.of(b.shift())) : clearInterval(t), 5)'`,
      );
      expect(text).toBe("你好🙂\n[Exit code 0]");
    });

    test("gives a short notice for binary output, and no control bytes", async () => {
      const bytes = Buffer.alloc(5_000_000).map((_, index) => (index * 31) % 256);
      let shown = "";
      const { text } = await setUp({ "blob.bin": bytes }).run(
        "cat blob.bin",
        {},
        { progress: (text) => (shown += text) },
      );
      expect(text).toContain("binary data");
      expect(text.length).toBeLessThan(2000);
      expect((text + shown).replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);
    });

    test("cuts long output in the middle, and keeps all of it in a log", async () => {
      const { run, host } = setUp();
      const { text } = await run("seq 100000");
      expect(text).toMatch(/^1\n2\n.*bytes cut.*\n100000\n\[Exit code 0\]$/s);
      const log = /whole output in (.*)\]/.exec(text)[1];
      expect(readFileSync(log, "utf8")).toBe(host("seq 100000"));
      expect((await run(`grep -c . '${log}'`)).text).toContain("100000");
    });

    test("takes 600 MB in flat memory", { timeout: 180_000 }, async () => {
      const before = process.memoryUsage.rss();
      let peak = before;
      const progress = () => (peak = Math.max(peak, process.memoryUsage.rss()));
      const { text } = await setUp().run(
        "yes 'a line of output' | head -c 600000000; echo END; exit 7",
        { timeout: 170 },
        { progress },
      );
      expect(Buffer.byteLength(text)).toBeLessThan(RESULT_LIMIT_BYTES);
      expect(text).toMatch(/\[599,9\d\d,\d{3} bytes cut.*END\n\[Exit code 7\]$/s);
      expect(statSync(/are in (.*\.log)/.exec(text)[1]).size).toBeLessThan(11_000_000);
      expect(peak - before).toBeLessThan(150_000_000);
    });

    test("runs in the background, is read in parts, and is stopped", async () => {
      const sleep = uniqueSleep();
      const { run, check, host } = setUp();
      const started = await run(
        `echo ready; until [ -e go ]; do sleep 0.05; done; echo more; ${sleep.command}`,
        { background: true, timeout: 20 },
      );
      expect(started.text).toMatch(/^ready\n\[Running in the background with id 1/);
      host("touch go");
      await eventually(sleep.count).toBe(1);
      expect((await check({ id: 1, wait: 0.1 })).text).toBe("more\n[Still running.]");
      expect((await check({ id: 1, stop: true })).text).toContain("Stopped");
      await eventually(sleep.count).toBe(0);
      await expect(check({ id: 1 })).rejects.toThrow("No background command has id 1");
    });

    test("reports the end of a background job, to its own chat only", async () => {
      const { run, check, workspace } = setUp();
      await run("echo ready; sleep 0.5; echo failed; exit 4", { background: true });
      const { tempFolder } = workspace;
      workspace.tempFolder = `${tempFolder}2`;
      await expect(check({ id: 1 })).rejects.toThrow("This chat has none");
      workspace.tempFolder = tempFolder;
      expect(await check({ id: 1, wait: 20 })).toEqual({ text: "failed\n[Exit code 4]", isError: true });
    });

    test("ends when its host is disposed", async () => {
      const sleep = uniqueSleep();
      const { run, commands } = setUp();
      await run(`echo ready; ${sleep.command}`, { background: true });
      await eventually(sleep.count).toBe(1);
      await commands.dispose();
      await eventually(sleep.count).toBe(0);
    });

    test("ends when its host is killed", async () => {
      const sleep = uniqueSleep();
      const input = {
        command: `${detachedChild(sleep.command)} & ${sleep.command}`,
        background: true,
        ...options,
      };
      const script = `
        import { createCommands } from "./src/tools/command/commands.ts";
        const [tool] = createCommands().tools(${JSON.stringify(setUp().workspace)});
        await (await tool.prepare(${JSON.stringify(input)})).run({ signal: new AbortController().signal, progress() {} });`;
      const host = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], {
        stdio: "inherit",
      });
      onTestFinished(() => void host.kill("SIGKILL"));
      await eventually(sleep.count).toBe(2);
      host.kill("SIGKILL");
      await eventually(sleep.count).toBe(0);
    });
  });
