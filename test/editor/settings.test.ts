import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { calls, httpError, says, startModelServer } from "../support/model-server.ts";
import { protectedServer } from "../tools/mcp/support/web-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { EVERYTHING_SERVER } from "./support/mcp.ts";

const editor = useEditor("settings", { roots: ["web", "api"] });
const KEY = "sk-test-0123456789";
const status = () => editor.status().innerText();
const configText = () => readFileSync(editor.configFile(), "utf8");
const openChat = (text = "# %% user\nHi") =>
  editor.openChat(text, `web/${Math.random().toString(36).slice(2)}.chat.md`);

async function keyedModel(...script) {
  const models = [{ id: "small" }, { id: "deep", reasoning: { supported_efforts: ["low", "high"] } }];
  const model = await startModelServer(script, { key: KEY, models });
  onTestFinished(model.close);
  return model;
}

test("of two roots with the same file, only the named one changes", async () => {
  editor.write({ "web/index.ts": "let a = 1;\n", "api/index.ts": "let a = 1;\n" });
  editor.model.add(
    calls("search_files", { query: "let a" }),
    calls("read_file", { path: "api/index.ts" }),
    calls("edit_file", { path: "api/index.ts", old_text: "1", new_text: "2" }),
    says("Changed."),
  );
  const file = await openChat();
  await editor.press("Shift+Enter");
  await editor.answered(file, "Changed.");
  expect(editor.model.requests[1].body.messages.at(-1).content).toMatch(/web\/index\.ts.*api\/index\.ts/s);
  expect([editor.read("web/index.ts"), editor.read("api/index.ts")]).toEqual([
    "let a = 1;\n",
    "let a = 2;\n",
  ]);
});

test("the workspace's settings tighten at once, and loosen only with consent, which Enter refuses", async () => {
  const setInWorkspace = (preset?: string, rules?: object) =>
    editor.inHost(
      async (vscode, values) => {
        for (const key of ["preset", "rules"])
          await vscode.workspace.getConfiguration("chatmd").update(key, values[key], false);
      },
      { preset, rules },
    );
  await setInWorkspace("full", { deny: ["write:**/*.lock"] });
  onTestFinished(() => setInWorkspace());
  const write = (path: string) => calls("write_file", { path, content: "x" });
  editor.model.add(write("web/a.lock"), write("web/a.txt"), says("Tried."));
  const file = await openChat();
  await editor.press("Shift+Enter");
  await editor.page
    .getByRole("dialog")
    .getByText(/chatmd\.preset.*full/)
    .waitFor();
  await editor.press("Enter");
  await editor.answered(file, "Tried.");
  expect(editor.read(file)).toMatch(/verdict=deny.*verdict=allow rule=review:write/s);
});

describe("configs", () => {
  test("one is added, used, tuned and removed, and its key is in no file", async () => {
    const model = await keyedModel(says("OK"), says("From the new config."), says("OK"));
    const file = await openChat();
    await editor.start("chatmd.addApiConfig");
    await editor.page.locator(".quick-input-box input").fill("Another OpenAI");
    await editor.choose("Another OpenAI-compatible");
    await editor.enter("A name", "mine");
    await editor.enter("address", model.url);
    await editor.enter("API key", KEY);
    await editor.choose("small");
    await eventually(status).toContain("small");
    expect(configText()).toContain(model.url);
    expect(configText()).not.toContain(KEY);

    await editor.start("chatmd.chooseModel");
    await editor.choose("deep");
    await eventually(status).toContain("deep");
    await editor.start("chatmd.chooseThinking");
    await editor.choose("high");
    await eventually(status).toContain("deep · high");
    await editor.execute("chatmd.insertNextBlock");
    await editor.answered(file, "From the new config.");
    expect(model.requests.at(-1).body).toMatchObject({ model: "deep", reasoning_effort: "high" });

    await editor.makeRoomForToasts();
    await editor.start("chatmd.editApiConfig");
    await editor.choose("mine");
    await editor.choose("Test the connection");
    await eventually(editor.notices).toContain('"mine" answered.');

    await editor.start("chatmd.removeApiConfig");
    await editor.choose("mine");
    await editor.page.getByRole("dialog").getByText('Remove "mine"?').waitFor();
    await editor.press("Enter");
    await editor.start("chatmd.removeApiConfig");
    await editor.choose("mine");
    await editor.click("Yes");
    await eventually(configText).not.toContain("mine");
  });

  test("with none, the status bar leads to the providers", async () => {
    editor.configure({ "chatmd.apiConfigs": {}, "chatmd.selectedConfig": undefined });
    await openChat();
    await eventually(status).toContain("No model");
    await editor.status().click();
    await editor.listed("Anthropic").first().waitFor();
  });

  test("a key in VS Code's settings works, and one click moves it to secret storage", async () => {
    const model = await keyedModel(says("Still works."));
    const file = await openChat();
    await editor.set({
      "chatmd.apiConfigs": {
        old: { type: "openai", base_url: model.url, apiKey: KEY, model_name: "old-model" },
      },
    });
    await editor.click("Move to Secret Storage");
    await eventually(() => readFileSync(`${editor.home}/user/User/settings.json`, "utf8")).not.toContain(KEY);

    await editor.open(file);
    await editor.press("Alt+M");
    await editor.press("2");
    await eventually(status).toContain("old-model");
    await editor.press("Shift+Enter");
    await editor.answered(file, "Still works.");
  });
});

describe("a failure gives one message, and loses no text", () => {
  const buttons = () => editor.page.locator(".notification-toast .monaco-button").allInnerTexts();

  test("a refused request can be tried again, and the endpoint's words make no link", async () => {
    editor.model.add(httpError(401, "Bad key. [Fix](command:workbench.action.quit)"), says("Now it works."));
    const file = await openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.notices).toEqual([expect.stringContaining("Bad key.")]);
    expect(await editor.page.locator(".notification-list-item-message a").count()).toBe(0);
    expect(await buttons()).toEqual(["Try Again", "Edit API Config"]);
    await editor.click("Try Again");
    await editor.answered(file, "Now it works.");
  });

  test("an unknown config is not reported again on each keystroke", async () => {
    await openChat('selectedConfig="gone"\n\n# %% user\nHi');
    await editor.press("Shift+Enter");
    await eventually(editor.notices).toEqual([expect.stringContaining('no config named "gone"')]);
    expect(await buttons()).toEqual(["Select API Config"]);
    await editor.execute("notifications.clearAll");
    await editor.moveCaret(0, 20);
    await editor.type("xyz");
    await eventually(editor.text).toContain('"gonexyz"\n\n# %% user\nHi');
    expect(await editor.notices()).toEqual([]);
  });

  test("a broken config file is one click away", async () => {
    editor.configure({ "chatmd.maxTokens": "many" });
    await openChat();
    await editor.press("Shift+Enter");
    await editor.click("Open Config File");
    await eventually(editor.text).toContain('"many"');
  });

  test("a read-only chat is named", async () => {
    await editor.set({ "files.readonlyInclude": { "**/*.chat.md": true } });
    await openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.notices).toEqual([expect.stringContaining("read-only")]);
    expect(editor.model.requests).toEqual([]);
  });
});

describe("MCP", () => {
  const SIGN_IN = "https://sign-in.test";

  test("a sign-in returns through the editor's own address, as it must from another machine", async () => {
    const { config, events, authority } = await protectedServer({ signInOrigin: SIGN_IN });
    // The browser's request is answered here. A page on loopback would lose its query to the editor's proxy.
    await editor.page.context().route(`${SIGN_IN}/**`, async (route) => {
      const url = route.request().url().replace(SIGN_IN, authority.origin);
      await route.fulfill({ response: await route.fetch({ url, maxRedirects: 0 }) });
    });
    editor.configure({ "chatmd.mcpServers": { remote: { url: config.url } } });
    const opened = editor.page.context().waitForEvent("page");
    await editor.start("chatmd.refreshMcpTools");
    await editor.click("Yes");
    await editor.click("Open");
    await eventually(editor.notices).toEqual([expect.stringContaining("2")]);
    const tab = await opened;
    expect([new URL(tab.url()).origin, events]).toEqual([
      new URL(editor.page.url()).origin,
      ["register", "authorization_code"],
    ]);
    await tab.close();
  });

  test("a server is added, and the diagnostics tell a working one from a dead one", async () => {
    editor.configure({
      "chatmd.mcpServers": { dead: { command: process.execPath, args: ["-e", "console.error('no luck')"] } },
    });
    await editor.start("chatmd.addMcpServer");
    await editor.enter(
      "The command",
      [EVERYTHING_SERVER.command, ...EVERYTHING_SERVER.args].map((word) => `"${word}"`).join(" "),
    );
    await editor.enter("A short name", "everything");
    await eventually(configText).toContain("everything");
    await editor.execute("chatmd.refreshMcpTools");
    await editor.click("Show Details");
    await eventually(editor.text).toMatch(/dead: .*no luck.*everything: .*stdio.*get-sum/s);
  });

  test("a prompt and a resource reach the model", async () => {
    editor.configure({ "chatmd.mcpServers": { everything: EVERYTHING_SERVER } });
    const file = await openChat("# %% user\nHelp");
    await editor.execute("chatmd.refreshMcpTools");
    await editor.start("chatmd.insertMcpPrompt");
    await editor.choose("args-prompt");
    await editor.enter("city", "杭州");
    await editor.enter("state", "");
    await eventually(editor.text).toContain("杭州");
    await editor.start("chatmd.attachMcpResource");
    await editor.choose("architecture.md");
    await eventually(editor.text).toContain("](cmdassets/");
    editor.model.add(says("Got both."));
    await editor.execute("chatmd.insertNextBlock");
    await editor.answered(file, "Got both.");
    expect(JSON.stringify(editor.model.requests[0].body.messages.at(-1))).toMatch(
      /Help.*weather in 杭州.*Architecture/,
    );
  });
});
