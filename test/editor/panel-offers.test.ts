import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { calls, hangs, reply, says, startModelServer } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { EVERYTHING_SERVER } from "./support/mcp.ts";
import { faultsIn } from "./support/pages.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("panel-offers", { roots: ["web", "api"] });
const panel = usePanel(editor);
const EXCHANGE = "# %% user\nPlant roses\n\n# %% assistant\nPlanted.\n\n# %% user\n";

async function take(typed: string, name: RegExp) {
  await panel.box().pressSequentially(typed);
  await panel.frame.getByRole("option", { name }).first().click();
}

test("problems, a folder, and one of two roots' files of one name are mentioned", async () => {
  editor.write({ "web/index.ts": "web words", "api/index.ts": "api words", "api/lib/a.txt": "a" });
  await editor.inHost((vscode, path) => {
    const problems = vscode.languages.createDiagnosticCollection();
    problems.set(vscode.Uri.file(path), [new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), "Bad thing")]);
    globalThis.registered.push(problems);
  }, editor.path("api/index.ts"));
  for (const [typed, name] of [
    ["@prob", /^Problems/],
    ["@index", /api\/index/],
    ["@lib", /^lib/],
  ] as const) {
    await take(typed, name);
    await eventually(() => panel.box().inputValue()).toMatch(new RegExp(`${typed.slice(1)}\\S* $`));
  }
  editor.model.add(
    calls("edit_file", { path: "api/index.ts", old_text: "words", new_text: "code" }),
    says("Done."),
  );
  await editor.press("Enter");
  await panel.answered("Done.");
  for (const part of ["@api/lib/", "api/index.ts:1: error: Bad thing", "Attached file: api/index.ts"])
    expect(editor.model.requests[0].raw).toContain(part);
  expect(["web", "api"].map((root) => editor.read(`${root}/index.ts`))).toEqual(["web words", "api code"]);
});

test("the thinking depths are those that the model declares, and a model can be hidden", async () => {
  const models = [{ id: "deep", reasoning: { supported_efforts: ["low", "high"] } }, { id: "plain" }];
  const server = await startModelServer([says("Deep.")], { models });
  onTestFinished(server.close);
  editor.configure({
    "chatmd.apiConfigs": { test: { type: "openai", base_url: server.url, model_name: "deep" } },
  });
  await panel.open();
  await panel.choose(/^Thinking depth/, "high");
  await panel.send("Hi");
  await panel.answered("Deep.");
  expect(server.requests[0].body.reasoning_effort).toBe("high");
  await panel.choose("Model: deep", "plain");
  await panel.button(/^Thinking depth/).click();
  await panel.find(".menu").getByText("lists no levels for plain").waitFor();

  await editor.start("chatmd.hideModels");
  await editor.choose("deep");
  await editor.page.locator(".quick-input-list").getByText("Hidden").waitFor();
  await editor.choose("Done");
  await eventually(editor.notices).toContain("Hidden models: 1.");
  await panel.button("Model: plain").click();
  await eventually(() => panel.texts("[role=menuitemradio] .label")).toEqual(["plain"]);
});

test("one of hundreds of models is found by typing in their menu", async () => {
  const models = Array.from({ length: 300 }, (_, index) => ({ id: `model-${index}` }));
  const server = await startModelServer(() => says("OK"), { models });
  onTestFinished(server.close);
  const many = { type: "openai", base_url: server.url, model_name: "model-0" };
  editor.configure({ "chatmd.apiConfigs": { many }, "chatmd.selectedConfig": "many" });
  await panel.button("Model: model-0").click();
  await panel.find(".menu input:focus").waitFor();
  await editor.type("L-217");
  await eventually(() => panel.texts(".menu-item .label")).toEqual(["model-217", "Another model…"]);
  expect(await faultsIn(panel.frame)).toEqual([]);
  await editor.press("Enter");
  await panel.button("Model: model-217").waitFor();
});

test("a template opens as a chat that waits to be sent", async () => {
  await take("/expl", /^explain/);
  editor.model.add(says("Explained."));
  await panel.button("Send this message").click();
  await panel.answered("Explained.");
  expect(editor.model.requests[0].raw).toContain("Explain this project.");
});

test("Stop does not refuse a workspace's server; its prompt is offered, and its question asked in place", async () => {
  editor.write({ "web/.mcp.json": JSON.stringify({ mcpServers: { e: EVERYTHING_SERVER } }) });
  onTestFinished(() => rmSync(editor.path("web/.mcp.json")));
  editor.configure({ "chatmd.preset": "autopilot" });
  await panel.send("Hi");
  await panel.find(".asking").getByText(".mcp.json").waitFor();
  await panel.button("Stop").click();
  await panel.find(".next-steps button").click();
  editor.model.add(says("Hello."));
  await panel.button("Yes").click();
  await panel.answered("Hello.");

  await take("/args", /args-prompt/);
  await editor.enter(/city/, "Oslo");
  await editor.enter(/state/, "");
  await eventually(() => panel.box().inputValue()).toContain("Oslo");
  const { tools } = editor.model.requests[0].body;
  const asks = tools.find((tool) => tool.function.name.endsWith("trigger-elicitation-request"));
  editor.model.add(calls(asks.function.name), says("Declined."));
  await panel.box().press("Enter");
  await panel.button("No").click();
  await panel.answered("Declined.");
  expect(editor.model.requests.at(-1).body.messages.at(-1).content).toContain("decline");
});

test("a consent that another run needs is not asked under the chat in the panel", async () => {
  editor.model.add(reply(says("Working"), hangs()), says("Hello."));
  await panel.send("First");
  await panel.frame.getByText("Working").waitFor();
  editor.write({ "api/.mcp.json": JSON.stringify({ mcpServers: { other: { command: "none" } } }) });
  onTestFinished(() => rmSync(editor.path("api/.mcp.json")));
  const second = await editor.openChat(undefined, "web/second.chat.md");
  await editor.press("Shift+Enter");
  await editor.page.locator(".monaco-dialog-box").getByText(".mcp.json").waitFor();
  expect(await panel.find(".asking").count()).toBe(0);
  await editor.click("No");
  await eventually(() => editor.read(second)).toContain("Hello.");
  await panel.button("Stop").click();
});

test("an edit under way outlives opening its chat again, and a draft a rename", async () => {
  const file = await panel.open(EXCHANGE);
  await panel.box().fill("Half a thought");
  await panel.find(".turn.assistant").getByRole("button", { name: "Edit" }).click();
  await panel.find(".turn textarea").fill("Sown.");
  await editor.inHost(
    (vscode, path) => vscode.commands.executeCommand("chatmd.openInPanel", vscode.Uri.file(path)),
    editor.path(file),
  );
  await panel.find(".composer > textarea:focus").waitFor();
  await panel.button("Save").click();
  await eventually(panel.turns).toEqual(["Plant roses", "Sown."]);

  await editor.rename(file, "web/moved.chat.md");
  editor.write({ "web/moved.chat.md": `title="Moved"\n\n${EXCHANGE}` });
  await panel.frame.getByRole("heading", { name: "Moved" }).waitFor();
  expect(await panel.box().inputValue()).toBe("Half a thought");
});

test("the editor's commands compact a chat, and hand it to a new one", async () => {
  const file = await editor.openChat(EXCHANGE, "web/roses.chat.md");
  editor.model.add(says("Roses are in."));
  await editor.start("chatmd.compact");
  await editor.enter(/./, "roses");
  await editor.answered(file, "Roses are in.");
  await editor.execute("chatmd.continueInNewChat");
  await eventually(editor.text).toMatch(
    /^title="Continued: Plant roses"\n\n# %% summary\n.*### Goal\nPlant roses/s,
  );
});

test("a web link opens with its query as it was written", async () => {
  const url = "https://docs.invalid/?q=C%2B%2B%26more";
  await editor.page.evaluate(() => {
    window.opened = [];
    window.open = (address) => void window.opened.push(address);
  });
  await panel.open(`# %% user\nWhere?\n# %% assistant\nIn [the docs](${url}).\n# %% user\n`);
  await panel.frame.getByText("the docs").click();
  await editor.click("Open");
  await eventually(() => editor.page.evaluate(() => window.opened)).toEqual([url]);
});
