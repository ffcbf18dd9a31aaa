import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parseChat } from "../../src/chat/parse.ts";
import { showBlock } from "../../src/chat/show.ts";
import { startModelServer } from "./model-server.ts";
import { scratchFolder, scratchHome, writeFiles } from "./scratch.ts";

export const PROTOCOLS = ["anthropic", "chat", "responses"] as const;

export function configsFor(url: string) {
  const common = { base_url: url, apiKey: "test-key" };
  return {
    anthropic: { ...common, type: "anthropic", model_name: "claude-sonnet-4-5" },
    chat: { ...common, type: "openai", model_name: "local-model", openaiApi: "chat" },
    responses: { ...common, type: "openai", model_name: "gpt-5", openaiApi: "responses" },
    deepseek: { ...common, type: "openai", model_name: "deepseek-v4-pro" },
    text: { ...common, type: "openai", model_name: "deepseek-flash", toolProtocol: "text" },
  };
}

export function npmServer(name: string, ...args: string[]) {
  const entry = join(
    import.meta.dirname,
    `../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  );
  return { command: process.execPath, args: [entry, ...args] };
}

/** A scratch workspace with one chat, a scratch home with settings, and a scripted model. */
export async function scratchProject({
  chat,
  files = {},
  script = [],
  settings = {},
  server: options,
  inHome,
} = {}) {
  const server = await startModelServer(script, options);
  onTestFinished(() => server.close());
  const home = scratchHome();
  const root = inHome ? join(home, inHome) : scratchFolder();
  writeFiles(root, files);
  const path = join(root, "a.chat.md");
  const configure = (more) => {
    const all = { apiConfigs: configsFor(server.url), selectedConfig: "chat", ...settings, ...more };
    const dotted = Object.entries(all).map(([key, value]) => [`chatmd.${key}`, value]);
    writeFiles(home, { ".config/chatmd/config.json": JSON.stringify(Object.fromEntries(dotted)) });
  };
  configure({});
  if (chat !== undefined) writeFileSync(path, chat);
  const text = () => readFileSync(path, "utf8");
  return {
    server,
    home,
    root,
    path,
    configure,
    text,
    /** Without the notes, whose durations vary. */
    bare: () => text().replace(/<!-- chatmd .*-->\r?\n/g, ""),
    blocks: () => parseChat(text()).blocks.map(showBlock),
    results: () =>
      parseChat(text())
        .blocks.filter(({ role }) => role === "tool_execute")
        .map((block) => showBlock(block).text),
    read: (name: string) => readFileSync(join(root, name), "utf8"),
    lastBody: () => server.requests.at(-1).body,
    refusals: () => server.requests.flatMap(({ refusal }) => refusal ?? []),
  };
}
