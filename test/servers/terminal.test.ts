import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, cliEnvironment, cliProject } from "../support/cli.ts";
import { calls, hangs, pause, reply, says } from "../support/model-server.ts";
import { npmServer } from "../support/project.ts";

/** The CLI in a real terminal, of a tmux server that this test alone uses. */
function inTerminal(project, ...args) {
  return inShell(project, `trap : INT; ${[process.execPath, CLI, ...args].join(" ")}; echo "exit $?"`);
}

function inShell(project, line) {
  const options = { cwd: project.root, env: cliEnvironment(project.home), encoding: "utf8" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", join(project.home, "tmux"), ...words], options);
  tmux("new-session", "-d", "-x", "160", "-y", "200", "sh", "-c", `${line}; sleep 60`);
  onTestFinished(() => void tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p", "-J").trimEnd();
  return {
    screen,
    chat: () => /This chat is (\S+)/.exec(screen())[1],
    hangUp: () => tmux("respawn-pane", "-k", "sleep", "60"),
    styledScreen: () => tmux("capture-pane", "-p", "-e"),
    /** Waits for the screen to end like this, and presses the keys. */
    async after(ending, ...keys) {
      await vi.waitFor(() => expect(screen()).toMatch(ending), 10_000);
      if (keys.length > 0) tmux("send-keys", ...keys);
    },
    /** With `-p`, it is marked as a paste, as most terminals do. */
    paste(text, ...flags) {
      tmux("set-buffer", text);
      tmux("paste-buffer", ...flags);
    },
  };
}

/** By then, a line break that counted as Enter would have sent the message. */
const ENTER_TAKEN_MS = 200;
const write = (path) => calls("write_file", { path, content: "new" });
const ASKS = (path) => new RegExp(`\\+\\+\\+ \\S*${path}[^→]*Allow\\? \\[N\\]$`);

test("Enter denies, a reason reaches the model, y allows once, and a allows until revoked", async () => {
  const script = [write("a"), write("b"), write("c"), write("d"), write("e"), says("Done.")];
  const project = await cliProject({ script });
  const terminal = inTerminal(project, "run", "a.chat.md", "-m", "Go", "--preset", "ask");
  await terminal.after(ASKS("a"), "Enter");
  await terminal.after(ASKS("b"), "not that one", "Enter");
  await terminal.after(ASKS("c"), "y", "Enter");
  await terminal.after(ASKS("d"), "a", "Enter");
  await terminal.after(/Done\.\n3 files changed.*\nexit 0$/);
  expect(terminal.screen()).toContain("rule ask:write");
  expect([..."abcde"].filter((name) => existsSync(join(project.root, name)))).toEqual([..."cde"]);
  expect(project.results()[1]).toContain("not that one");
  expect((await project.chatmd(["permissions"])).stdout).toMatch(/\n1\. /);
  await project.chatmd(["permissions", "revoke", "1"]);
  expect((await project.chatmd(["permissions"])).stdout).toContain("No approval is remembered");
});

test("Ctrl+C at an approval cancels the run", async () => {
  const project = await cliProject({ script: [write("a")] });
  const terminal = inTerminal(project, "run", "a.chat.md", "-m", "Go", "--preset", "ask");
  await terminal.after(ASKS("a"), "C-c");
  await terminal.after(/exit 130$/);
  expect(project.results()).toEqual([expect.stringContaining("cancelled")]);
});

test("bare chatmd talks: a paste is one message, Ctrl+C stops a reply, and Ctrl+D leaves", async () => {
  const project = await cliProject({ script: [reply(says("\x1b[2JHalf"), hangs()), says(" done")] });
  const terminal = inTerminal(project);
  await terminal.after(/›$/);
  terminal.paste("one\ntwo");
  await terminal.after(/two$/, "Enter");
  await terminal.after(/\\u001b\[2JHalf$/, "C-c");
  await terminal.after(/Cancelled.*›$/s, "/resume", "Enter");
  await terminal.after(/done\s+›$/, "C-d");
  await terminal.after(/exit 0$/);
  expect(project.server.requests[0].body.messages.at(-1).content).toBe("one\ntwo");
});

test("a long line that is pasted during a run arrives whole, and can be corrected", async () => {
  const project = await cliProject({ script: [reply(says("Half"), hangs()), says("UNRELATED")] });
  const terminal = inTerminal(project, "Go");
  await terminal.after(/Half$/);
  terminal.paste(`${"长".repeat(2000)}短短`);
  await terminal.after(/Half\n» 长{76}短短$/, "BSpace", "BSpace", "okay");
  await terminal.after(/Half\n» 长{76}okay$/, "Enter");
  await terminal.after(/Queued for later/, "C-c");
  await terminal.after(/›$/);
  expect(readFileSync(terminal.chat(), "utf8")).toContain(`${"长".repeat(2000)}okay`);
});

test("a message is typed and corrected on a row of its own, and the reply goes on above it", async () => {
  const typing = () => terminal.after(/one$/, "stop it").then(() => terminal.after(/one\n» stop it$/));
  const words = reply(says("one"), pause(typing), says(" two\nthree\nfour"), hangs());
  const terminal = inTerminal(await cliProject({ script: [words, says("UNRELATED")] }), "Go");
  await terminal.after(/\none\n two\nthree\n» stop it$/, "Left", "Left", "BSpace", "BSpace", "w ");
  await terminal.after(/\none\n two\nthree\n» stow it$/, "C-e", "C-u");
  await terminal.after(/\none\n two\nthree\nfour$/, "next", "Enter");
  await terminal.after(/\nfour\n» next\n+Queued for later: next$/, "C-c");
  await terminal.after(/›$/);
});

test("a paste lands at the cursor, and Ctrl+Z and fg keep the line", async () => {
  const project = await cliProject({ script: [says("Done.")] });
  const terminal = inShell(project, `set -m; ${process.execPath} ${CLI}; echo suspended; read line; fg`);
  await terminal.after(/›$/, "fix  now");
  await terminal.after(/now$/, "Left", "Left", "Left", "Left", "这个 bug");
  await terminal.after(/› fix 这个 bug now$/, "C-z");
  await terminal.after(/suspended$/, "Enter");
  await terminal.after(/suspended\n.*› fix 这个 bug now$/s, "s", "Enter");
  await terminal.after(/Done\.\s+›$/);
  expect(project.server.requests[0].body.messages.at(-1).content).toBe("fix 这个 bugs now");
});

test("neither a paste's last line break nor Alt+Enter sends, and Tab completes a command", async () => {
  const project = await cliProject({ script: [says("Done.")] });
  const terminal = inTerminal(project);
  await terminal.after(/›$/, "/pre");
  await terminal.after(/pre$/, "Tab");
  await terminal.after(/› \/preset$/, "C-u");
  terminal.paste("\tone\n", "-p");
  await setTimeout(ENTER_TAKEN_MS);
  await terminal.after(/one$/, "two", "M-Enter");
  await setTimeout(ENTER_TAKEN_MS);
  await terminal.after(/one\ntwo$/, "three", "Enter");
  await terminal.after(/Done\.\s+›$/);
  expect(project.server.requests.map(({ body }) => body.messages.at(-1).content)).toEqual([
    "\tone\ntwo\nthree",
  ]);
});

test("a wait for the model is counted on the last row, which the reply then takes", async () => {
  const counted = () => terminal.after(/\nWaiting for the model, \d+ s$/);
  const terminal = inTerminal(await cliProject({ script: [reply(pause(counted), says("Here."))] }), "Go");
  await terminal.after(/chat\.md\nHere\.\s+›$/);
});

test("a terminal that closes during a run cancels it, and leaves no lock or process", async () => {
  const settings = { mcpServers: { all: npmServer("everything") } };
  const terminal = inTerminal(await cliProject({ settings, script: [reply(says("Half"), hangs())] }), "Go");
  await terminal.after(/Half$/);
  const chat = terminal.chat();
  const lock = join(dirname(chat), ".chat.chat.md.lock");
  const { pid } = JSON.parse(readFileSync(lock, "utf8"));
  terminal.hangUp();
  // With no parent left to collect it, it may stay a zombie.
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout;
  await vi.waitFor(() => expect(state()).toMatch(/^$|^Z/), 10_000);
  expect(existsSync(lock)).toBe(false);
  expect(readFileSync(chat, "utf8")).toMatch(/Half\n.*stop=cancelled/);
});

test("a half-typed message outlasts a question and the end of the run", async () => {
  let goOn: () => void;
  const asking = reply(
    says("Half"),
    pause(new Promise<void>((resolve) => (goOn = resolve))),
    calls("write_file", { path: "a.txt", content: "a" }),
  );
  const project = await cliProject({ script: [asking, says("Written."), says("Sure.")] });
  const terminal = inTerminal(project, "Go", "--preset", "ask");
  await terminal.after(/Half$/, "and th");
  await terminal.after(/Half\n» and th$/);
  goOn();
  await terminal.after(/Allow\?.*$/, "y", "Enter");
  await terminal.after(/Written.*› and th$/s, "en?", "Enter");
  await terminal.after(/Sure\.\s+›$/);
  expect(project.server.requests[2].body.messages.at(-1).content).toBe("and then?");
});

test("a reply's Markdown is styled as it streams, and a pipe gets it as it is", async () => {
  const text = "# Plan\n- **Run** `it` now";
  const project = await cliProject({ script: [reply(says(text), hangs()), says(text)] });
  const terminal = inTerminal(project, "Go");
  await terminal.after(/\nPlan\n• Run it now$/);
  expect(terminal.styledScreen()).toContain("\x1b[1mRun");
  expect((await project.chatmd(["Go"])).stdout).toBe(`${text}\n`);
  // A run that is still going would write in its folder while that is being removed.
  await terminal.after(/now$/, "C-c");
  await terminal.after(/›$/);
});

test("login never shows the key", async () => {
  const project = await cliProject();
  project.configure({
    apiConfigs: { chat: { type: "openai", base_url: project.server.url, model_name: "m" } },
  });
  const terminal = inTerminal(project, "login", "chat");
  await terminal.after(/key.*:$/is, "typed-secret", "Enter");
  await terminal.after(/exit 0$/);
  expect(terminal.screen()).not.toContain("typed-secret");
});

test("what is typed during a run steers it or waits in the queue, and a question takes a choice", async () => {
  const slow = calls("run_command", { command: "until [ -e go ]; do sleep 0.02; done" });
  const question = calls("ask_user", { question: "Which?", choices: ["Red", "Blue"] });
  const project = await cliProject({
    script: [reply(slow, write("a")), says("RELATED"), question, says("Steered."), says("Later.")],
  });
  const terminal = inTerminal(project, "Go", "--preset", "full");
  await terminal.after(/done$/, "/later second task", "Enter");
  await terminal.after(/1\. \[later\] second task$/, "do not write", "Enter");
  await terminal.after(/Joins the task: do not write$/);
  writeFileSync(join(project.root, "go"), "");
  await terminal.after(/2\. Blue\nYour answer:$/, "2", "Enter");
  await terminal.after(/Steered\.\n› second task\nLater\.\s+›$/);
  expect(project.server.requests[3].body.messages.at(-1).content).toBe("Blue");
  expect(existsSync(join(project.root, "a"))).toBe(false);
});

test("what is typed just as a run ends is answered", async () => {
  const typing = () => terminal.after(/Half$/, "Next", "Enter");
  const script = ({ body }) => {
    if (!body.tools) return says("UNRELATED");
    return body.messages.length === 2 ? reply(says("Half"), pause(typing)) : says("Answered.");
  };
  const terminal = inTerminal(await cliProject({ script }), "Go");
  await terminal.after(/Answered\.\s+›$/);
});

test("Ctrl+C drops a half-typed message, and no slash command goes to the model", async () => {
  const project = await cliProject({ script: [reply(says("Half"), hangs())] });
  const terminal = inTerminal(project);
  await terminal.after(/›$/, "never mind");
  await terminal.after(/mind$/, "C-c");
  await terminal.after(/mind\n›$/, "/mod plan", "Enter");
  await terminal.after(/no command or skill \/mod.*\n›$/, "Go", "Enter");
  await terminal.after(/Half$/, "/mode plan", "Enter");
  await terminal.after(/only between runs.*$/, "C-c");
  await terminal.after(/Cancelled.*\s+›$/, "C-c");
  await terminal.after(/exit 0$/);
  expect(project.server.requests.map(({ body }) => body.messages.at(-1).content)).toEqual(["Go"]);
});

test("a conversation reviews and rewinds its own changes", async () => {
  const project = await cliProject({ script: [write("a"), says("Done.")] });
  const terminal = inTerminal(project, "Go");
  await terminal.after(/changed.*\s+›$/, "/changes --diff", "Enter");
  await terminal.after(/\+new\s+›$/, "/rewind", "Enter");
  await terminal.after(/1\. Go\n.*:$/, "1", "Enter");
  await terminal.after(/\[y\/N\]$/, "y", "Enter");
  await terminal.after(/"\/rewind --undo" takes this back\.\n›$/);
  expect(existsSync(join(project.root, "a"))).toBe(false);
});

test("/config wins over the config that the chat and --profile named", async () => {
  const project = await cliProject({ script: [says("Done.")], chat: 'selectedConfig="chat"\n# %% user\n' });
  const terminal = inTerminal(project, "a.chat.md", "--profile", "responses");
  await terminal.after(/›$/, "/config", "Enter");
  await terminal.after(/leave:$/, "anthropic", "Enter");
  await terminal.after(/›$/, "Go", "Enter");
  await terminal.after(/Done\.\s+›$/);
  expect(project.server.requests.map(({ protocol }) => protocol)).toEqual(["anthropic"]);
});

test("Ctrl+C at a question about the workspace's settings cancels the run, and is no lasting refusal", async () => {
  const files = { ".vscode/settings.json": '{"chatmd.preset": "autopilot"}' };
  const project = await cliProject({ files, script: [says("Done.")] });
  const terminal = inTerminal(project, "Go");
  await terminal.after(/\[y\/N\]$/, "C-c");
  await terminal.after(/Cancelled.*\s+›$/, "/resume", "Enter");
  await terminal.after(/resume[^›]*\[y\/N\]$/, "n", "Enter");
  await terminal.after(/Done\.\s+›$/);
  expect(project.server.requests).toHaveLength(1);
});
