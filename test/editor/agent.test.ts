import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { calls, reply, says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";

const editor = useEditor("agent");
const lastResult = () => editor.model.requests.at(-1).body.messages.at(-1).content;
const toolNames = (request) => request.body.tools.map((tool) => tool.function.name);

async function run(text?: string) {
  const file = await editor.openChat(text);
  await editor.press("Shift+Enter");
  return file;
}

test("a model repairs a failing test: search, read, edit, run the test, commit", async () => {
  const git = (...words: string[]) => execFileSync("git", words, { cwd: editor.folder, encoding: "utf8" });
  editor.write({
    "sum.js": "exports.sum = (a, b) => a - b;\n",
    "sum.test.js":
      'require("node:assert").equal(require("./sum.js").sum(2, 3), 5);\nconsole.log("sum works");\n',
  });
  git("init", "-q");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", "sum.js", "sum.test.js");
  git("commit", "-qm", "Add sum");
  expect(() => execFileSync(process.execPath, [editor.path("sum.test.js")], { stdio: "ignore" })).toThrow();

  editor.configure({ "chatmd.preset": "autopilot" });
  editor.model.add(
    calls("search_files", { query: "exports.sum" }),
    calls("read_file", { path: "sum.js" }),
    calls("edit_file", { path: "sum.js", old_text: "a - b", new_text: "a + b" }),
    calls("run_command", { command: "node sum.test.js" }),
    calls("run_command", { command: 'git commit -am "Fix sum"' }),
    says("Fixed."),
  );
  await editor.answered(await run("# %% user\nThe test fails."), "Fixed.");

  const results = editor.model.requests.at(-1).body.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual(
    ["sum.js", "a - b", "sum.js", "sum works", "Fix sum"].map((text) => expect.stringContaining(text)),
  );
  expect(git("show", "HEAD:sum.js")).toBe("exports.sum = (a, b) => a + b;\n");
});

test("a command's output shows while it runs, with the tool in the status bar", async () => {
  editor.configure({ "chatmd.preset": "autopilot" });
  editor.model.add(calls("run_command", { command: "printf 'started-%s\\n' 42; sleep 100" }));
  await run();
  await editor.execute("chatmd.showOutput");
  await editor.page.locator(".panel .view-line", { hasText: "started-42" }).waitFor();
  expect(await editor.status().innerText()).toContain("run_command");
});

test("a plan goes over to Agent mode in one click", async () => {
  const file = await editor.openChat("# %% user\nPlan it");
  await editor.status().click();
  await editor.choose(/^Choose Mode$/);
  await editor.choose("plan");
  await eventually(() => editor.status().innerText()).toContain("test-model · plan");
  editor.model.add(
    says("1. Write it."),
    calls("write_file", { path: "planned.txt", content: "x" }),
    says("Written."),
  );
  await editor.execute("chatmd.insertNextBlock");
  await editor.click("Run the Plan in Agent Mode");
  await editor.answered(file, "Written.");
  expect(editor.model.requests.map((request) => toolNames(request).includes("write_file"))).toEqual([
    false,
    true,
    true,
  ]);
  expect(editor.read("planned.txt")).toBe("x");
});

test("the offer to run a plan does nothing once the plan has run", async () => {
  editor.model.add(says("The plan."), says("Carried out."), says("Again."));
  const file = await run('mode="plan"\n# %% user\nPlan it');
  await editor.answered(file, "The plan.");
  await editor.execute("chatmd.runPlan");
  await editor.answered(file, "Carried out.");
  await editor.click("Run the Plan in Agent Mode");
  await editor.execute("noop");
  await editor.idle();
  expect(editor.model.requests).toHaveLength(2);
});

describe("the editor's own state", () => {
  test("an edit to a file with unsaved changes keeps both, in the buffer", async () => {
    editor.write({ "draft.txt": "one 🙂\r\ntwo\r\n" });
    await editor.open("draft.txt");
    await editor.type("unsaved");
    editor.model.add(
      calls("read_file", { path: "draft.txt" }),
      calls("edit_file", { path: "draft.txt", old_text: "🙂", new_text: "🙃" }),
      says("Edited."),
    );
    await editor.answered(await run(), "Edited.");
    expect(await editor.text("draft.txt")).toBe("one 🙃\r\ntwo\r\nunsaved");
    expect(editor.read("draft.txt")).toBe("one 🙂\r\ntwo\r\n");
  });

  test("the model hears of the errors that its edit brings, and can list and show them", async () => {
    editor.write({ "data.json": '{\n  "old": nope,\n  "a": 1,\n  "b": 2\n}\n' });
    await editor.open("data.json");
    // Its own error shows that the language server has started. Another file's would not.
    await eventually(() =>
      editor.inHost(
        (vscode, path) => vscode.languages.getDiagnostics(vscode.Uri.file(path)).length,
        editor.path("data.json"),
      ),
    ).toBeGreaterThan(0);
    await editor.inHost((vscode) => vscode.commands.executeCommand("workbench.action.newGroupRight"));
    editor.model.add(
      calls("read_file", { path: "data.json" }),
      calls("edit_file", { path: "data.json", old_text: "1,", new_text: "1" }),
      calls("get_problems"),
      calls("open_file", { path: "data.json", line: 4 }),
      says("Shown."),
    );
    const file = await run();
    await editor.answered(file, "Shown.");
    const [, edited, listed] = editor.model.requests
      .at(-1)
      .body.messages.filter(({ role }) => role === "tool");
    expect(edited.content).toMatch(/New errors:\ndata\.json:4: error: Expected comma$/);
    expect(listed.content).toMatch(/data\.json:2: error/);
    const carets = await editor.inHost((vscode) =>
      vscode.window.visibleTextEditors.map(
        ({ document, selection }) => `${document.languageId}:${selection.start.line + 1}`,
      ),
    );
    expect(carets).toContain("json:4");
    expect(await editor.text()).toBe(editor.read(file));
  });

  test("a report on the old text is not taken for the answer to an edit", async () => {
    editor.write({ "checked.txt": "good" });
    await editor.open("checked.txt");
    await editor.inHost((vscode) => {
      const { document } = vscode.window.activeTextEditor;
      const found = vscode.languages.createDiagnosticCollection();
      const report = (...values) =>
        found.set(document.uri, [new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), ...values)]);
      const watcher = process
        .getBuiltinModule("fs")
        .watch(document.fileName, () => report("Old hint", vscode.DiagnosticSeverity.Hint));
      const check = (event) => event.document === document && setTimeout(report, 300, "Bad word");
      globalThis.registered.push(found, vscode.workspace.onDidChangeTextDocument(check), {
        dispose: () => watcher.close(),
      });
    });
    editor.model.add(
      calls("edit_file", { path: "checked.txt", old_text: "good", new_text: "bad" }),
      says("Heard."),
    );
    await editor.answered(await run(), "Heard.");
    expect(lastResult()).toContain("Bad word");
  });

  test("files.encoding is honoured", async () => {
    await editor.set({ "files.encoding": "windows1251" });
    editor.write({ "legacy.txt": Buffer.from([0xe4, 0xe0]) });
    editor.model.add(calls("read_file", { path: "legacy.txt" }), says("Read."));
    await editor.answered(await run(), "Read.");
    expect(lastResult()).toContain("да");
  });
});

describe("approvals", () => {
  const question = () => editor.page.locator('.monaco-editor[data-uri^="chatmd:/approvals"]');
  // The chat has a Deny of its own, in another row.
  const button = (label: string) => editor.action(new RegExp(`^${label}$`), /Allow.once/);
  const press = (label: string) => editor.act(new RegExp(`^${label}$`), /Allow.once/);
  const questionText = () =>
    editor.inHost((vscode) =>
      vscode.window.visibleTextEditors
        .find(({ document }) => document.uri.scheme === "chatmd")
        .document.getText(),
    );

  async function askToWrite(path: string) {
    editor.configure({ "chatmd.preset": "ask" });
    editor.model.add(calls("write_file", { path, content: "new line\n" }), says("Over."));
    const file = await run();
    await button("Deny").waitFor();
    return file;
  }

  test("one shows the diff and the rule, and a click allows it once", async () => {
    const file = await askToWrite("allowed.txt");
    expect(await questionText()).toMatch(/write_file allowed\.txt.*Rule: ask:write.*```diff.*\+new line/s);
    expect(existsSync(editor.path("allowed.txt"))).toBe(false);
    await press("Allow once");
    await editor.answered(file, "Over.");
    expect(editor.read("allowed.txt")).toBe("new line\n");
    await question().waitFor({ state: "detached" });
  });

  test("keys meant for the chat stay in the chat, and a denial's reason reaches the model", async () => {
    const file = await askToWrite("denied.txt");
    await editor.moveCaret(1, 2);
    await editor.type(" allow y\n");
    await editor.press("Escape");
    await eventually(editor.text).toContain("Hi allow y\n");
    await press("Deny with a reason…");
    await editor.enter("Why not", "Use another name");
    await editor.answered(file, "Over.");
    expect(lastResult()).toContain("Use another name");
    expect(existsSync(editor.path("denied.txt"))).toBe(false);
  });

  test.each<[string, () => Promise<unknown>]>([
    [
      "Enter in the list",
      () =>
        editor
          .status()
          .click()
          .then(() => editor.page.locator(".quick-input-list .focused:visible").waitFor())
          .then(() => editor.press("Enter")),
    ],
    [
      "Esc in its tab",
      () =>
        question()
          .locator(".view-line")
          .last()
          .click()
          .then(() => editor.press("Escape")),
    ],
  ])("%s denies", async (_, act) => {
    const file = await askToWrite("default.txt");
    await act();
    await editor.answered(file, "Over.");
    expect(existsSync(editor.path("default.txt"))).toBe(false);
  });

  test("cancelling the run withdraws it", async () => {
    await askToWrite("cancelled.txt");
    await editor.execute("chatmd.cancelStreaming");
    await question().waitFor({ state: "detached" });
    expect(existsSync(editor.path("cancelled.txt"))).toBe(false);
    expect(editor.model.requests).toHaveLength(1);
  });

  test("two chats ask at once, and each gets its own answer", async () => {
    editor.configure({ "chatmd.preset": "ask" });
    const write = (path: string) => calls("write_file", { path, content: "x" });
    editor.model.add(write("first.txt"), write("second.txt"), says("Over."), says("Over."));
    const first = await run();
    await button("Deny").waitFor();
    const second = await run();
    await eventually(() => editor.status().innerText()).toContain("2 approvals needed");
    await editor.status().click();
    await editor.choose("first.txt");
    await editor.choose("Allow once");
    await eventually(() => editor.read(first)).toContain("Over.");
    await press("Deny");
    await editor.answered(second, "Over.");
    expect(["first.txt", "second.txt"].map((name) => existsSync(editor.path(name)))).toEqual([true, false]);
  });

  test("always is remembered until it is revoked", async () => {
    const file = await askToWrite("always.txt");
    await press("Always allow");
    await editor.answered(file, "Over.");
    editor.model.add(calls("write_file", { path: "always.txt", content: "again" }), says("Unasked."));
    await editor.type("Again");
    await editor.press("Shift+Enter");
    await editor.answered(file, "Unasked.");
    expect(editor.read("always.txt")).toBe("again");

    await editor.start("chatmd.revokeApprovals");
    await editor.choose("");
    await editor.click("OK");
    await eventually(editor.notices).toContain("Approvals revoked: 1.");
    await askToWrite("revoked.txt");
  });

  test("a preset can be chosen, and the table shows it", async () => {
    await editor.start("chatmd.choosePreset");
    await editor.choose("autopilot");
    await eventually(editor.notices).toEqual(["The preset is now autopilot."]);
    await editor.execute("chatmd.showPermissions");
    const page = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    expect(await page.locator("strong").innerText()).toBe("autopilot");
    expect(await page.locator("tr").last().innerText()).toMatch(/(deny\s*){4}$/i);
  });
});

test("another extension's tool is switched on and called, but never with a path outside the workspace", async () => {
  editor.configure({ "chatmd.preset": "autopilot" });
  await editor.inHost((vscode) => {
    globalThis.measured = [];
    const invoke = ({ input }) => {
      globalThis.measured.push(input.options.files[0]);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart("12 lines")]);
    };
    globalThis.registered.push(vscode.lm.registerTool("probe_measure", { invoke }));
  });
  await editor.start("chatmd.chooseBridgedTools");
  await editor.page.locator(".quick-input-box input:visible").fill("probe_measure");
  await editor.choose("probe_measure");
  await editor.click("OK");
  await eventually(editor.notices).toEqual(["Tools switched on: 1."]);

  const outside = [
    "~/a.txt",
    "$HOME/a.txt",
    `${editor.home}/a.txt`,
    "../a.txt",
    `file://${editor.home}/a.txt`,
  ];
  const measure = (file: string) => calls("probe_measure", { options: { files: [file] } });
  editor.model.add(reply(...[...outside, ".env", "inside.txt"].map(measure)), says("Measured."));
  await editor.answered(await run(), "Measured.");
  expect(await editor.inHost(() => globalThis.measured)).toEqual(["inside.txt"]);
  expect(lastResult()).toBe("12 lines");
});
