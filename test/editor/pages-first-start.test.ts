import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { networkInterfaces } from "node:os";
import type { Frame } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { says, startModelServer } from "../support/model-server.ts";
import { useEditor } from "./support/fixture.ts";
import { faultsIn, openSidebar } from "./support/pages.ts";

const KEY = "sk-test-0123456789";
const OLLAMA_PORT = 11434;

// With no config the product tries the default ports of local servers, which must not be this machine's.
if (process.env.CHATMD_OWN_NETWORK) firstStarts();
else
  test("a first start, in a network namespace of its own", { timeout: 300_000 }, async () => {
    const isolate = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
    const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--project=editor"];
    const child = spawn("unshare", [...isolate, ...vitest, import.meta.filename], {
      env: { ...process.env, CHATMD_OWN_NETWORK: "1" },
      stdio: ["ignore", "inherit", "inherit"],
    });
    onTestFinished(() => void child.kill());
    expect((await once(child, "exit"))[0]).toBe(0);
  });

function firstStarts() {
  expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
  const editor = useEditor("first-start");
  const configText = () => readFileSync(editor.configFile(), "utf8");

  async function ask(panel: Frame, answer: string) {
    await panel.locator("textarea:focus").waitFor();
    await editor.type("Hello\n");
    await panel.getByText(answer).waitFor();
  }

  test("pick, paste the key, and the first answer comes", async () => {
    const model = await startModelServer([says("OK"), says("Hi there.")], {
      key: KEY,
      models: [{ id: "m" }],
    });
    onTestFinished(model.close);
    rmSync(editor.configFile());
    const panel = await openSidebar(editor);
    await panel.getByLabel("Provider").selectOption({ label: "Another OpenAI-compatible endpoint" });
    await panel.getByLabel("Address").fill(model.url);
    await panel.getByLabel("API key").fill("mistyped");
    await editor.press("Enter");
    await panel.getByRole("alert").getByText("401").waitFor();
    expect(await faultsIn(panel)).toEqual([]);

    await panel.getByLabel("API key").fill(KEY);
    await editor.press("Enter");
    await ask(panel, "Hi there.");
    expect(JSON.parse(configText())["chatmd.apiConfigs"]).toEqual({
      custom: { type: "openai", base_url: model.url, model_name: "m" },
    });
  });

  test("a local server is found, and one click starts the chat", async () => {
    const models = [{ id: "nomic-embed-text" }, { id: "qwen3" }];
    const local = await startModelServer([says("From here.")], { port: OLLAMA_PORT, models });
    onTestFinished(local.close);
    rmSync(editor.configFile());
    const panel = await openSidebar(editor);
    await panel.getByRole("button", { name: "New chat" }).click();
    await panel.getByRole("button", { name: "Use qwen3" }).click();
    await ask(panel, "From here.");
    expect(configText()).toContain(`127.0.0.1:${OLLAMA_PORT}`);
  });

  test("a chat in the editor offers a key from the environment, and the panel leaves the keyboard there", async () => {
    const model = await startModelServer([says("One."), says("Two.")], { key: KEY });
    onTestFinished(model.close);
    rmSync(editor.configFile());
    const variables = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url };
    await editor.inHost((_, variables) => void Object.assign(process.env, variables), variables);
    const panel = await openSidebar(editor);
    await panel.getByRole("button", { name: "New chat" }).click();
    await panel.getByLabel("Provider").waitFor();
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await editor.click("Yes");
    await editor.answered(file, "One.");
    await panel.locator(".composer").waitFor();
    await editor.type("More");
    await editor.press("Shift+Enter");
    await editor.answered(file, "Two.");
    expect(configText()).toContain("env:ANTHROPIC_API_KEY");
    expect(configText()).not.toContain(KEY);
  });
}
