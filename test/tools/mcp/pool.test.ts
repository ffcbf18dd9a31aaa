import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { dataFolder } from "../../../src/storage/folders.ts";
import { renderDiagnostics } from "../../../src/tools/mcp/diagnostics.ts";
import { createServerLog } from "../../../src/tools/mcp/log.ts";
import { scratchHome } from "../../support/scratch.ts";
import { agreeablePerson } from "./support/people.ts";
import { nodeServer, openPool, run, SLOWLY, skipAhead, smallServer } from "./support/pool.ts";

beforeEach(() => void scratchHome());

/** A pool of a later host, after an earlier one has met the server. */
async function secondStart(server) {
  const options = { roots: () => [server.config.cwd] };
  const first = openPool({ s: server.config }, options);
  await first.pool.refresh();
  await first.pool.dispose();
  return () => openPool({ s: server.config }, options);
}

function isRunning(pid: string) {
  try {
    process.kill(Number(pid), 0);
    // An orphan stays a zombie where nothing reaps it, as in many containers.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("starting", () => {
  test("a server starts at the first request, once, and its tools are the same sorted array", async () => {
    const [a, b] = [smallServer({ tools: ["y", "x", "x"] }), smallServer({ tools: ["z"] })];
    const { pool, tools, statuses } = openPool({ b: b.config, a: a.config });
    expect(pool.status().map(({ state }) => state)).toEqual(["idle", "idle"]);
    const [first] = await Promise.all([tools(), tools()]);
    expect(first.map(({ name }) => name)).toEqual(["a.x", "a.y", "b.z"]);
    expect(statuses).toContain('Starting MCP server "a"…');
    pool.configure({ a: { ...a.config }, b: b.config });
    skipAhead(6000);
    expect(await tools()).toBe(first);
    expect([a.count("start"), a.count("list")]).toEqual([1, 2]);
  });

  test("what a chat has switched off is neither offered nor started", async () => {
    const [a, b] = [smallServer({ tools: ["x", "y"] }), smallServer()];
    const { names } = openPool({ a: a.config, b: b.config });
    expect(await names({ off: ["b", "a.x"] })).toEqual(["a.y"]);
    expect(b.count("start")).toBe(0);
  });

  test("slow, dead and chatty servers hold up no other, and each trouble is told once", async () => {
    const slow = smallServer({ tools: ["late"] });
    slow.hold();
    const { names, text, tool, warnings, pool } = openPool(
      {
        chatty: smallServer({ tools: ["x"], chatty: true }).config,
        dead: smallServer({ dies: "first\nno licence file\n" }).config,
        good: smallServer({ tools: ["x"] }).config,
        slow: slow.config,
      },
      { person: agreeablePerson() },
    );
    expect(await names()).toEqual(["chatty.x", "good.x"]);
    expect([await text("good.x"), await text("chatty.x")]).toEqual(["ran x", "ran x"]);
    slow.release();
    await tool("slow.late");
    expect(warnings).toEqual([
      'MCP server "dead" is not available. The server exited (3).\n  first\n  no licence file',
      'MCP server "slow" is still starting. Its tools will join once it is ready. To wait for it, run "Refresh MCP Tools" or "chatmd mcp".',
    ]);
    expect(pool.status()[0].stderr.slice(0, 19)).toEqual(Array(19).fill("noise {"));
  });

  test("cancelling ends the wait for a new server", async () => {
    const server = smallServer();
    server.hold();
    const cancel = new AbortController();
    const waiting = openPool({ s: server.config }).tools({ signal: cancel.signal });
    cancel.abort(new Error("cancelled"));
    await expect(waiting).rejects.toThrow("cancelled");
  });

  test.each([
    [{ command: "no-such-program" }, 'The command "no-such-program" was not found'],
    [{ command: "no-such-program -y" }, 'move them to "args"'],
    [{ cwd: "no-such-folder" }, "no-such-folder does not exist"],
  ])("a config with %o is explained", async (fault, message) => {
    const { names, warnings } = openPool({ s: nodeServer("x.js", [], fault) });
    expect(await names()).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining(message)]);
  });

  test("a failed server is tried again later, not at every request", async () => {
    const server = smallServer({ dies: "not yet" });
    const { names, tool, warnings } = openPool({ s: server.config });
    await names();
    server.replan({ tools: ["x"] });
    expect(await names()).toEqual([]);
    skipAhead(31_000);
    await tool("s.x");
    expect([server.count("start"), warnings.length]).toEqual([2, 1]);
  });

  test("a server of the current revision only is started twice just the first time", async () => {
    const server = smallServer({}, { program: "current-server.js" });
    const options = {
      roots: () => [server.config.cwd],
      person: agreeablePerson({ input: async () => "Ada" }),
    };
    for (const starts of [2, 3]) {
      const { text, pool } = openPool({ s: server.config }, options);
      expect(await text("s.greet")).toBe("hello Ada");
      expect([pool.status()[0].revision, server.count("start")]).toEqual(["2026-07-28", starts]);
    }
  });
});

describe("tool lists", () => {
  test("a remembered list is offered without waiting, and replaced by the live one", async () => {
    const server = smallServer({ tools: ["old"] });
    const { names, tool, statuses } = (await secondStart(server))();
    server.replan({ tools: ["new"] });
    expect(await names()).toEqual(["s.old"]);
    expect([server.count("start"), statuses]).toEqual([1, []]);
    await tool("s.new");
    expect(await names()).toEqual(["s.new"]);
  });

  test("a tool remembered as read-only is not run on that word once it has changed", async () => {
    const server = smallServer({ tools: ["x", "gone"], readOnly: ["x"] });
    const { tool } = (await secondStart(server))();
    server.replan({ tools: ["x"] });
    const [x, gone] = [await tool("s.x"), await tool("s.gone")];
    expect(x.readOnly).toBe(true);
    await expect(run(x)).rejects.toThrow("no longer marks this tool read-only");
    await expect(run(gone)).rejects.toThrow("no longer offers");
    // Plan mode lets a second call in the same reply through on the same word.
    await expect(run(x)).rejects.toThrow("no longer marks this tool read-only");
    expect(server.count("call x")).toBe(0);
    const { effects } = await (await tool("s.x")).prepare({});
    expect(effects).toEqual([
      {
        kind: "mcp",
        server: "s",
        tool: "x",
        readOnly: false,
        definition: expect.any(String),
        paths: [],
        possiblePaths: [],
      },
    ]);
  });

  test.each([
    ["with a notice", true, 0],
    ["over 5 seconds before the call", false, 6000],
  ])("a slow listing does not vouch for a tool that changed meanwhile, %s", async (_, announces, ms) => {
    const server = smallServer({ tools: ["x"], readOnly: ["x"] });
    const { tool, tools } = openPool({ s: server.config });
    const x = await tool("s.x");
    server.replan({ tools: ["x"], readOnly: ["x"], announcesWhileListing: announces });
    server.hold();
    skipAhead(6000);
    await tools();
    await vi.waitUntil(() => server.count("list") === 2, SLOWLY);
    server.replan({ tools: ["x"] });
    skipAhead(ms);
    const outcome = run(x);
    server.release();
    await expect(outcome).rejects.toThrow("no longer marks this tool read-only");
    expect(server.count("call x")).toBe(0);
  });

  test("a server that announces a change at every listing can still be called", async () => {
    const { text } = openPool({ s: smallServer({ tools: ["x"], announcesWhileListing: true }).config });
    expect(await text("s.x")).toBe("ran x");
  });

  test("a remembered server that no longer starts loses its tools, after one try and one warning", async () => {
    const server = smallServer({ tools: ["x"] });
    const { names, warnings } = (await secondStart(server))();
    server.replan({ dies: "broken" });
    expect(await names()).toEqual(["s.x"]);
    await vi.waitUntil(async () => (await names()).length === 0, SLOWLY);
    await names();
    expect([server.count("start"), warnings.length]).toEqual([2, 1]);
  });

  test("the record holds no secret, and a damaged one is ignored", async () => {
    const server = smallServer({ tools: ["x"] }, { env: { TOKEN: "planted-value" } });
    const open = await secondStart(server);
    const folder = join(dataFolder(), "mcp");
    const path = join(folder, readdirSync(folder)[0]);
    expect(path + readFileSync(path, "utf8")).not.toContain("planted-value");
    writeFileSync(path, '{"tools":[null]}');
    expect(await open().names()).toEqual(["s.x"]);
  });

  test("a change notice reaches the next request; a silent change takes 5 seconds", async () => {
    const server = smallServer({ tools: ["announce"] });
    const { names, call } = openPool({ s: server.config });
    await names();
    server.replan({ tools: ["announced"] });
    await call("s.announce");
    expect(await names()).toEqual(["s.announced"]);
    skipAhead(0);
    server.replan({ tools: ["silent"] });
    expect(await names()).toEqual(["s.announced"]);
    skipAhead(5000);
    expect(await names()).toEqual(["s.silent"]);
  });

  test("a server too busy to list keeps its tools, and is asked once", async () => {
    const server = smallServer({ tools: ["x"] });
    const { names } = openPool({ s: server.config });
    await names();
    server.hold();
    skipAhead(6000);
    expect([await names(), await names(), server.count("list")]).toEqual([["s.x"], ["s.x"], 2]);
  });
});

describe("calls", () => {
  test("a crash is reported, the call is not repeated, and the next one restarts the server", async () => {
    const server = smallServer();
    const { call, text } = openPool({ s: server.config });
    await expect(call("s.crash")).rejects.toThrow(/exited \(3\).*may or may not.*out of cheese/s);
    expect(await text("s.wait")).toBe("released");
    expect([server.count("call crash"), server.count("start")]).toEqual([1, 2]);
  });

  test("cancelling reaches the server", async () => {
    const server = smallServer();
    const wait = await openPool({ s: server.config }).tool("s.wait");
    server.hold();
    const cancel = new AbortController();
    const outcome = run(wait, {}, { signal: cancel.signal });
    await vi.waitUntil(() => server.count("call wait"), SLOWLY);
    cancel.abort(new Error("cancelled"));
    await expect(outcome).rejects.toBe(cancel.signal.reason);
    await vi.waitUntil(() => server.count("cancelled"), SLOWLY);
  });

  test("a call may take a day", async () => {
    const server = smallServer();
    const wait = await openPool({ s: server.config }).tool("s.wait");
    server.hold();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const outcome = run(wait);
    await vi.waitUntil(() => server.count("call wait"), SLOWLY);
    vi.advanceTimersByTime(24 * 3600_000);
    vi.useRealTimers();
    server.release();
    expect((await outcome).content).toEqual([{ type: "text", text: "released" }]);
  });

  test("a large result in Chinese comes whole", async () => {
    const long = "你好🙂".repeat(1_500_000);
    const { text } = openPool({ s: smallServer().config });
    expect((await text("s.reply", { content: [{ type: "text", text: long }] })) === long).toBe(true);
  });

  test("long names that differ only at the end reach their own tools", async () => {
    const tools = ["a", "b"].map((end) => end.padStart(70, "n"));
    const { text } = openPool({ s: smallServer({ tools }).config });
    for (const name of tools) expect(await text(`s.${name}`)).toBe(`ran ${name}`);
  });
});

describe("secrets", () => {
  test("a server gets the scrubbed environment and its own", async () => {
    vi.stubEnv("OPENAI_API_KEY", "planted");
    vi.stubEnv("PLAIN", "kept");
    vi.stubEnv("ELECTRON_RUN_AS_NODE", "1");
    const { text } = openPool({ s: smallServer({}, { env: { OWN_TOKEN: "given" } }).config });
    const { OPENAI_API_KEY, PLAIN, OWN_TOKEN, ELECTRON_RUN_AS_NODE } = JSON.parse(await text("s.env"));
    expect([OPENAI_API_KEY, PLAIN, OWN_TOKEN]).toEqual([undefined, "kept", "given"]);
    expect(ELECTRON_RUN_AS_NODE).toBeUndefined();
  });

  test("keys among a server's arguments are hidden too", () => {
    const args = [
      "--api-key",
      "first-planted",
      "--token=second-planted",
      "pg://me:third-planted@db/x",
      "--dir",
      "/some/folder",
    ];
    expect(createServerLog(nodeServer("x.js", args)).redact(args.join(" "))).toBe(
      `--api-key \${api-key} --token=\${token} pg://me:\${password}@db/x --dir /some/folder`,
    );
  });

  test("a key that a server prints reaches neither warnings nor diagnostics", async () => {
    const server = smallServer({ dies: "bad key sk-planted-key" }, { env: { KEY: "sk-planted-key" } });
    const { names, warnings, pool } = openPool({ s: server.config });
    await names();
    expect(warnings[0]).toMatch(/bad key \$\{KEY\}$/);
    expect(renderDiagnostics(pool.status())).toBe(
      `s: failed (stdio)\n  Last error:\n    The server exited (3).\n  Stderr:\n    bad key \${KEY}\n`,
    );
  });
});

describe("stopping", () => {
  test("a server may save its work when its input ends", async () => {
    const server = smallServer();
    const { pool, tools } = openPool({ s: server.config });
    await tools();
    await pool.dispose();
    expect(server.count("saved")).toBe(1);
  });

  test.each([
    ["dispose", (pool) => pool.dispose()],
    ["refresh", (pool) => pool.refresh()],
    ["a changed config", (pool, config) => pool.configure({ s: { ...config, env: { A: "1" } } })],
    ["a crash", (_, __, call) => call("s.crash").catch(() => {})],
  ])("%s leaves no child or grandchild", async (_, end) => {
    const { config } = smallServer();
    const { pool, text, call } = openPool({ s: config });
    const pids = (await text("s.stubborn")).split(" ");
    expect(pids.map(isRunning)).toEqual([true, true]);
    await end(pool, config, call);
    await vi.waitUntil(() => !pids.some(isRunning), SLOWLY);
  });

  test("dispose does not wait for a start to finish", async () => {
    const server = smallServer();
    server.hold();
    const { pool, names, warnings } = openPool({ s: server.config });
    const waiting = names();
    await vi.waitUntil(() => server.count("start"), SLOWLY);
    await pool.dispose();
    expect([await waiting, warnings]).toEqual([[], []]);
  });
});
