import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, cliEnvironment } from "../support/cli.ts";
import { calls, hangs, httpError, pause, reply, says, thinks, uses } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";
import { faultsIn } from "./support/pages.ts";
import { usePanel } from "./support/panel.ts";

const editor = useEditor("panel");
const panel = usePanel(editor);
const sent = () => editor.model.requests.at(-1).body.messages.slice(1);
const tabs = () => editor.inHost((vscode) => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).length);
const exchange = (question: string, answer: string) =>
  `# %% user\n${question}\n\n# %% assistant\n${answer}\n\n`;
const TWO_EXCHANGES = `${exchange("One?", "First.")}${exchange("Two?", "Second.")}# %% user\n`;

async function act(turn: number, action: string) {
  const article = panel.find(".turn").nth(turn);
  await article.hover();
  await article.getByRole("button", { name: action }).click();
}

describe("a run", () => {
  test("a first message makes a chat and opens no tab; thinking is folded, and tokens are shown", async () => {
    const thought = gate();
    editor.model.add(
      reply(
        thinks("Let me see."),
        pause(thought.opened),
        says("Hello."),
        uses({ input: 12_000, output: 345 }),
      ),
    );
    await panel.send("Hi\n# %% assistant\n[not a file](gone.txt)");
    await eventually(() => panel.texts("summary")).toEqual(["Thinking…"]);
    thought.open();
    await panel.answered("Hello.");

    expect(sent()).toEqual([{ role: "user", content: "Hi\n# %% assistant\n[not a file](gone.txt)" }]);
    expect(await panel.texts("summary")).toEqual(["Thought for 11 characters"]);
    await panel.find(".reply-footer").getByText("0.012M").hover();
    expect(await panel.find(".reply-footer .hover-card").innerText()).toMatch(
      /Input\s+12,000.*Output\s+345/s,
    );
    expect(await tabs()).toBe(0);
    expect(await panel.openAsFile()).toContain("Hello.");
  });

  test("one approval is denied and one allowed, in place, and the step keeps the record", async () => {
    editor.configure({ "chatmd.preset": "ask" });
    editor.model.add(
      calls("write_file", { path: "no.txt", content: "no\n" }),
      reply(says("Then this one."), calls("write_file", { path: "yes.txt", content: "yes\n" })),
      says("Done."),
    );
    await panel.send("Write");
    await panel.find(".asking .added").getByText("+no").waitFor();
    expect((await panel.texts(".asking button")).slice(0, 2)).toEqual(["Deny", "Allow once"]);
    expect(await faultsIn(panel.frame)).toEqual([]);
    expect(await tabs()).toBe(0);
    await panel.button("Deny with a reason…").click();
    await editor.type("Use yes.txt");
    await editor.press("Enter");
    await panel.find(".asking .added").getByText("+yes").waitFor();
    await panel.button("Allow once").click();
    await panel.answered("Done.");

    expect([existsSync(editor.path("no.txt")), editor.read("yes.txt")]).toEqual([false, "yes\n"]);
    expect(JSON.stringify(sent())).toContain("They said: Use yes.txt");
    expect(await panel.texts(".outcome")).toEqual(["Denied", "+1 −0"]);
    await panel.find(".step summary").last().click();
    await panel.find(".step-detail").waitFor();
    expect(await panel.find(".step-detail").innerText()).toMatch(
      /\+yes.*You allowed it.*ask:write.*yes\.txt/s,
    );
  });

  test("while the panel is hidden, a notice and a badge say that a run waits", async () => {
    editor.configure({ "chatmd.preset": "ask" });
    const hidden = gate();
    editor.model.add(reply(pause(hidden.opened), calls("list_files")), says("Listed."));
    await panel.send("List");
    await panel.button("Stop").waitFor();
    await editor.execute("workbench.action.closeAuxiliaryBar");
    hidden.open();
    await eventually(editor.notices).toEqual([expect.stringContaining("A run is waiting for your answer")]);
    await editor.click("Show");
    await editor.page.locator(".part.auxiliarybar .badge-content", { hasText: "1" }).waitFor();
    await panel.button("Allow once").click();
    await panel.answered("Listed.");
  });

  test("Stop keeps what came, and Resume goes on from there", async () => {
    editor.model.add(reply(says("The first half"), hangs()), says(" and the second."));
    await panel.send("Tell");
    await panel.frame.getByText("The first half").waitFor();
    await panel.button("Stop").click();
    expect(await editor.model.requests[0].ended).toBe("closed");
    await panel.frame.getByText("Stopped").waitFor();
    await panel.button("Resume").click();
    await panel.answered("The first half and the second.");
  });

  test("a failure is shown in place, and the message is not lost", async () => {
    editor.model.add(httpError(400, "No such luck."), says("Better."));
    await panel.send("Try");
    await panel.find(".notice.error").getByText("No such luck.").waitFor();
    await panel.button("Try again").click();
    await panel.answered("Better.");
    expect(await panel.turns()).toEqual(["Try", "Better."]);
  });

  test("a reload in mid-run keeps the reply so far and the draft, and runs nothing", async () => {
    editor.model.add(reply(says("Before the reload"), hangs()), says(", and after."));
    await panel.send("Tell");
    await panel.frame.getByText("Before the reload").waitFor();
    await panel.box().fill("An unsent thought");
    await editor.page.locator(".part.editor").click();
    // No person reloads within the moment that a keystroke takes to reach the extension.
    await eventually(panel.savedDrafts).toContain("An unsent thought");
    await panel.reload();

    await eventually(panel.turns).toEqual(["Tell", "Before the reload"]);
    expect(await panel.box().inputValue()).toBe("An unsent thought");
    await panel.button("Resume").waitFor();
    expect(editor.model.requests).toHaveLength(1);
    await panel.button("Resume").click();
    await panel.answered("Before the reload, and after.");
  });

  test("two chats run at once, and one that waits is pointed out", async () => {
    const asking = gate();
    editor.model.add(
      reply(pause(asking.opened), calls("ask_user", { question: "Which?", choices: ["Red", "Blue"] })),
      says("The other."),
      says("Blue it is."),
    );
    await panel.send("Paint");
    await eventually(() => editor.model.requests.length).toBe(1);
    await panel.open();
    await panel.send("Meanwhile");
    await panel.answered("The other.");
    asking.open();
    await panel.button("Show").click();
    await panel.button("Blue").click();
    await panel.answered("Blue it is.");
    expect(sent().at(-1)).toMatchObject({ role: "tool", content: "Blue" });
  });

  test("what was opened, selected and scrolled to stays while the reply streams", async () => {
    const [more, rest] = [gate(), gate()];
    const lines = (name: string) =>
      Array.from({ length: 40 }, (_, index) => `${name} ${index}.\n\n`).join("");
    editor.model.add(
      calls("list_files"),
      reply(says(lines("Early")), pause(more.opened), says(lines("Late")), pause(rest.opened)),
    );
    await panel.send("Go");
    const inView = (text: string) =>
      panel.frame.getByText(text).evaluate((line) => line.getBoundingClientRect().top < innerHeight);
    await eventually(() => inView("Early 39.")).toBe(true);
    await panel.find(".step summary").click();
    await panel.find(".step-detail").waitFor();
    await panel.frame.getByText("Early 0.").selectText();
    const view = () =>
      panel.frame.evaluate(() => [document.querySelector(".scroller").scrollTop, `${getSelection()}`.trim()]);
    const before = await view();
    more.open();
    rest.open();
    await panel.answered("Late 39.");
    expect(await view()).toEqual([before[0], "Early 0."]);
    expect(await panel.find(".step-detail").count()).toBe(1);
    await panel.button("Go to the latest").click();
    await eventually(() => inView("Late 39.")).toBe(true);
  });
});

describe("one file, several views", () => {
  test("opened as a file in mid-run, the chat goes on in both, and an edit there shows at once", async () => {
    const opened = gate();
    const words = Array.from({ length: 60 }, (_, index) => ` w${index}`);
    const slowly = (word: string) =>
      reply(
        says(word),
        pause(() => new Promise((go) => setTimeout(go, 20))),
      );
    editor.model.add(reply(says("Start"), pause(opened.opened), ...words.map(slowly)), says("Again."));
    await panel.send("Count");
    await panel.frame.getByText("Start").waitFor();
    opened.open();
    await panel.openAsFile();
    await panel.answered(`Start${words.join("")}`);
    await eventually(editor.text).toContain(`Start${words.join("")}\n`);

    await editor.press("Control+End");
    await editor.type("Typed in the file");
    await eventually(async () => (await panel.turns()).at(-1)).toBe("Typed in the file");
    await editor.press("Shift+Enter");
    await panel.answered("Again.");
    expect(await panel.openAsFile()).toBe(await editor.text());
    expect(await editor.notices()).toEqual([]);
  });

  test("a chat that the terminal runs is shown live, and takes no message meanwhile", async () => {
    const seen = gate();
    editor.model.add(reply(says("From the"), pause(seen.opened), says(" terminal.")));
    const file = await panel.open();
    const options = { cwd: editor.folder, env: cliEnvironment(editor.home), stdio: "ignore" } as const;
    const child = spawn(process.execPath, [CLI, "run", file, "-m", "Hello"], options);
    onTestFinished(() => void child.kill());
    await eventually(panel.turns).toEqual(["Hello", "From the"]);
    await panel.frame.getByText("Running elsewhere").waitFor();
    await panel.send("Me too");
    await panel.find(".app > .notice").getByText("running in a terminal").waitFor();
    expect(await panel.box().inputValue()).toBe("Me too");
    await panel.button("Dismiss").click();
    seen.open();
    await eventually(panel.turns).toEqual(["Hello", "From the terminal."]);
    await panel.frame.getByText("Running elsewhere").waitFor({ state: "detached" });
  });

  test("a long chat shows its newest turns, and older ones on scrolling up", async () => {
    await panel.open(Array.from({ length: 1000 }, (_, index) => exchange(`Q${index}`, `A${index}`)).join(""));
    const first = await panel.turns();
    expect([first.length, first.at(-1)]).toEqual([12, "A999"]);
    await panel.find(".scroller").hover();
    await eventually(async () => {
      await editor.page.mouse.wheel(0, -400);
      return panel.turns();
    }).toContain("Q980");
  });

  test("a reply of 2 MB is drawn at its end, and elsewhere as it is scrolled to", async () => {
    const paragraphs = Array.from({ length: 20_000 }, (_, index) => `Line ${index}: ${"word ".repeat(18)}`);
    await panel.open(`${exchange("Go", paragraphs.join("\n\n"))}# %% user\n`);
    const line = (index: number) => panel.frame.getByText(`Line ${index}:`);
    const topOf = (index: number) => line(index).evaluate((it) => Math.round(it.getBoundingClientRect().top));
    await eventually(() => topOf(19_999)).toBeLessThan(800);
    const drawn = () => panel.find(".markdown > p").count();
    const atFirst = await drawn();
    expect(atFirst).toBeLessThan(1000);

    // What is being read stays in place while the part above it comes in.
    const first = 20_000 - atFirst;
    const top = await line(first).evaluate((it) => {
      it.scrollIntoView();
      return Math.round(it.getBoundingClientRect().top);
    });
    await eventually(drawn).toBeGreaterThan(atFirst);
    expect(Math.abs((await topOf(first)) - top)).toBeLessThan(2);

    await panel.find(".scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
    await eventually(() => topOf(0)).toBeGreaterThan(0);
    expect(await drawn()).toBeLessThan(2000);
  });

  test("a search hit far above the end is shown with its neighbours, and the end is one click away", async () => {
    const asked = (index) => (index === 5 ? "Where are the gooseberries?" : `Q${index}`);
    await panel.open(Array.from({ length: 500 }, (_, index) => exchange(asked(index), `A${index}`)).join(""));
    await panel.button("Chats").click();
    await panel.frame.getByLabel("Search chats").fill("gooseberries");
    await panel.find("mark").click();
    await panel.find(".turn.found").hover();
    await panel.find(".turn.found").getByLabel("Retry").click();
    await panel.frame.getByText("Retrying removes 494 later messages").waitFor();
    await panel.button("Cancel").click();
    expect((await panel.turns()).length).toBeLessThan(60);
    await eventually(async () => {
      await editor.page.mouse.wheel(0, 400);
      return panel.turns();
    }).toContain("Q30");
    await panel.button("Go to the latest").click();
    await eventually(async () => (await panel.turns()).at(-1)).toBe("A499");
  });

  test("the panel follows a chat whose folder is renamed", async () => {
    editor.write({ "old/moved.chat.md": exchange("Q", "A") });
    await editor.inHost(
      async (vscode, from, to) => {
        await vscode.commands.executeCommand("chatmd.openInPanel", vscode.Uri.file(`${from}/moved.chat.md`));
        const edit = new vscode.WorkspaceEdit();
        edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
        await vscode.workspace.applyEdit(edit);
      },
      editor.path("old"),
      editor.path("new"),
    );
    editor.write({ "new/moved.chat.md": exchange("Q", "Moved") });
    await eventually(panel.turns).toEqual(["Q", "Moved"]);
  });

  test("after a run, the page keeps no timer or animation and hears nothing", async () => {
    await panel.frame.evaluate(() => {
      window.ticks = 0;
      addEventListener("message", () => window.ticks++);
      for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
        const schedule = window[name];
        window[name] = (action, ms) => schedule(() => ++window.ticks && action(), ms);
      }
    });
    editor.model.add(calls("list_files"), says("Listed."));
    await panel.send("List");
    await panel.answered("Listed.");
    const quietSecond = async () => {
      const before = await panel.frame.evaluate(() => window.ticks);
      await editor.page.waitForTimeout(1200);
      return panel.frame.evaluate(
        (before) => [before > 0, window.ticks - before, document.getAnimations().length],
        before,
      );
    };
    await eventually(quietSecond).toEqual([true, 0, 0]);
  });
});

describe("turns", () => {
  test("a reply can be reworded, and stays text; a turn can be deleted", async () => {
    const file = await panel.open(TWO_EXCHANGES);
    await act(1, "Edit");
    await panel.find(".text-editor textarea").fill("Changed.\n# %% user\nNot a turn");
    await editor.press("Enter");
    await eventually(() => editor.read(file)).toContain("Changed.\n# %%% user\nNot a turn");
    await act(2, "Delete");
    await panel.find(".card").getByRole("button", { name: "Delete" }).click();
    await eventually(() => panel.find(".turn").count()).toBe(3);
    expect(editor.read(file)).not.toContain("Two?");
    expect(await tabs()).toBe(0);
  });

  test("retrying asks again, and asks first if later messages would go", async () => {
    await panel.open(TWO_EXCHANGES);
    editor.model.add(says("Second, anew."), says("First, anew."));
    await act(3, "Retry");
    await panel.answered("Second, anew.");
    await act(1, "Retry");
    await panel.find(".card").getByRole("button", { name: "Retry" }).click();
    await panel.answered("First, anew.");
    expect(await panel.turns()).toEqual(["One?", "First, anew."]);
    expect(sent()).toEqual([{ role: "user", content: "One?" }]);
  });

  test("a branch is a file beside its source, and each links to the other", async () => {
    const file = await panel.open(TWO_EXCHANGES);
    await act(1, "Branch from here");
    await eventually(panel.turns).toEqual(["One?", "First."]);
    await panel.button(`From ${file}`).click();
    await eventually(panel.turns).toEqual(["One?", "First.", "Two?", "Second."]);
    const branch = file.replace(".chat", ".branch1.chat");
    await panel.button(`Branch: ${branch}`).waitFor();
    expect(editor.read(branch)).toContain(`<!-- chatmd from=${file} -->`);
  });

  test("what a model or a tool wrote stays text, and a path opens at its line", async () => {
    const hostile = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;
    editor.write({ "page.html": `${hostile}\n2\n3\n` });
    const picture = new URL("/picture.png", editor.model.url).href;
    const fetched: string[] = [];
    editor.page.on("request", (request) => request.url() === picture && fetched.push(picture));
    editor.model.add(
      calls("read_file", { path: "page.html" }),
      says(`${hostile}\n\n[Run](command:workbench.action.quit) ![Picture](${picture}) See page.html:3`),
    );
    await panel.send(hostile);
    await panel.answered("See page.html:3");
    await panel.find(".step summary").click();
    await panel.find(".step-detail").waitFor();

    expect((await panel.find(".turns").innerText()).split(hostile)).toHaveLength(4);
    expect(await panel.find(".turns :is(img, script, [href^='command:'])").count()).toBe(0);
    expect([await panel.frame.title(), fetched]).toEqual(["ChatMD", []]);
    await panel.find(".markdown").getByText("page.html:3").click();
    const place = () =>
      editor.inHost(({ window: { activeTextEditor: shown } }) => [
        shown?.document.fileName,
        shown?.selection.active.line,
      ]);
    await eventually(place).toEqual([editor.path("page.html"), 2]);
  });
});

describe("the message box", () => {
  test("Enter that confirms an input method's candidate sends nothing, there or in an old message", async () => {
    const input = await editor.page.context().newCDPSession(editor.page);
    async function composeAndConfirm() {
      await input.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
      await input.send("Input.dispatchKeyEvent", {
        type: "rawKeyDown",
        key: "Enter",
        windowsVirtualKeyCode: 229,
      });
      await input.send("Input.insertText", { text: "你好" });
    }
    editor.model.add(says("One."), says("Two."));
    await panel.box().click();
    await composeAndConfirm();
    expect(await panel.box().inputValue()).toBe("你好");
    await editor.press("Enter");
    await panel.answered("One.");

    await act(0, "Edit");
    await editor.press("End");
    await composeAndConfirm();
    expect(await panel.find(".text-editor textarea").inputValue()).toBe("你好你好");
    await editor.press("Enter");
    await panel.answered("Two.");
    expect(editor.model.requests.map(({ body }) => body.messages.at(-1).content)).toEqual([
      "你好",
      "你好你好",
    ]);
  });

  test("a mentioned file, the selection and a pasted image reach the model", async () => {
    editor.write({ "lib/answer.txt": "forty-two", "picked.txt": "chosen words" });
    await editor.open("picked.txt");
    await editor.press("Control+A");
    await panel.box().click();
    for (const [typed, option] of [
      ["@answ", /^answer\.txt/],
      ["@sel", /^Selection/],
    ] as const) {
      await editor.type(typed);
      await panel.frame.getByRole("option", { name: option, selected: true }).waitFor();
      await editor.press("Enter");
      await eventually(() => panel.box().inputValue()).toMatch(/ $/);
    }
    await editor.page.evaluate(async () => {
      const canvas = new OffscreenCanvas(8, 8);
      canvas.getContext("2d").fillRect(0, 0, 8, 8);
      await navigator.clipboard.write([new ClipboardItem({ "image/png": await canvas.convertToBlob() })]);
    });
    await editor.press("Control+V");
    await panel.find(".composer .attachment img").waitFor();
    editor.model.add(says("Seen."));
    await editor.press("Enter");
    await panel.answered("Seen.");

    for (const part of [
      "@lib/answer.txt @picked.txt:1",
      "forty-two",
      "chosen words",
      "data:image/png;base64,",
    ])
      expect(JSON.stringify(sent())).toContain(part);
    expect(await panel.texts(".bubble .attachment")).toEqual(["answer.txt", "picked-L1.txt", "image.png"]);
    await panel.find(".bubble .attachment img").waitFor();
  });

  test("a dropped file is attached", async () => {
    const dataTransfer = await panel.frame.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["dropped words"], "笔记.txt"));
      return transfer;
    });
    await panel.box().dispatchEvent("drop", { dataTransfer });
    await panel.button("Remove 笔记.txt").waitFor();
    editor.model.add(says("Seen."));
    await panel.send("Read it");
    await panel.answered("Seen.");
    expect(JSON.stringify(sent())).toContain("dropped words");
  });

  test("a slash offers skills, the picker narrows them, and a reply names those that it read", async () => {
    const skill = (name: string) => `---\nname: ${name}\ndescription: About ${name}\n---\nRules of ${name}.`;
    editor.write({
      ".agents/skills/tea/SKILL.md": skill("tea"),
      ".agents/skills/wine/SKILL.md": skill("wine"),
    });
    await panel.choose("Skills for this chat", "wine");
    await editor.press("Escape");
    await panel.box().pressSequentially("/tea");
    await panel.frame.getByRole("option", { name: "tea About tea", selected: true }).click();
    await eventually(() => panel.box().inputValue()).toBe("/tea ");
    editor.model.add(says("Brewed."));
    await editor.press("Enter");
    await panel.answered("Brewed.");
    expect(editor.model.requests[0].raw).toContain("Rules of tea.");
    expect(editor.model.requests[0].raw).not.toContain("wine");
    expect(await panel.texts(".skills-read")).toEqual(["Read 1 skill: tea"]);
  });

  test("mode, config and model go into the preamble, in mid-chat", async () => {
    const config = (model_name: string) => ({ type: "openai", base_url: editor.model.url, model_name });
    editor.configure({ "chatmd.apiConfigs": { test: config("first"), other: config("second") } });
    const file = await panel.open(TWO_EXCHANGES);
    await panel.choose("Mode: Agent", "Chat");
    await panel.choose("Config: test", "other");
    await panel.choose("Model: second", "test-model");
    await panel.button("Model: test-model").waitFor();
    editor.model.add(says("Third."));
    await panel.send("Three?");
    await panel.answered("Third.");
    expect(editor.model.requests[0].body).toMatchObject({ model: "test-model" });
    expect(editor.model.requests[0].body.tools).toBeUndefined();
    expect(editor.read(file)).toMatch(/^model="test-model"\nselectedConfig="other"\nmode="chat"\n/);
  });

  // The last, since the preset stays chosen.
  test("by keyboard alone: choose a preset, send, allow a step, open it and retry", async () => {
    const focused = () =>
      panel.frame.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    async function reach(name: string | RegExp, key: string) {
      for (let presses = 0; presses < 30 && !(await focused()).match(name); presses++)
        await editor.press(key);
      expect(await focused()).toMatch(name);
    }
    editor.model.add(calls("list_files"), says("Listed."), says("Listed again."));
    await editor.page.locator(".part.editor").click();
    await editor.execute("chatmd.openPanel");
    await eventually(() => panel.frame.evaluate(() => document.hasFocus())).toBe(true);
    await eventually(focused).toBe("Message");
    await reach("Permissions: Review", "Tab");
    await editor.press("Enter");
    await reach(/^Ask/, "ArrowUp");
    await editor.press("Enter");
    await eventually(focused).toBe("Permissions: Ask");
    await reach(/^Message$/, "Shift+Tab");
    await editor.type("List");
    await editor.press("Enter");
    await panel.find(".asking").waitFor();
    await reach("Allow once", "Shift+Tab");
    await editor.press("Enter");
    await panel.answered("Listed.");
    await reach(/^List/, "Shift+Tab");
    await editor.press("Enter");
    await panel.find(".step-detail").waitFor();
    await reach(/^Message$/, "Tab");
    await reach("Copy", "Shift+Tab");
    await reach("Retry", "ArrowRight");
    await editor.press("Enter");
    await panel.answered("Listed again.");
    expect(readFileSync(editor.configFile(), "utf8")).not.toContain("preset");
  });
});
