// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the settings' own variables.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says } from "../support/model-server.ts";
import { npmServer } from "../support/project.ts";
import { memoryEditor } from "./builtin/harness.ts";

const MARK = /\[hidden key \w+\]/;
/** Keys are remembered by the process, so no two tests share one. */
const newKey = () => `planted_${randomBytes(12).toString("hex")}`;
const serversWith = (server, indent = 2) => JSON.stringify({ mcpServers: { s: server } }, null, indent);

async function open(files, { settings, editor } = {}) {
  const project = await engineProject({ chat: "", files, settings: { preset: "full", ...settings }, editor });
  async function play(...steps) {
    const before = project.results().length;
    project.server.add(reply(...steps), says("Done."));
    await project.run({ say: "Go." });
    return project.results().slice(before);
  }
  return { ...project, play, sent: () => JSON.stringify(project.lastBody()) };
}

test.each([
  [".mcp.json", (key) => serversWith({ command: "x", env: { GITHUB_TOKEN: key } })],
  [".mcp.json", (key) => serversWith({ command: "x", args: ["--api-key", key] })],
  [".mcp.json", (key) => serversWith({ command: "x", args: [`--key=${key}`] })],
  [".mcp.json", (key) => serversWith({ command: "x", env: { DB: `pg://me:${key}@db/x` } })],
  [".mcp.json", (key) => `{ "mcpServers": { "s" {\n// "env": { "API_KEY": "${key}" }`],
  [".vscode/mcp.json", (key) => serversWith({ headers: { Authorization: `Bearer ${key}` } })],
  [".vscode/settings.json", (key) => JSON.stringify({ "chatmd.apiConfigs": { a: { apiKey: key } } })],
])("no tool shows a key in %s (%#)", async (path, textWith) => {
  const project = await open({ [path]: textWith(newKey()) });
  const results = await project.play(
    calls("run_command", { command: `cat ${path}` }),
    calls("read_file", { path }),
    calls("search_files", { query: "_" }),
    calls("edit_file", { path, old_text: `${textWith("wrong")}!`, new_text: "" }),
  );
  expect(results).toEqual(Array(4).fill(expect.stringMatching(MARK)));
  expect(project.sent() + project.text()).not.toContain("planted");
});

test("nor one in a folder below, in a line that is cut, or not yet saved", async () => {
  const server = (pad) => ({ command: "x".repeat(pad), env: { TOKEN: newKey() } });
  const { port, buffers } = memoryEditor();
  const project = await open(
    { "a/.mcp.json": serversWith(server(1)), "b/mcp.json": serversWith(server(235), 0), ".mcp.json": "{}" },
    { editor: port },
  );
  buffers.set(join(project.root, ".mcp.json"), serversWith(server(1)));
  const [found, read] = await project.play(
    calls("search_files", { query: "TOKEN" }),
    calls("read_file", { path: ".mcp.json" }),
  );
  expect(found).toMatch(/^a.*hidden key.*\nb.*line cut/);
  expect(read).toMatch(MARK);
  expect(project.sent()).not.toContain("planted");
});

test.each([".mcp.json", ".vscode/launch.json", "below/.vscode/tasks.json"])(
  "an attachment of %s hides its key, and the mark can be written back",
  async (path) => {
    const text = serversWith({ command: "x", env: { TOKEN: newKey() } });
    const project = await open({ [path]: text });
    project.server.add(says("Seen."));
    await project.run({ say: "Look.", attach: [join(project.root, path)] });
    const [mark] = MARK.exec(project.sent());
    await project.play(
      calls("edit_file", { path, old_text: `TOKEN": "${mark}`, new_text: `A_TOKEN": "${mark}` }),
    );
    expect(project.read(path)).toBe(text.replace("TOKEN", "A_TOKEN"));
    expect(project.sent() + project.text()).not.toContain("planted");
  },
);

test.each([
  ["apiKey", "ANTHROPIC_API_KEY"],
  ["apiKey", "process.env.OPENAI_API_KEY"],
  ["apiKey", "env:OPENAI_API_KEY"],
  ["GITHUB_TOKEN", "%GITHUB_TOKEN%"],
  ["GITHUB_TOKEN", "$GITHUB_TOKEN_2"],
  ["GITHUB_TOKEN", "{{github_token}}"],
  ["CLIENT_SECRET", "./config/client.json"],
  ["GMAIL_TOKEN", "/home/me/.config/gmail/token"],
  ["GMAIL_TOKEN", "~/.gmail/token"],
  ["GMAIL_TOKEN", "C:\\Users\\me\\token.json"],
  ["PWD", "/home/me/projects/shop"],
  ["modelKey", "qwen2.5-coder-7b-instruct-q4km"],
  ["modelKey", "claude-3-5-sonnet-20241022"],
  ["modelKey", "mixtral-8x7b-instruct-v0.1"],
  ["tokenizer", "Qwen/Qwen2.5-Coder-32B-Instruct"],
  ["url", "https://example.com/models/Qwen3-235B-A22B-Instruct/v1"],
  ["USE_TOKEN", "true"],
  ["PASSWORD", "postgres"],
  ["PASSWORD", "password"],
  ["key", "ctrl+shift+alt+f12"],
])("%s: %s is no key, and stays readable in the source", async (name, value) => {
  const files = { ".mcp.json": serversWith({ env: { [name]: value } }), "a.ts": `use(${value})` };
  const project = await open(files);
  expect(await project.play(calls("read_file", { path: "a.ts" }))).toEqual([files["a.ts"]]);
});

test("variables, samples and plain values stay readable", async () => {
  const env = { A_TOKEN: "${env:GITHUB_TOKEN_2}", B_TOKEN: "<paste a token here>", REGION: "eu-central-1" };
  const text = serversWith({ command: "x", env });
  const project = await open({ ".mcp.json": text });
  expect(await project.play(calls("read_file", { path: ".mcp.json" }))).toEqual([text]);
});

test("a change that repeats a mark keeps the key, which gets into no other file", async () => {
  const path = ".mcp.json";
  const env = { A_TOKEN: newKey(), B_PASSWORD: `${newKey()}"$&\\` };
  const text = serversWith({ command: "x", env });
  const project = await open({ [path]: text });
  const [shown] = await project.play(calls("read_file", { path }));
  const [mark] = MARK.exec(shown);
  const results = await project.play(
    calls("write_file", { path, content: shown.replace('"x"', '"y"') }),
    calls("edit_file", { path, old_text: `A_TOKEN": "${mark}`, new_text: `C_TOKEN": "${mark}` }),
    calls("write_file", { path: "copy.json", content: shown }),
    calls("run_command", { command: `echo '${shown}' > ${path}` }),
    calls("run_command", { command: `sed -i 's/.*/${mark.replace(/[[\]]/g, "\\$&")}/' ${path}` }),
  );
  expect(results.map((result) => result.includes("only stands for a key"))).toEqual([
    false,
    false,
    true,
    true,
    true,
  ]);
  expect(project.read(path)).toBe(text.replace('"x"', '"y"').replace("A_TOKEN", "C_TOKEN"));
  await project.play(calls("edit_file", { path, old_text: mark, new_text: "${TOKEN}" }));
  expect(project.read(path)).toContain('"C_TOKEN": "${TOKEN}"');
  expect(project.sent()).not.toContain("planted");
});

test("two passwords with one mark are never mixed up", async () => {
  const text = '[{"PASSWORD":"first-2024"},{"PASSWORD":"other-2024"}]';
  const project = await open({ ".mcp.json": text });
  const [shown] = await project.play(calls("read_file", { path: ".mcp.json" }));
  expect(shown).not.toContain("2024");
  await project.play(calls("write_file", { path: ".mcp.json", content: `${shown}\n` }));
  expect(project.read(".mcp.json")).toBe(text);
});

test("a server cannot be made to write the mark of its own key over that key", async () => {
  const key = newKey();
  const fs = { ...npmServer("filesystem", "."), env: { API_KEY: key } };
  const project = await open({ "a.ini": `key=${key}` }, { settings: { mcpServers: { fs } } });
  const [shown] = await project.play(calls("fs.read_text_file", { path: "a.ini" }));
  await project.play(calls("fs.write_file", { path: "a.ini", content: `${shown}\nmore=1` }));
  expect(project.read("a.ini")).toBe(`key=${key}`);
  expect(project.sent()).not.toContain("planted");
});
