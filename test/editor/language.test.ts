import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call, lines, result } from "../app/language/sample.ts";
import { calls, hangs, pause, reply, says, thinks } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";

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

const action = (title: string | RegExp) =>
  editor.page.locator(".codelens-decoration > :visible", { hasText: title });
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
  editor.write({ "notes.txt": "Attached words" });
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

  await editor.page.locator(".view-line", { hasText: "Fix" }).getByText("notes.txt").hover();
  await editor.page.locator(".monaco-hover", { hasText: /Attached.words/ }).waitFor();

  await editor.openChat(WORKED, "plain.md");
  await editor.moveCaret(0, 0);
  await editor.execute("cursorTop");
  await eventually(onScreen).toContain("thought 1");
  expect(await styleOf(/user/, "color")).toBe(await styleOf(/assistant/, "color"));
  expect(await action(/./).count()).toBe(0);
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

test("completion leads from a key to its value, and from a call to its tool and parameters", async () => {
  const accept = async (label: string) => {
    await editor.page
      .locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: label })
      .waitFor();
    await editor.press("Tab");
  };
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
  await action("Send").click();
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
    await action("Retry").click();
    await eventually(editor.text).toBe("# %% user\nHi\n\n# %% assistant\nNew half");
    await action("Stop").click();
    await action(/Show.request/).click();
    await eventually(editor.text).toContain('"messages"');
    await action("Continue").click();
    await editor.answered(file, "New half and the rest.");
  });

  test("run a call, and allow or deny it", async () => {
    editor.configure({ "chatmd.preset": "ask" });
    editor.model.add(calls("write_file", { path: "denied.txt", content: "No" }), says("Done."));
    const file = await editor.openChat(
      `# %% user\nHi\n# %% assistant\n${call("write_file", { path: "allowed.txt", content: "Yes" })}\n`,
    );
    await action(/Run.this.call/).click();
    await action(/Allow:.*allowed/).click();
    await editor.page
      .locator(".codelens-decoration", { hasText: /Allow:.*denied/ })
      .getByText("Deny")
      .click();
    await editor.answered(file, "Done.");
    expect([editor.read("allowed.txt"), existsSync(editor.path("denied.txt"))]).toEqual(["Yes", false]);
  });

  test("drop a queued message, and run the rest", async () => {
    const queued = (text) =>
      `\n# %% user\n${text}\n<!-- chatmd queued=later -->\n\n# %% assistant\n<!-- chatmd waiting -->\n`;
    editor.model.add(says("Kept."));
    const file = await editor.openChat(ANSWERED + queued("Keep me") + queued("Lose me"));
    await editor.page
      .locator(".codelens-decoration", { hasText: /Move.up/ })
      .getByText("Drop")
      .click();
    await eventually(editor.text).not.toContain("Lose me");
    await action(/Move.up/).waitFor({ state: "detached" });
    await action(/Run.the.queue/).click();
    await editor.answered(file, "Kept.");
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
    await action(/draft.txt.has.changed/).click();
    await action(/draft.txt.has.changed/).waitFor({ state: "detached" });
    await editor.open(file);
    await editor.type("And now?");
    await editor.press("Shift+Enter");
    await editor.answered(file, "Again.");
    expect(JSON.stringify(editor.model.requests[1].body)).toContain("second draft");
    await eventually(() => action(/Rewind.to/).count()).toBe(2);
    await action(/Rewind.to/)
      .last()
      .click();
    await editor.choose("Files and chat");
    await editor.click("Rewind");
    await eventually(editor.text).toMatch(/Read\..*And now\?\s*$/s);
  });

  test("branch, follow the link back, and compare", async () => {
    await editor.openChat(`${ANSWERED}More\n`, "tree.chat.md");
    await editor.page
      .locator(".codelens-decoration", { hasText: "1,290" })
      .getByText(/Branch.from/)
      .click();
    await action(/From.tree.chat.md/).waitFor();
    expect(await editor.text()).toMatch(/Old answer[^#]*# %% user\n$/);
    await action(/From.tree.chat.md/).click();
    await action(/Branch:.tree.branch1/).waitFor();
    await action("Compare").click();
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
    await action(/Ask.another/).click();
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
    await eventually(onScreen).toContain("early 79");
    await editor.execute("scrollPageUp");
    await eventually(onScreen).not.toContain("early 79");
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
    await eventually(onScreen).toContain("halfway");
    await editor.execute("scrollPageUp");
    await eventually(onScreen).not.toContain("halfway");
    more.open();
    await editor.answered(file, "to the end");
    await editor.page.waitForTimeout(400);
    expect(await onScreen()).not.toContain("halfway");
  });

  test("has its long thinking folded, and is taken back by one undo", async () => {
    editor.model.add(says("One", " two."), reply(thinks(lines(15, "thought")), says("Three", " four.")));
    const file = await editor.openChat("# %% user\n");
    const before = [];
    for (const [question, answer] of [
      ["First", "One two."],
      ["Second", "Three four."],
    ]) {
      await editor.type(question);
      await eventually(editor.text).toContain(question);
      before.push(await editor.text());
      await editor.press("Shift+Enter");
      await editor.answered(file, answer);
    }
    await eventually(onScreen).toMatch(/^(?!.*thought).*Three four/s);
    await editor.press("Control+Z");
    await eventually(editor.text).toBe(`${before[1]}\n\n# %% assistant\n`);
  });
});
