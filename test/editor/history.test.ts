import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { CLI, cliEnvironment } from "../support/cli.ts";
import { calls, hangs, pause, reply, says, thinks } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";
import { faultsIn } from "./support/pages.ts";
import { usePanel } from "./support/panel.ts";

// A data folder of its own, since the budget's preview lists every chat there.
const editor = useEditor("history", { server: {} });

/** A terminal that has streamed "one" into the chat, and holds it. */
function terminalRunning(file: string) {
  editor.model.add(reply(says("one"), hangs()), says(" two"));
  const child = spawn(process.execPath, [CLI, "run", file, "-m", "Count"], {
    cwd: editor.folder,
    env: cliEnvironment(editor.home),
    stdio: "ignore",
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { ended: once(child, "exit") };
}

describe("the sidebar", () => {
  const panel = usePanel(editor);
  const titles = () => panel.texts("li .chat-entry > .ellipsis").then((all) => all.map((it) => it.trim()));
  const search = () => panel.frame.getByLabel("Search chats");
  const backToChat = () => panel.find(".page-header button").click();
  beforeEach(() => editor.set({ "files.simpleDialog.enable": true }));

  test("renames, pins, archives, deletes, undoes, moves and exports a chat", async () => {
    editor.model.add(says("It was the cookie."));
    await panel.send("Why does login fail?");
    await panel.answered("cookie");
    editor.write({ "newer.chat.md": "# %% user\nNewer\n" });
    await panel.button("Chats").click();
    await panel.choose("Actions for Why does login fail?", "Rename");
    await panel.frame.getByLabel("Title").fill("Login");
    await editor.press("Enter");
    await panel.choose("Actions for Login", "Pin");
    // A row that moves loses its open menu.
    await panel.find(".chat-entry .codicon-pinned").waitFor();
    await panel.choose("Actions for Newer", "Archive");
    await eventually(titles).toEqual(["Login"]);
    await panel.button("Archived").click();
    await panel.choose("Actions for Newer", "Restore");
    await panel.button("Current").click();
    await eventually(titles).toEqual(["Login", "Newer"]);

    await panel.choose("Actions for Login", "Delete");
    await eventually(titles).toEqual(["Newer"]);
    expect(await faultsIn(panel.frame)).toEqual([]);
    await panel.button("Undo").click();
    await panel.choose("Actions for Login", "Move into the workspace…");
    await editor.answerSaveDialog("login.chat.md");
    await eventually(() => existsSync(editor.path("login.chat.md"))).toBe(true);
    await panel.button(/^Login .*login.chat.md/).waitFor();
    await panel.choose("Actions for Login", "Export…");
    await editor.choose(/^HTML/);
    await editor.answerSaveDialog("login-2.html");
    await eventually(editor.notices).toContainEqual(expect.stringContaining("Exported to"));
    expect(editor.read("login-2.html")).toContain("<p>It was the cookie.</p>");
    await editor.click("Open");
    await eventually(editor.text).toBe(editor.read("login-2.html"));
    await backToChat();
  });

  test("a hit leads to its turn, far above the end", async () => {
    const turn = (index: number) =>
      `# %% user\nQuestion ${index}\n\n# %% assistant\n${index === 20 ? "答案在缓存里" : "No."}\n\n`;
    editor.write({
      "long.chat.md": `${Array.from({ length: 60 }, (_, index) => turn(index)).join("")}# %% user\n`,
    });
    await panel.button("Chats").click();
    await search().fill("缓存");
    await panel.find("mark").waitFor();
    expect(await faultsIn(panel.frame)).toEqual([]);
    await panel.find("mark").click();
    const top = () => panel.find(".turn.found").evaluate((it) => it.getBoundingClientRect().top);
    await eventually(top).toSatisfy((pixels) => pixels > 0 && pixels < 300);
    expect(await panel.find(".turn.found").innerText()).toContain("答案在缓存里");
  });

  test("a budget says what it would delete, and a no deletes nothing", async () => {
    editor.model.add(says("Kept."));
    await panel.send("Keep me");
    await panel.answered("Kept.");
    await panel.choose(/^More/, "Settings");
    await panel.frame.getByLabel("Disk budget for chats, in MB").last().fill("0.00001");
    await panel.button("Preview and apply…").click();
    await editor.page.locator(".monaco-dialog-box").getByText("Keep me").waitFor();
    await editor.click("No");
    await panel.button("Clear all local data…").click();
    await editor.page.locator(".monaco-dialog-box").getByText("These stay").waitFor();
    await editor.click("No");
    await backToChat();
    await eventually(panel.turns).toEqual(["Keep me", "Kept."]);
    expect(existsSync(join(editor.home, ".local/share/chatmd/limits.json"))).toBe(false);
  });

  test("watches a terminal's run, and takes it over", async () => {
    editor.write({ "shared.chat.md": "# %% user\n" });
    await editor.inHost(
      (vscode, path) => vscode.commands.executeCommand("chatmd.openInPanel", vscode.Uri.file(path)),
      editor.path("shared.chat.md"),
    );
    const { ended } = terminalRunning("shared.chat.md");
    await eventually(panel.turns).toEqual(["Count", "one"]);
    await panel.button("Take over").click();
    await panel.answered("one two");
    expect(await ended).toEqual([130, null]);
  });
});

test("the editor watches a terminal's run, and Shift+Enter offers to take it over", async () => {
  const file = await editor.openChat("# %% user\n");
  const { ended } = terminalRunning(file);
  await eventually(editor.text).toMatch(/one$/);
  await editor.press("Shift+Enter");
  await editor.click("Take over");
  await editor.answered(file, "one two");
  expect(await ended).toEqual([130, null]);
  await eventually(editor.text).toBe(editor.read(file));
});

test.each([
  ["thinks, with nothing saved", false, reply(thinks("Half a thought"), hangs()), "Half a thought", ""],
  ["streams", true, reply(says("Half a reply"), hangs()), "Half a reply", ""],
  [
    "runs a command",
    true,
    calls("run_command", { command: "echo x >> runs; sleep 20" }),
    "Error: interrupted",
    "x\n",
  ],
])("an extension host that is killed while it %s loses nothing", async (_, saves, step, kept, runs) => {
  editor.configure({ "chatmd.preset": "full", "chatmd.autoSaveAfterStreaming": saves });
  editor.write({ runs: "" });
  const file = await editor.openChat();
  // The save that opens a run must not catch the reply's first words.
  const opened = () => saves && eventually(() => editor.read(file)).toContain("# %% assistant");
  editor.model.add(reply(pause(opened), step), says(" The end."));
  await editor.press("Shift+Enter");
  await eventually(async () => (runs ? editor.read("runs") : await editor.text())).toContain(runs || kept);
  const killed = await editor.hostId();
  process.kill(killed, "SIGKILL");
  const onDisk = editor.read(file);
  await editor.page.reload();
  await editor.hostAfter(killed);
  expect(onDisk).not.toContain(kept);

  editor.configure({ "chatmd.preset": "full" });
  await editor.open(file);
  await eventually(() => editor.read(file)).toContain(kept);
  expect(editor.model.requests).toHaveLength(1);
  await editor.execute("chatmd.resumeStreaming");
  await editor.answered(file, "The end.");
  expect([editor.read(file).split(kept).length - 1, editor.read("runs")]).toEqual([1, runs]);
});
