import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { cliProject } from "../support/cli.ts";
import { freePort } from "../support/llama.ts";
import { scratchFolder } from "../support/scratch.ts";
import { tinyModel } from "../support/tiny-model.js";

const TEMPLATE = "{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}";

/** A real Ollama whose model lists a window of 131,072 tokens and is served with 4,096. */
async function ollamaProject() {
  const home = scratchFolder({
    "tiny.gguf": tinyModel(),
    Modelfile: `FROM ./tiny.gguf\nTEMPLATE """${TEMPLATE}"""`,
  });
  const address = `127.0.0.1:${await freePort()}`;
  const settings = { OLLAMA_HOST: address, OLLAMA_CONTEXT_LENGTH: "4096", OLLAMA_NO_CLOUD: "1" };
  const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, ...settings } };
  const server = spawn("ollama", ["serve"], options);
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  server.stdout.resume();
  onTestFinished(async () => {
    server.kill();
    await once(server, "exit");
  });
  await vi.waitFor(() => fetch(`http://${address}/api/version`), 30_000);
  await promisify(execFile)("ollama", ["create", "tiny"], options);

  const local = { type: "openai", base_url: address, model_name: "tiny" };
  const project = await cliProject({ settings: { apiConfigs: { local }, selectedConfig: "local" } });
  await project.chatmd(["models"]);
  const say = (text: string) => project.chatmd(["run", "a.chat.md", "--mode", "chat", "-m", text]);
  return { ...project, say, log: () => log };
}

test("a chat that outgrows the window that Ollama serves is compacted, and a cut is reported", async () => {
  const { say, text, log } = await ollamaProject();
  for (let turn = 0; turn < 6; turn++) {
    const { code, stderr } = await say(`Message ${turn}. ${"字".repeat(300)}`);
    expect([code, stderr]).toEqual([0, expect.stringContaining("only 4096 tokens, so")]);
  }
  expect(text()).toContain("# %% summary");
  expect(log()).not.toContain("truncating");

  expect((await say("字".repeat(1500))).stderr).toContain("dropped the rest");
  expect(log()).toContain("truncating");
});
