import { expect, test } from "vitest";
import { says } from "../support/model-server.ts";
import { eventually, tap, useEditor } from "./support/fixture.ts";

const editor = useEditor("walkthrough");
const step = (title: string) => editor.page.locator(".getting-started-step", { hasText: title });
const isTicked = async (title: string) => (await step(title).locator(".codicon.complete").count()) > 0;

async function dismissList(item: string) {
  await editor.listed(item).first().waitFor();
  await editor.press("Escape");
  await editor.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  await editor.execute("noop");
}

test("the walkthrough ticks a step only when it is done, and leads to a first reply", async () => {
  editor.configure({ "chatmd.apiConfigs": {}, "chatmd.selectedConfig": undefined });
  editor.model.add(says("OK"), says("Welcome."));
  // A narrow page leaves out the steps' own pages.
  await editor.execute("workbench.action.closeSidebar");
  await editor.start("welcome.showAllWalkthroughs");
  await editor.choose("Get started with ChatMD Agent");

  await editor.click("Add API Config");
  await dismissList("Anthropic");
  expect(await isTicked("Connect a model")).toBe(false);
  await editor.click("Add API Config");
  await editor.page.locator(".quick-input-box input").fill("Another OpenAI");
  await editor.choose("Another OpenAI-compatible");
  await editor.enter("A name", "mine");
  await editor.enter("address", editor.model.url);
  await editor.enter("API key", "");
  await editor.choose("test-model");
  await eventually(() => isTicked("Connect a model")).toBe(true);

  await tap(step("Decide what it may do"));
  await editor.click("Choose Permission Preset");
  await dismissList("autopilot");
  expect(await isTicked("Decide what it may do")).toBe(false);
  await editor.click("Choose Permission Preset");
  await editor.choose("review");
  await eventually(() => isTicked("Decide what it may do")).toBe(true);

  await tap(step("Ask in a file"));
  await editor.page
    .frameLocator("iframe.webview")
    .frameLocator("#active-frame")
    .getByText("A link attaches a file")
    .waitFor();
  await editor.click("New Chat");
  await editor.page.locator('.monaco-editor.focused[data-uri$=".chat.md"]').waitFor();
  await editor.type("Hi");
  await editor.press("Shift+Enter");
  await eventually(editor.text).toContain("Welcome.");
  await editor.idle();
});
