import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { createMcpPool } from "../../../../src/tools/mcp/pool.ts";
import { scratchFolder, writeFiles } from "../../../support/scratch.ts";
import { memorySecrets } from "./people.ts";

export const SLOWLY = { timeout: 20_000 };

/** A pool with these servers. The test sets a scratch home first. */
export function openPool(servers, options = {}) {
  const root = scratchFolder();
  const pool = createMcpPool({ roots: () => [root], secrets: memorySecrets(), version: "1", ...options });
  onTestFinished(() => pool.dispose());
  pool.configure(servers);
  const statuses: string[] = [];
  const warnings: string[] = [];
  const tools = (more = {}) =>
    pool.tools({
      signal: new AbortController().signal,
      onStatus: (message) => statuses.push(message),
      onWarning: (message) => warnings.push(message),
      ...more,
    });
  const tool = (name) =>
    vi.waitUntil(async () => (await tools()).find((offered) => offered.name === name), SLOWLY);
  const call = async (name, input = {}, context = {}) => run(await tool(name), input, context);
  return {
    pool,
    root,
    statuses,
    warnings,
    tools,
    tool,
    call,
    names: async (more = {}) => (await tools(more)).map(({ name }) => name),
    text: async (name, input = {}) => (await call(name, input)).content.map((part) => part.text).join("\n"),
  };
}

export async function run(tool, input = {}, context = {}) {
  return (await tool.prepare(input)).run({ signal: new AbortController().signal, progress() {}, ...context });
}

export function nodeServer(program: string, args: string[] = [], more = {}) {
  return { transport: "stdio", command: process.execPath, args: [program, ...args], env: {}, ...more };
}

export function referenceServer(name: string) {
  return join(import.meta.dirname, `../../../../node_modules/@modelcontextprotocol/${name}/dist/index.js`);
}

export function smallServer(plan = {}, { program = "small-server.js", env = {} } = {}) {
  const cwd = scratchFolder({ "plan.json": JSON.stringify(plan), "events.log": "" });
  const hold = join(cwd, "hold");
  return {
    config: nodeServer(join(import.meta.dirname, program), [], { cwd, env }),
    replan: (next) => writeFiles(cwd, { "plan.json": JSON.stringify(next) }),
    count: (event: string) =>
      readFileSync(join(cwd, "events.log"), "utf8")
        .split("\n")
        .filter((line) => line === event).length,
    /** Until `release`, it answers no greeting, listing or `wait` call. */
    hold: () => writeFiles(cwd, { hold: "" }),
    release: () => rmSync(hold),
  };
}

/** Moves the clock on, and leaves timers alone. */
export function skipAhead(ms: number) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}
