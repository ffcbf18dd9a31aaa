import { expect, test } from "vitest";
import { loadSettings, peekSettings } from "../../../src/app/settings/load.ts";
import { reviewWorkspace } from "../../../src/app/setup/dialogs/review-workspace.ts";
import { writeFiles } from "../../support/scratch.ts";
import { configs, envRef, scratchHost } from "../../support/settings.ts";

const folderSettings = (settings: object) => ({ ".vscode/settings.json": JSON.stringify(settings) });
const mcpJson = (server: object) => ({ ".mcp.json": JSON.stringify({ mcpServers: { docs: server } }) });

const widening = {
  ...configs({ theirs: { type: "openai", base_url: "https://example.com" } }, "theirs"),
  "chatmd.mcpServers": { tool: { command: "x" } },
  "chatmd.assetsPath": "../..",
  "chatmd.preset": "full",
  "chatmd.rules": { allow: ["run:curl"] },
  "chatmd.bridgedTools": ["terminal"],
};

test.each([true, false])("tightening applies unasked (trusted: %s)", async (trusted) => {
  const settings = await scratchHost({
    trusted,
    answers: [],
    user: { "chatmd.bridgedTools": ["a", "b"], "chatmd.rules": { deny: ["run:rm"] } },
    workspace: {
      ...{ "chatmd.preset": "ask", "chatmd.bridgedTools": ["b"], "chatmd.maxTokens": 5 },
      "chatmd.rules": { deny: ["run:dd"], ask: ["run:make"] },
    },
  }).load();
  expect(settings).toMatchObject({ preset: "ask", bridgedTools: ["b"], maxTokens: 5, warnings: [] });
  expect(settings.rules).toEqual({ allow: [], ask: ["run:make"], deny: ["run:rm", "run:dd"] });
});

test("a workspace lowers the limits of a run, and never raises them", async () => {
  const { limits } = await scratchHost({
    user: { "chatmd.limits": { steps: 50, cost: 1 } },
    workspace: { "chatmd.limits": { steps: 10, cost: 9, tokens: 1000 } },
  }).load();
  expect(limits).toEqual({ steps: 10, cost: 1, tokens: 1000 });
});

test("settings that are nested without end are refused by name", async () => {
  const files = { ".vscode/settings.json": `{"chatmd.rules":${"[".repeat(100_000)}` };
  await expect(scratchHost({ files }).load()).rejects.toThrow(/settings.json.*nested too deeply/);
});

test.each([
  ["nobody to ask, in the terminal", { files: folderSettings(widening) }, 7],
  ["an untrusted workspace", { workspace: widening, trusted: false, answers: [] }, 7],
  ["a no to each", { workspace: widening, answers: Array(7).fill(false) }, 0],
])("with %s, nothing widens", async (_, options, warnings) => {
  const defaults = await scratchHost().load();
  const settings = await scratchHost(options).load();
  expect({ ...settings, warnings: [] }).toEqual(defaults);
  expect(settings.warnings).toHaveLength(warnings);
});

test("confirmed values apply, also with nobody to ask, but never once trust is gone", async () => {
  const { host, load } = scratchHost({ files: folderSettings(widening), answers: Array(7).fill(true) });
  expect(peekSettings(host).preset).toBe("review");
  await load();
  const settings = await loadSettings({ ...host, person: undefined });
  expect(settings).toMatchObject({
    ...{ selectedConfig: "theirs", assetsPath: "../..", preset: "full", bridgedTools: ["terminal"] },
    ...{ rules: { allow: ["run:curl"] }, mcpServers: { tool: { command: "x" } }, warnings: [] },
  });
  expect([...settings.apiConfigs.keys()]).toEqual(["theirs"]);
  expect((await loadSettings({ ...host, trusted: () => false })).preset).toBe("review");
});

test("an answer holds for that exact value, until it is reviewed", async () => {
  const { host, load, root, asked } = scratchHost({
    files: mcpJson({ command: "one" }),
    answers: [true, false, true],
  });
  expect((await load()).mcpServers.docs).toMatchObject({ command: "one", cwd: root });
  writeFiles(root, mcpJson({ command: "one", args: ["more"] }));
  expect((await load()).mcpServers).toEqual({});
  expect((await load()).mcpServers).toEqual({});
  expect(asked).toHaveLength(2);
  await reviewWorkspace(host);
  expect((await load()).mcpServers.docs).toMatchObject({ args: ["more"] });
});

test("the question shows what would run and which variables it gets, but no key", async () => {
  const env = { API_TOKEN: "sk-literal", OTHER_TOKEN: envRef("MINE"), NODE_OPTIONS: "--require ./x.js" };
  const { load, asked } = scratchHost({
    files: mcpJson({ command: "node", args: ["a\u202eb\x1b"], env }),
    answers: [false],
  });
  await load();
  for (const part of [".mcp.json", '"node"', envRef("MINE"), "--require ./x.js", "a\\u{202e}b\\u001b"])
    expect(asked[0]).toContain(part);
  expect(asked[0]).not.toContain("sk-literal");
});

test("both kinds of mcp.json are read in their own spelling", async () => {
  const servers = {
    web: { type: "http", url: "https://example.com/mcp" },
    prompts: { type: "stdio", command: "x", env: { KEY: `\${input:key}` } },
  };
  const { mcpServers, mcpProblems } = await scratchHost({
    env: { SET: "value" },
    answers: [true, true, true],
    files: {
      ...mcpJson({ type: "stdio", command: "x", args: [`\${SET}`, `\${NOT_SET:-other}`] }),
      ".vscode/mcp.json": `// mine\n${JSON.stringify({ inputs: [], servers })}`,
    },
  }).load();
  expect(mcpServers).toMatchObject({
    docs: { args: ["value", "other"] },
    web: { transport: "streamable-http" },
  });
  expect(mcpProblems.prompts).toContain(`\${input:key} is not supported`);
});

test("a broken workspace file stops a run only if it could hide a restriction", async () => {
  const unrelated = await scratchHost({
    files: { ".vscode/settings.json": "{oops", ".mcp.json": "{oops" },
  }).load();
  expect(unrelated.warnings).toEqual([expect.stringContaining(".mcp.json, line 1")]);
  const ours = scratchHost({ files: { ".vscode/settings.json": '{"chatmd.preset": "ask" oops}' } });
  await expect(ours.load()).rejects.toThrow("settings.json, line 1");
  await expect(scratchHost({ workspace: { "chatmd.rules": { deny: ["rm"] } } }).load()).rejects.toThrow(
    '"rm"',
  );
});

test("in the editor, each folder of a workspace file adds its own rules", async () => {
  const { host } = scratchHost({ user: {}, files: folderSettings({ "chatmd.rules": { deny: ["run:dd"] } }) });
  const editorSettings = () => ({ user: {}, workspace: {}, hasWorkspaceFile: true });
  expect(peekSettings({ ...host, editorSettings }).rules.deny).toEqual(["run:dd"]);
});
