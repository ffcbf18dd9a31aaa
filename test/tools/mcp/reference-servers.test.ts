import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder, scratchHome } from "../../support/scratch.ts";
import { agreeablePerson } from "./support/people.ts";
import {
  nodeServer,
  openPool,
  referenceServer,
  run,
  SLOWLY,
  skipAhead,
  smallServer,
} from "./support/pool.ts";

beforeEach(() => void scratchHome());

const everything = referenceServer("server-everything");

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

async function serveEverything(transport: string, port?: number) {
  port ??= await freePort();
  const child = spawn(process.execPath, [everything, transport === "sse" ? "sse" : "streamableHttp"], {
    env: { PORT: String(port) },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  const stop = async () => void (child.kill("SIGKILL") && (await exited));
  onTestFinished(stop);
  await new Promise((ready) => child.stderr.on("data", (text) => `${text}`.includes(`${port}`) && ready(0)));
  const url = `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}`;
  return { config: { transport, url, headers: {} }, port, stop };
}

describe.each(["stdio", "streamable-http", "sse"])("server-everything over %s", (transport) => {
  async function open(options = {}) {
    const config = transport === "stdio" ? nodeServer(everything) : (await serveEverything(transport)).config;
    const opened = openPool({ e: config }, options);
    await opened.tool("e.echo");
    return opened;
  }

  test("tools, images and progress", async () => {
    const { pool, tool, call, text } = await open();
    const echo = await (await tool("e.echo")).prepare({ message: "你好" });
    expect(echo.effects).toEqual([
      {
        kind: "mcp",
        server: "e",
        tool: "echo",
        readOnly: true,
        definition: expect.any(String),
        paths: [],
        possiblePaths: [],
      },
    ]);
    expect(await echo.preview()).toEqual({ language: "json", text: '{\n  "message": "你好"\n}' });
    expect(await text("e.echo", { message: "你好" })).toBe("Echo: 你好");
    expect((await call("e.echo", {})).isError).toBe(true);
    expect((await call("e.get-tiny-image")).content[1]).toMatchObject({
      type: "image",
      mediaType: "image/png",
    });
    const progress = vi.fn();
    await call("e.trigger-long-running-operation", { duration: 0.3, steps: 3 }, { progress });
    expect(progress).toHaveBeenCalledWith("1/3\n");
    expect(pool.status()).toMatchObject([{ state: "running", transport, revision: "2025-11-25" }]);
  });

  test("prompts and resources", async () => {
    const { pool, text } = await open();
    const prompt = (await pool.prompts()).find(({ name }) => name === "args-prompt");
    expect(prompt.arguments[0]).toMatchObject({ name: "city", required: true });
    expect(await pool.getPrompt("e", "args-prompt", { city: "Oslo" })).toEqual([
      { role: "user", content: { type: "text", text: expect.stringContaining("Oslo") } },
    ]);
    const resources = await pool.resources();
    expect(resources.some(({ isTemplate }) => isTemplate)).toBe(true);
    const { uri } = resources[0];
    const [content] = await pool.readResource("e", uri);
    expect(content.text).toMatch(/^# /);
    expect(await text("system.list_mcp_resources", { serverId: "e" })).toContain(uri);
    expect(await text("system.fetch_mcp_resource", { serverId: "e", uri })).toBe(content.text);
    await expect(pool.readResource("e", "demo://nothing")).rejects.toThrow("not found");
  });

  test("a form is answered by the person, and declined with none", async () => {
    const input = async (question, { initial }) => (question.includes("legal name") ? "Ada" : initial);
    const answered = await (await open({ person: agreeablePerson({ input }) })).text(
      "e.trigger-elicitation-request",
    );
    expect(answered).toContain('"name": "Ada"');
    expect(answered).toContain('"integer": 42');
    expect(await (await open()).text("e.trigger-elicitation-request")).toContain('"action": "decline"');
  });
});

describe.each(["streamable-http", "sse"])("a server over %s", (transport) => {
  test("is found by auto", async () => {
    const { config } = await serveEverything(transport);
    const { pool, text } = openPool({ e: { ...config, transport: "auto" } });
    expect(await text("e.echo", { message: "hi" })).toBe("Echo: hi");
    expect(pool.status()[0].transport).toBe(transport);
  });

  test("that dies in a call has it reported, and is used again once it is back", async () => {
    const { config, port, stop } = await serveEverything(transport);
    const { call, tool } = openPool({ e: config });
    const echo = await tool("e.echo");
    const dying = call("e.trigger-long-running-operation", { duration: 60, steps: 600 }, { progress: stop });
    await expect(dying).rejects.toThrow("may or may not have taken effect");
    await serveEverything(transport, port);
    expect((await run(echo, { message: "back" })).content[0].text).toBe("Echo: back");
  });

  test("that was restarted between calls gets a new session", async () => {
    const { config, port, stop } = await serveEverything(transport);
    const echo = await openPool({ e: config }).tool("e.echo");
    await stop();
    await serveEverything(transport, port);
    skipAhead(6000);
    expect((await run(echo, { message: "back" })).content[0].text).toBe("Echo: back");
  });
});

test.each([false, true])(
  "a page is opened after a yes that shows its address (error path: %s)",
  async (errorPath) => {
    const person = agreeablePerson({ confirm: vi.fn(async () => true), openUrl: vi.fn(async () => {}) });
    const { text } = openPool({ e: nodeServer(everything) }, { person });
    const asking = text("e.trigger-url-elicitation", { url: "https://pay.example/1", errorPath });
    if (errorPath) await expect(asking).rejects.toThrow("opened for the user");
    else expect(await asking).toContain('"action": "accept"');
    const [[opened]] = person.openUrl.mock.calls;
    expect(person.confirm).toHaveBeenCalledWith(
      expect.stringContaining('"e"'),
      expect.stringContaining(opened),
    );
  },
);

test("resource tools are offered only where there are resources", async () => {
  const { names } = openPool({ e: nodeServer(everything), s: smallServer({ tools: ["x"] }).config });
  await vi.waitUntil(async () => (await names()).includes("system.fetch_mcp_resource"), SLOWLY);
  expect(await names({ off: ["e"] })).toEqual(["s.x"]);
});

describe("server-filesystem", () => {
  const filesystem = referenceServer("server-filesystem");

  test("keeps to the folder that it was given", async () => {
    const notes = scratchFolder({ "a.txt": "one" });
    const { tool, text, root } = openPool({ fs: nodeServer(filesystem, [notes]) });
    expect([(await tool("fs.read_text_file")).readOnly, (await tool("fs.write_file")).readOnly]).toEqual([
      true,
      false,
    ]);
    await text("fs.write_file", { path: join(notes, "b.txt"), content: "two" });
    expect(readFileSync(join(notes, "b.txt"), "utf8")).toBe("two");
    expect(await text("fs.read_text_file", { path: join(notes, "a.txt") })).toBe("one");
    expect(await text("fs.list_allowed_directories")).not.toContain(root);
  });

  test("works in the workspace when given none", async () => {
    const { text, root } = openPool({ fs: nodeServer(filesystem) });
    await expect.poll(() => text("fs.list_allowed_directories"), SLOWLY).toContain(root);
  });
});
