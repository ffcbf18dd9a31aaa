import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { call, lines, result } from "../app/language/sample.ts";
import { calls, hangs, pause, reply, says, thinks } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";
import { openSidebar } from "./support/pages.ts";

// The workspace lies behind a link, as the temp folder does on macOS.
beforeAll(() => {
  const { home } = inject("codeServer");
  mkdirSync(join(home, "language-target"));
  symlinkSync("language-target", join(home, "language"));
});
const editor = useEditor("language");

const ANSWERED =
  "# %% user\nHi\n\n# %% assistant\nOld answer.\n<!-- chatmd model=m in=1290 out=61 cost=0.0041 -->\n\n# %% user\n";
const WORKED = `# %% user
Fix [it](notes.txt)

# %% assistant
## %% thinking
${lines(12, "thought")}
## %% text
## Plan
${call("write_file", { path: "a.py", content: `"""A"""\n# A comment\n${lines(12, "code")}` })}
<!-- chatmd model=m -->

${result(`<img src="https://images.invalid/a.png">\n${lines(12, "output")}`)}
# %% assistant
Done, **boldly**. ![far](https://images.invalid/b.png)
\`\`\`js
let one;
\`\`\`

# %% user
`;

const { act, action } = editor;
const onScreen = async () =>
  (await editor.page.locator(".view-line").allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
const tabs = () =>
  editor.inHost((vscode) => vscode.window.tabGroups.all.map(({ activeTab }) => activeTab?.label));
const problems = () =>
  editor.inHost((vscode) =>
    vscode.languages
      .getDiagnostics(vscode.window.activeTextEditor.document.uri)
      .map(({ code, range }) => `${code} ${range.start.line}`),
  );

const styleOf = (text: RegExp, property: string) =>
  editor.page
    .locator(".view-line > span > span", { hasText: text })
    .first()
    .evaluate((span, name) => getComputedStyle(span)[name], property);

test("a chat is coloured, folded and outlined, and other Markdown is not", async () => {
  await editor.openChat(WORKED);
  await eventually(onScreen).toMatch(/^(?!.*(?:thought|code|output) \d).*Done/s);
  await editor.execute("cursorTop");
  await eventually(onScreen).toContain("Fix");
  expect(await onScreen()).not.toContain("thought");
  expect(await onScreen()).toMatch(/^(?=.*write_file)(?=.*a\.py)(?=.*let one)/s);
  await eventually(() => styleOf(/chatmd.model/, "opacity")).toBe("0.7");
  const colours = await Promise.all(
    [/user/, /assistant/, /tool_execute/].map((role) => styleOf(role, "color")),
  );
  expect(new Set(colours).size).toBe(3);
  await editor.moveCaret(1, 0);
  await editor.page.locator(".monaco-breadcrumb-item", { hasText: "Fix it" }).waitFor();

  // Markdown's own folding of a fence.
  const fence = WORKED.split("\n").indexOf("```js");
  await editor.moveCaret(fence, 0);
  await eventually(async () => {
    const folds = await editor.inHost((vscode) =>
      vscode.commands.executeCommand(
        "vscode.executeFoldingRangeProvider",
        vscode.window.activeTextEditor.document.uri,
      ),
    );
    return folds.map(({ start }) => start);
  }).toContain(fence);

  await editor.openChat(WORKED, "plain.md");
  await editor.moveCaret(0, 0);
  await editor.execute("cursorTop");
  await eventually(onScreen).toContain("thought 1");
  expect(await styleOf(/user/, "color")).toBe(await styleOf(/assistant/, "color"));
  const offered = await editor.inHost((vscode) =>
    vscode.commands.executeCommand(
      "vscode.executeCodeLensProvider",
      vscode.window.activeTextEditor.document.uri,
    ),
  );
  expect(offered).toEqual([]);
});

test("a hover previews an attachment, an image and a stored result", async () => {
  const hoverOver = async (text: string) => {
    await editor.press("Escape");
    await editor.page.locator(".view-line").getByText(text, { exact: true }).hover();
  };
  const shown = editor.page.locator(".monaco-hover:visible");
  editor.write({
    "notes.txt": "Attached words",
    "icon.png": readFileSync("media/icon.png"),
    "cmdassets/long.txt": lines(50, "stored"),
  });
  await editor.openChat(
    `# %% user\n![picture](icon.png)\n\n# %% assistant\n${call("list_files")}\n${result("[Stored](cmdassets/long.txt)")}\n# %% user\n[words](notes.txt)\n`,
  );
  await action("Send").waitFor();
  await hoverOver("words");
  await shown.filter({ hasText: /Attached.words/ }).waitFor();
  await hoverOver("picture");
  await eventually(() =>
    shown.locator("img").evaluateAll((images) => images.map((it) => it.naturalWidth > 0)),
  ).toEqual([true]);
  await hoverOver("Stored");
  await shown.filter({ hasText: /stored.19.*30.more.lines/s }).waitFor();
});

test("the preview is a conversation that loads nothing from afar, for chats only", async () => {
  const preview = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await editor.openChat(WORKED);
  await editor.execute("markdown.showPreviewToSide");
  await eventually(() => preview.locator("summary").allInnerTexts()).toEqual(["Thinking", "write_file a.py"]);
  expect(await preview.locator("details[open], img, h1").count()).toBe(0);
  expect(await preview.locator(".call pre").textContent()).toContain("<img src=");
  expect(await preview.locator(".hljs-keyword").innerText()).toBe("let");
  await editor.execute("workbench.action.focusFirstEditorGroup");
  await editor.openChat("# %% user\n<u>Plain</u>", "other.md");
  await eventually(() => preview.locator("h1, u").allInnerTexts()).toEqual(["%% user", "Plain"]);
});

async function accept(label: string) {
  await editor.page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: label }).waitFor();
  await editor.press("Tab");
}

test("completion offers a link's files and the config's models", async () => {
  editor.write({ "src/my cart.ts": "" });
  await editor.openChat('model="old"\n\n# %% user\nSee ');
  await action("Send").waitFor();
  await editor.type("[it](mycart");
  await accept("src/my cart.ts");
  await editor.moveCaret(0, 'model="'.length);
  await editor.execute("editor.action.triggerSuggest");
  await accept("test-model");
  await eventually(editor.text).toBe('model="test-model"\n\n# %% user\nSee [it](<src/my cart.ts>)');
});

test("completion leads from a key to its value, and from a call to its tool and parameters", async () => {
  await editor.openChat("\n# %% user\nHi\n");
  await action("Send").waitFor();
  await editor.type("# %% sys");
  await accept("# %% system");
  await editor.type("\n# %% assistan");
  await editor.page.locator(".suggest-widget.visible").waitFor();
  // The list is gone by the time that Enter would send.
  await editor.type("t");
  await editor.page.locator(".suggest-widget.visible").waitFor({ state: "detached" });
  await editor.inHost((vscode) => vscode.commands.executeCommand("type", { text: "\n" }));
  await editor.type("<");
  await accept("<cmd:tool_call>");
  await editor.type("read_f");
  await accept("read_file");
  await editor.press("End");
  await editor.type("\n");
  await eventually(editor.text).toContain("</cmd:tool_name>\n\n");
  await editor.type("<");
  await accept("path");
  await editor.moveCaret(0, 0);
  await editor.type("sel");
  await editor.execute("editor.action.triggerSuggest");
  await accept("selectedConfig");
  await accept("test");
  await eventually(editor.text).toMatch(/^selectedConfig="test"\n/);
  expect(await editor.text()).toContain(call("read_file", { path: "" }));
});

test("a fault has a quick fix, and an edit above the last reply tells of the cache", async () => {
  editor.model.add(says("Hello."));
  const file = await editor.openChat(`${ANSWERED.replace("# %% assistant", "# %% asistant")}More`);
  await eventually(problems).toEqual(["mistyped-marker 3"]);
  await editor.inHost(async (vscode) => {
    const { uri } = vscode.window.activeTextEditor.document;
    const [fix] = await vscode.commands.executeCommand(
      "vscode.executeCodeActionProvider",
      uri,
      new vscode.Range(3, 6, 3, 6),
      "quickfix",
    );
    await vscode.workspace.applyEdit(fix.edit);
  });
  await eventually(problems).toEqual([]);
  await act("Send");
  await editor.answered(file, "Hello.");
  await editor.moveCaret(4, 0);
  await editor.type("An ");
  await eventually(problems).toEqual(["cache-loss 3"]);
});

describe("the actions", () => {
  test("retry, stop and continue a reply, and show its figures and the request", async () => {
    editor.model.add(reply(says("New half"), hangs()), says(" and the rest."));
    const file = await editor.openChat(ANSWERED);
    await action(/m.·.1,290.in.·.61.out.·.\$0\.0041/).waitFor();
    await act("Retry");
    await eventually(editor.text).toBe("# %% user\nHi\n\n# %% assistant\nNew half");
    await act("Stop");
    await act(/Show.request/);
    await eventually(editor.text).toContain('"messages"');
    await act("Continue");
    await editor.answered(file, "New half and the rest.");
  });

  test("run a call, and allow or deny it", async () => {
    editor.configure({ "chatmd.preset": "ask" });
    editor.model.add(calls("write_file", { path: "denied.txt", content: "No" }), says("Done."));
    const file = await editor.openChat(
      `# %% user\nHi\n# %% assistant\n${call("write_file", { path: "allowed.txt", content: "Yes" })}\n`,
    );
    await act(/Run.this.call/);
    await act(/Allow:.*allowed/);
    await act("Deny", /Allow:.*denied/);
    await editor.answered(file, "Done.");
    expect([editor.read("allowed.txt"), existsSync(editor.path("denied.txt"))]).toEqual(["Yes", false]);
  });

  test("answer a question, whose choices stay text", async () => {
    const choices = ["Use $(date)", "Use $(git describe)"];
    editor.model.add(calls("ask_user", { question: "Which stamp?", choices }), says("Stamped."));
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await act("Answer");
    await eventually(() => editor.status().innerText()).toContain("Answer needed");
    const listed = async () =>
      (await editor.listed().allInnerTexts()).map((label) => label.replaceAll("\u200b", ""));
    await eventually(listed).toEqual([...choices, "Answer in your own words…"]);
    await editor.choose("date");
    await editor.answered(file, "Stamped.");
    expect(editor.model.requests[1].body.messages.at(-1).content).toContain("Use $(date)");
  });

  test("drop and move queued messages, change their lane, and run them", async () => {
    const queued = (text) =>
      `\n# %% user\n${text}\n<!-- chatmd queued=later -->\n\n# %% assistant\n<!-- chatmd waiting -->\n`;
    const queue = async () =>
      Array.from(
        (await editor.text()).matchAll(/(\w+)\n.*queued=(\w+)/g),
        ([, text, lane]) => `${text} ${lane}`,
      );
    editor.model.add(says("One."), says("Two."));
    const file = await editor.openChat(ANSWERED + ["A", "B", "C"].map(queued).join(""));
    await editor.execute("cursorTop");
    await act("Drop", /Run.the.queue/);
    await eventually(queue).toEqual(["B later", "C later"]);
    await eventually(() => action("Drop").count()).toBe(2);
    await act(/Join.the.task/, /Move.up/);
    await eventually(queue).toEqual(["B later", "C steer"]);
    await act(/Move.up/, /Run.afterwards/);
    await eventually(queue).toEqual(["C steer", "B later"]);
    await act(/Run.afterwards/, /Run.the.queue/);
    await eventually(queue).toEqual(["C later", "B later"]);
    await act(/Run.the.queue/);
    await editor.answered(file, "Two.");
    expect(editor.model.requests.map(({ body }) => body.messages.at(-1).content)).toEqual(["C", "B"]);
  });

  test("refresh a changed attachment, and rewind", async () => {
    editor.write({ "draft.txt": "first draft" });
    editor.model.add(
      reply(
        says("Read."),
        pause(() => editor.write({ "draft.txt": "second draft" })),
      ),
      says("Again."),
    );
    const file = await editor.openChat("# %% user\nSee [it](draft.txt)");
    await editor.press("Shift+Enter");
    await act(/draft.txt.has.changed/);
    await action(/draft.txt.has.changed/).waitFor({ state: "detached" });
    await editor.open(file);
    await editor.type("And now?");
    await editor.press("Shift+Enter");
    await editor.answered(file, "Again.");
    expect(JSON.stringify(editor.model.requests[1].body)).toContain("second draft");
    await eventually(() => action(/Rewind.to/).count()).toBe(2);
    await act(/Rewind.to/);
    await editor.choose("Files and chat");
    await editor.click("Rewind");
    await eventually(editor.text).toMatch(/Read\..*And now\?\s*$/s);
  });

  test("branch, follow the link back, and compare", async () => {
    await editor.openChat(`${ANSWERED}More\n`, "tree.chat.md");
    await act(/Branch.from/, "1,290");
    await action(/From.tree.chat.md/).waitFor();
    expect(await editor.text()).toMatch(/Old answer[^#]*# %% user\n$/);
    await act(/From.tree.chat.md/);
    await action(/Branch:.tree.branch1/).waitFor();
    expect(
      await editor.inHost((vscode) =>
        vscode.window.tabGroups.activeTabGroup.tabs.map(({ input }) => input.uri.fsPath),
      ),
    ).toEqual(["tree.chat.md", "tree.branch1.chat.md"].map(editor.path));
    await act("Compare");
    await eventually(tabs).toEqual(["tree.chat.md ↔ tree.branch1.chat.md"]);
  });

  test("ask two other models at once, side by side and with no tool that writes", async () => {
    const config = (model_name) => ({ type: "openai", base_url: editor.model.url, model_name });
    editor.configure({ "chatmd.apiConfigs": { test: config("m"), one: config("m1"), two: config("m2") } });
    const both = gate();
    editor.model.add(
      reply(pause(both.opened), says("An opinion.")),
      reply(pause(both.open), says("An opinion.")),
    );
    await editor.openChat(ANSWERED, "ask.chat.md");
    await act(/Ask.another/);
    await editor.choose("one");
    await editor.choose("two");
    await editor.click("OK");
    for (const number of [1, 2]) await editor.answered(`ask.branch${number}.chat.md`, "An opinion.");
    expect(await tabs()).toEqual(["ask.chat.md", "ask.branch1.chat.md", "ask.branch2.chat.md"]);
    const bodies = editor.model.requests.map(({ body }) => body);
    expect(bodies.map(({ model }) => model).sort()).toEqual(["m1", "m2"]);
    expect(JSON.stringify(bodies)).not.toMatch(/"write_file"|Old answer/);
  });
});

describe("a reply", () => {
  /** Until the extension has heard that the end is in view, it may reveal it again, and so undo a scroll. */
  async function scrollUpFrom(lastWords: string) {
    await eventually(onScreen).toContain(lastWords);
    const endIsInView = ({ window: { activeTextEditor: shown } }) =>
      shown.document.offsetAt(shown.visibleRanges.at(-1).end) === shown.document.getText().length;
    await eventually(() => editor.inHost(endIsInView)).toBe(true);
    await editor.execute("scrollPageUp");
    await eventually(onScreen).not.toContain(lastWords);
  }

  test("is followed in an editor that opens in the middle of its run", async () => {
    const opened = gate();
    editor.model.add(reply(says("Early."), pause(opened.opened), says(`\n${lines(80, "late")}`), hangs()));
    const sidebar = await openSidebar(editor);
    editor.write({ "midway.chat.md": 'title="Midway"\n\n# %% user\n' });
    await editor.inHost(
      (vscode, path) => vscode.commands.executeCommand("chatmd.openInPanel", vscode.Uri.file(path)),
      editor.path("midway.chat.md"),
    );
    await sidebar.getByRole("heading", { name: "Midway" }).waitFor();
    await sidebar.locator(".composer > textarea").fill("Hi");
    await sidebar.locator(".composer > textarea").press("Enter");
    await eventually(() => editor.read("midway.chat.md")).toContain("Early.");
    await editor.open("midway.chat.md");
    opened.open();
    await eventually(onScreen).toContain("late 79");
    await editor.execute("workbench.action.closeAuxiliaryBar");
  });

  test("is followed until the person scrolls away, and again once they are back", async () => {
    const [away, back] = [gate(), gate()];
    editor.model.add(
      reply(
        says(lines(80, "early")),
        pause(away.opened),
        says(`\n${lines(20, "middle")}`),
        pause(back.opened),
        says(`\n${lines(80, "late")}`),
      ),
    );
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await scrollUpFrom("early 79");
    away.open();
    await eventually(editor.text).toContain("middle 19");
    // Longer than any of the timers that could scroll.
    await editor.page.waitForTimeout(600);
    expect(await onScreen()).not.toMatch(/early 79|middle/);
    await editor.execute("scrollEditorBottom");
    await eventually(onScreen).toContain("middle 19");
    back.open();
    await editor.answered(file, "late 79");
    await eventually(onScreen).toContain("late 79");
  });

  test("lets the person scroll up within its last paragraph", async () => {
    const more = gate();
    editor.model.add(
      reply(says(`${"word ".repeat(1500)}halfway`), pause(more.opened), says(" and on", " to the end")),
    );
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await scrollUpFrom("halfway");
    more.open();
    await editor.answered(file, "to the end");
    await editor.page.waitForTimeout(400);
    expect(await onScreen()).not.toContain("halfway");
  });

  test("has its long thinking folded, and is taken back by one undo", async () => {
    const saved = gate();
    editor.model.add(
      says("One", " two."),
      reply(pause(saved.opened), thinks(lines(15, "thought")), says("Three", " four.")),
    );
    const file = await editor.openChat("# %% user\n");
    await editor.type("First");
    await editor.press("Shift+Enter");
    await editor.answered(file, "One two.");
    await editor.type("Second");
    await eventually(editor.text).toContain("Second");
    const before = await editor.text();
    await editor.press("Shift+Enter");
    await editor.asked(2);
    saved.open();
    await editor.answered(file, "Three four.");
    await eventually(onScreen).toMatch(/^(?!.*thought).*Three four/s);
    await editor.press("Control+Z");
    await eventually(editor.text).toBe(`${before}\n\n# %% assistant\n`);
    await editor.press("Control+Z");
    await eventually(editor.text).toBe(before);
  });

  test("with tools, is taken back a step at a time", async () => {
    const [first, second] = [gate(), gate()];
    editor.configure({ "chatmd.preset": "autopilot" });
    editor.model.add(
      reply(
        pause(first.opened),
        says("Let me", " look."),
        calls("run_command", { command: "until [ -e saved ]; do sleep 0.05; done" }),
      ),
      reply(pause(second.opened), says("All", " there.")),
    );
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await editor.asked(1);
    first.open();
    // A result that overtook the save of its call would be taken back together with it.
    await eventually(() => editor.read(file)).toContain("</cmd:tool_call>");
    editor.write({ saved: "" });
    await editor.asked(2);
    second.open();
    await editor.answered(file, "All there.");
    const undo = () => editor.execute("undo").then(() => editor.text());
    expect(await undo()).toMatch(/Let me look.*<\/tool_result>.*# %% assistant\n$/s);
    // The save of a result may fall before the next marker, or after it.
    const text = await undo();
    expect(/<\/tool_result>\n<!--.*-->\n+$/.test(text) ? await undo() : text).toMatch(
      /Let me look.*<\/cmd:tool_call>\n<!--[^\n]*-->\n$/s,
    );
    expect(await undo()).toBe("# %% user\nHi\n\n# %% assistant\n");
  });

  test("keeps a call that waits in view, when its approval narrows the editor", async () => {
    const asked = gate();
    editor.configure({ "chatmd.preset": "ask" });
    editor.model.add(reply(says(lines(60, "word ".repeat(14))), pause(asked.opened), calls("list_files")));
    await editor.openChat();
    await editor.press("Shift+Enter");
    await eventually(onScreen).toContain("59");
    asked.open();
    await editor.action("Allow once").waitFor();
    await editor.action("Allow:").waitFor();
    await eventually(onScreen).toContain("list_files");
  });
});
