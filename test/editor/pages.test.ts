import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { lockChat } from "../../src/storage/lock.ts";
import { workspaceKey } from "../../src/storage/workspace-record.ts";
import { says, startModelServer } from "../support/model-server.ts";
import { writeFiles } from "../support/scratch.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { EVERYTHING_SERVER } from "./support/mcp.ts";
import { faultsIn, openSidebar } from "./support/pages.ts";

const editor = useEditor("pages");
const KEY = "sk-test-0123456789";
let panel: Frame;

const config = () => JSON.parse(readFileSync(editor.configFile(), "utf8"));
const button = (name: string | RegExp) => panel.getByRole("button", { name, exact: true });
const field = (name: string) => panel.getByLabel(name, { exact: true });
const focused = () =>
  panel.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

async function openSettings() {
  await button("More").press("Enter");
  await tabTo(/^Settings$/, "ArrowDown");
  await editor.press("Enter");
  await panel.getByRole("table").waitFor();
}

async function tabTo(name: RegExp, key = "Tab") {
  for (let presses = 0; !name.test(await focused()); presses++) {
    expect(presses, `${key} never reached ${name}`).toBeLessThan(30);
    await editor.press(key);
  }
}

beforeEach(async () => {
  panel = await openSidebar(editor);
  await panel.locator("textarea:focus").waitFor();
});

test("a config is edited and tested, and its key never comes back to the page", async () => {
  const model = await startModelServer(() => says("OK"), {
    key: KEY,
    models: [{ id: "small" }, { id: "big" }],
  });
  onTestFinished(model.close);
  await panel.evaluate(() => {
    window.heard = [];
    addEventListener("message", ({ data }) => window.heard.push(JSON.stringify(data)));
  });
  await openSettings();
  await button(new RegExp(`^test.*${new URL(editor.model.url).port}`)).click();
  await field("Address").fill(model.url);
  await button("Test").click();
  await panel.getByRole("alert").getByText("401").waitFor();

  await field("API key").fill(KEY);
  await button(/^Available models/).click();
  await button("Refresh the list").click();
  await button("big").click();
  await button("Hide small from the model menu").click();
  await button("Headers (0)").click();
  await button("Add a header").click();
  await field("Header name").fill("X-Team");
  await field("Value").fill("web");
  await button("Save").click();
  await eventually(() => config()["chatmd.apiConfigs"]).toEqual({
    test: { type: "openai", base_url: model.url, model_name: "big", headers: { "X-Team": "web" } },
  });

  await button("Save").waitFor({ state: "detached" });
  await button(/^test.*big/).click();
  await button("Test").click();
  await panel.getByText("big answered.").waitFor();
  expect(model.requests.at(-1).headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-team": "web" });
  await button(/^Available models/).click();
  await button("Show small in the model menu").waitFor();
  expect(await field("API key").inputValue()).toBe("");
  const heard = await panel.evaluate(() => window.heard.join());
  expect(heard).toContain("X-Team");
  expect(heard).not.toContain(KEY);
});

test("the language switches at once, and what was typed stays", async () => {
  await openSettings();
  await button("Add a server").click();
  await field("Name").fill("half typed");
  await field("Language").selectOption("zh-CN");
  await panel.getByRole("heading", { name: "设置", exact: true }).waitFor();
  // The policy's own words, which come from the extension.
  await panel.getByRole("rowheader", { name: "危险命令" }).waitFor();
  expect(await field("名称").inputValue()).toBe("half typed");
  expect(await panel.locator("html").getAttribute("lang")).toBe("zh-CN");
  expect(config()["chatmd.language"]).toBe("zh-CN");

  await editor.set({ "chatmd.language": "en" });
  await panel.getByRole("rowheader", { name: "Dangerous command" }).waitFor();
  expect(await field("Name").inputValue()).toBe("half typed");
});

test("by keyboard alone, a rule is added, an approval revoked and a server started", async () => {
  const approvals = `.local/share/chatmd/workspaces/${workspaceKey([editor.folder])}/approvals.json`;
  writeFiles(editor.home, { [approvals]: JSON.stringify({ a: "Run make" }) });
  await openSettings();
  await tabTo(/^Rules/);
  await editor.press("Enter");
  await tabTo(/^Verdict$/);
  await editor.type("D");
  await tabTo(/^Rule$/);
  await editor.type("run:git push\n");
  await button("Remove run:git push").waitFor();
  expect(config()["chatmd.rules"]).toEqual({ deny: ["run:git push"] });

  await tabTo(/^Remembered approvals/);
  await editor.press("Space");
  await tabTo(/^Revoke: Run make/);
  await editor.press("Enter");
  await button("Remembered approvals (0)").waitFor();
  expect(readFileSync(join(editor.home, approvals), "utf8")).toBe("{}");

  await tabTo(/^Add a server/);
  await editor.press("Enter");
  await tabTo(/^Name$/);
  await editor.type("all");
  await tabTo(/^Command or address$/);
  await editor.type(
    `${[EVERYTHING_SERVER.command, ...EVERYTHING_SERVER.args].map((it) => `"${it}"`).join(" ")}\n`,
  );
  await button(/^all Starts when needed/).waitFor();
  await eventually(focused).toBe("Add a server");
  await editor.press("Shift+Tab");
  await editor.press("Shift+Tab");
  await editor.press("Enter");
  await button(/^all Running · stdio · \d+ tools/).waitFor();
});

test("the chat list follows the files, filters, and opens or continues a chat", async () => {
  const reply =
    "# %% assistant\nIt was the cookie.\n<!-- chatmd in=11000 cached=9000 out=1000 cost=0.05 -->\n";
  editor.write({ "login.chat.md": `# %% user\nWhy does login fail?\n${reply}` });
  await button("Chats").click();
  await panel.getByText("0.012M").hover();
  await eventually(() => panel.locator(".hover-card").innerText()).toMatch(/11,000.*9,000.*1,000.*\$0\.05/s);

  editor.write({ "docs/notes.chat.md": 'title="Release notes"\n# %% user\nHi\n' });
  const unlock = lockChat(editor.path("docs/notes.chat.md"));
  onTestFinished(unlock);
  await button(/^Release notes Running/).waitFor();
  unlock();
  await button(/^Release notes \d/).waitFor();

  await field("Search chats").fill("LOGIN");
  await eventually(() => panel.getByRole("listitem").count()).toBe(1);
  await button("Actions for Why does login fail?").click();
  await panel.getByRole("menuitem", { name: "Open as file" }).click();
  await eventually(editor.text).toContain("It was the cookie.");
  await field("Search chats").press("ArrowDown");
  await editor.press("Enter");
  await panel.getByText("It was the cookie.").waitFor();

  await button("Chats").click();
  await field("Search chats").clear();
  await button("Actions for Why does login fail?").click();
  await panel.getByRole("menuitem", { name: "Continue this task in a new chat" }).click();
  await button("Chats").click();
  await eventually(() => panel.getByRole("listitem").count()).toBe(3);
});

test("a path in a reply opens its file at the line, and code is inserted there", async () => {
  const reply = "See `only.ts:2`.\n\n```ts\nconst $1 = 0;\n```";
  editor.write({
    "src/deep/only.ts": "one\n\nthree\n",
    "path.chat.md": `# %% user\nWhere?\n# %% assistant\n${reply}`,
  });
  await button("Chats").click();
  await button(/^Where/).click();
  await panel.getByRole("link", { name: "only.ts:2" }).click();
  await eventually(editor.text).toBe("one\n\nthree\n");
  await button("Insert at the cursor").click();
  await eventually(editor.text).toBe("one\nconst $1 = 0;\nthree\n");
});

test.each(["Default Light Modern", "Default Dark Modern", "Default High Contrast"])(
  "axe finds nothing serious on the pages in %s",
  async (theme) => {
    const broken = { type: "openai", base_url: "http://example.com" };
    await editor.set({ "workbench.colorTheme": theme, "chatmd.apiConfigs": { broken } });
    editor.configure({ "chatmd.rules": { ask: ["run:make"] }, "chatmd.mcpServers": { empty: {} } });
    editor.write({
      ".agents/skills/deploy/SKILL.md": "---\ndescription: Ships it\n---\nRun it.",
      ".agents/skills/open/SKILL.md": "---\nname: open",
      "bad.chat.md": Buffer.of(0xc3, 0x28),
    });
    const kind = theme.includes("Contrast") ? "high-contrast" : theme.split(" ")[1].toLowerCase();
    await panel.locator(`body.vscode-${kind}`).waitFor();

    await openSettings();
    for (const name of [/^broken/, /^Rules \(1/, /^empty/, "Add a server"]) await button(name).click();
    await button("deploy").waitFor();
    expect(await faultsIn(panel)).toEqual([]);

    await button("Back to the chat").click();
    await button("Chats").click();
    await button("Actions for bad.chat.md").click();
    expect(await faultsIn(panel)).toEqual([]);
  },
);
