import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { decide } from "../../../src/policy/decide.ts";
import { mcpEffect } from "../../../src/tools/mcp/effect.ts";
import { machine } from "../../policy/support.ts";
import { scratchHome } from "../../support/scratch.ts";
import { nodeServer, openPool, referenceServer } from "./support/pool.ts";

const rules = { deny: ["read:secrets/**", "write:migrations/**"] };

function setUp() {
  const box = machine();
  const judged = (input, { readOnly = false, config = nodeServer("x.js"), takes = [], ...choices } = {}) => {
    const inputSchema = { properties: Object.fromEntries(takes.map((name) => [name, {}])) };
    const target = { name: "s", config, roots: [box.root] };
    const effect = mcpEffect(target, { name: "t", readOnly, inputSchema }, input);
    return decide(effect, box.context({ preset: "autopilot", rules, ...choices }));
  };
  return { ...box, judged };
}

test.each([
  [{ path: ".env" }, "autopilot:sensitive"],
  [{ path: ".env.new" }, "autopilot:sensitive"],
  [{ path: ".env", owner: "not in the schema" }, "autopilot:sensitive"],
  [{ paths: ["README.md", "docs/innocent.txt"] }, "autopilot:sensitive"],
  [{ anything: "certs/server.key" }, "autopilot:sensitive"],
  [{ command: "cat .env | wc" }, "autopilot:sensitive"],
  [{ source: "README.md", destination: ".git/hooks/pre-commit" }, "autopilot:protected"],
  [{ path: "secrets/plan.txt" }, "deny read:secrets/**"],
  [{ file_path: "migrations/1.sql" }, "deny write:migrations/**"],
  [{ source: "/mounted/prod.env" }, "autopilot:sensitive"],
  [{ from: "README.md", to: ".mcp.json" }, "autopilot:protected"],
  [{ path: "new.env" }, "autopilot:sensitive"],
  [{ source: "const mode = process.env", from: "input.key" }, "autopilot:tool"],
  [{ jsonPath: ".spec.env", xpath: "//item.key" }, "autopilot:tool"],
  [{ path: "../notes.txt" }, "autopilot:tool"],
  [{ path: ".gitignore", content: ".env\n" }, "autopilot:tool"],
  [{ edits: [{ oldText: ".env", newText: ".env.local" }] }, "autopilot:tool"],
  [{ repo_path: ".", thought: "Keep .env out of .git/config" }, "autopilot:tool"],
  [{ query: ".env", excludePatterns: [".env"], expression: "process.env" }, "autopilot:tool"],
  [{ filter: { "user.key": 1 }, url: "https://example.com/.env" }, "autopilot:tool"],
])("%j is decided by %s", async (input, rule) => {
  expect((await setUp().judged(input)).rule).toBe(rule);
});

test("a read-only tool may name what only must not be written", async () => {
  const { judged } = setUp();
  for (const path of [".git/config", "migrations/1.sql"])
    expect((await judged({ path }, { readOnly: true })).rule).toBe("autopilot:read");
});

test("a path on another machine is not a local file", async () => {
  const { judged, root } = setUp();
  const at = (url) => ({ config: { transport: "auto", url, headers: {} } });
  const hosted = { takes: ["owner", "repo", "path"] };
  expect((await judged({ path: ".env" }, at("https://example.com/mcp"))).verdict).toBe("allow");
  expect((await judged({ path: ".env" }, at("http://localhost:1/mcp"))).verdict).toBe("deny");
  for (const path of [".env", "/no/such/.env", ".vscode/settings.json", "migrations/1.sql"])
    expect((await judged({ path }, hosted)).verdict).toBe("allow");
  expect((await judged({ upload: pathToFileURL(`${root}/.env`).href }, hosted)).verdict).toBe("deny");
});

test("a relative path is also read from the folders that the server was given", async () => {
  const config = nodeServer("x.js", ["secrets"]);
  expect((await setUp().judged({ path: "plan.txt" }, { config })).rule).toBe("deny read:secrets/**");
});

test("always holds for the server as it was defined, and opens no guarded file", async () => {
  const { judged } = setUp();
  const on = (stage) => ({ preset: "review", config: nodeServer("x.js", [stage]) });
  const grants = [(await judged({ path: "README.md" }, on("staging"))).grant.id];
  expect((await judged({ path: "src/a.ts" }, { ...on("staging"), grants })).rule).toBe("remembered");
  expect((await judged({}, { ...on("production"), grants })).rule).toBe("review:tool");
  expect((await judged({ path: ".git/config" }, { ...on("staging"), grants })).rule).toBe("review:protected");
});

test("the tools of the real file server, and resources, declare their files", async () => {
  scratchHome();
  const { root, context } = setUp();
  const { tool } = openPool(
    {
      fs: nodeServer(referenceServer("server-filesystem"), ["."]),
      e: nodeServer(referenceServer("server-everything")),
    },
    { roots: () => [root] },
  );
  for (const [name, input] of [
    ["fs.read_text_file", { path: ".env" }],
    ["system.fetch_mcp_resource", { serverId: "e", uri: pathToFileURL(`${root}/.env`).href }],
  ]) {
    const { effects } = await (await tool(name)).prepare(input);
    expect((await decide(effects[0], context())).rule).toBe("review:sensitive");
  }
});
