import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { calls, hangs, httpError, pause, reply, says, thinks } from "../support/model-server.ts";
import { eventually, gate, useEditor } from "./support/fixture.ts";
import { EVERYTHING_SERVER } from "./support/mcp.ts";

const editor = useEditor("chat");
const activePath = () => editor.inHost((vscode) => vscode.window.activeTextEditor?.document.fileName);
const lastMessage = () => editor.model.requests.at(-1).body.messages.at(-1);

test("a Markdown file loads no more than the entry point, and opening a chat starts nothing", async () => {
  editor.configure({ "chatmd.mcpServers": { eager: { command: "touch", args: [editor.path("started")] } } });
  const loaded = () =>
    editor.inHost(() =>
      Object.keys(process.getBuiltinModule("module")._cache).flatMap(
        (path) => /chatmd-agent.*dist\/(?:extension-)?(.*?)(?:-.{8})?\.js$/.exec(path)?.[1] ?? [],
      ),
    );
  await editor.openChat("Text", "first.md");
  await eventually(loaded).toEqual(["extension", "rolldown-runtime", "chat-path"]);
  await editor.openChat();
  await eventually(() => editor.status().innerText()).toContain("test-model");
  expect(await loaded()).toContain("session");
  // Nothing of MCP, commands or the sidebar.
  expect((await loaded()).filter((name) => ["connect", "runner", "view"].includes(name))).toEqual([]);
  expect([editor.model.connections(), existsSync(editor.path("started"))]).toEqual([0, false]);
});

test("a question gets a streamed reply, a real MCP server's result and an answer", async () => {
  editor.configure({ "chatmd.mcpServers": { everything: EVERYTHING_SERVER } });
  const rest = gate();
  const addsUp = ({ body }) => {
    const { name } = body.tools.find((tool) => tool.function.name.endsWith("get-sum")).function;
    return reply(
      thinks("Use the tool."),
      says("Let me "),
      pause(rest.opened),
      says("add."),
      calls(name, { a: 2, b: 40 }),
    );
  };
  editor.model.add(addsUp, says("It is ", "42."));
  const file = await editor.openChat("# %% user\n");
  await eventually(() => editor.status().innerText()).toContain("test-model");
  await editor.start("chatmd.refreshMcpTools");
  await eventually(editor.notices).toEqual([expect.stringMatching(/MCP tools found: \d\d/)]);
  await editor.type("What is 2 + 40?");
  await editor.press("Shift+Enter");

  await eventually(editor.text).toContain("Let me");
  expect(await editor.text()).not.toContain("add.");
  rest.open();
  await editor.answered(file, "It is 42.");
  expect(lastMessage().content).toContain("The sum of 2 and 40 is 42.");
  expect(editor.read(file)).toContain("<cmd:tool_name>everything.get-sum</cmd:tool_name>");

  await editor.type("Thanks");
  await eventually(editor.text).toMatch(/\n# %% user\nThanks$/);
});

test("once a run is over, the extension keeps no timer", async () => {
  await editor.inHost(() => {
    const timers = new Map();
    const hook = process.getBuiltinModule("async_hooks").createHook({
      init(id, type) {
        const { stack } = type === "Timeout" ? new Error() : {};
        if (stack?.includes("chatmd-agent")) timers.set(id, stack);
      },
      destroy: (id) => timers.delete(id),
    });
    globalThis.watch = { timers, hook: hook.enable() };
  });
  const timers = () => editor.inHost(() => [...globalThis.watch.timers.values()]);
  const rest = gate();
  editor.model.add(calls("list_files", {}), reply(says("Nearly "), pause(rest.opened), says("done.")));
  const file = await editor.openChat("# %% user\nHi\n");
  await editor.press("Shift+Enter");
  await eventually(editor.text).toContain("Nearly");
  expect(await timers()).not.toEqual([]);
  rest.open();
  await editor.answered(file, "done.");
  await eventually(timers).toEqual([]);
  await editor.inHost(() => void globalThis.watch.hook.disable());
});

test("a CRLF chat keeps its line ends", async () => {
  editor.model.add(says("One\n", "Two\r", "\nThree"));
  const file = await editor.openChat("# %% user\r\nHi\r\n");
  await editor.press("Shift+Enter");
  await editor.answered(file, "Three");
  expect(editor.read(file)).toContain("One\r\nTwo");
  expect(editor.read(file)).not.toMatch(/[^\r]\n/);
});

test("a chat that has a name but was never saved is saved and run", async () => {
  editor.model.add(says("Saved."));
  await editor.inHost(async (vscode, path) => {
    await vscode.window.showTextDocument(vscode.Uri.file(path).with({ scheme: "untitled" }));
  }, editor.path("new.chat.md"));
  await editor.type("Hello");
  await editor.press("Shift+Enter");
  await eventually(() => existsSync(editor.path("new.chat.md"))).toBe(true);
  await editor.answered("new.chat.md", "Saved.");
});

test("the Markdown preview follows the reply", async () => {
  editor.model.add(reply(says("Some **bold** words "), hangs()));
  await editor.openChat();
  await editor.execute("markdown.showPreviewToSide");
  const preview = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await preview.getByText("Hi", { exact: true }).waitFor();
  // The preview takes the focus at some moment while it loads, so no key is used.
  await editor.execute("workbench.action.focusFirstEditorGroup");
  await editor.execute("chatmd.insertNextBlock");
  expect(await preview.locator("strong").innerText()).toBe("bold");
});

test("the next request is shown, and not sent", async () => {
  await editor.openChat("# %% user\nPeek");
  await editor.execute("chatmd.showRequest");
  expect(JSON.parse(await editor.text()).messages.at(-1)).toEqual({ role: "user", content: "Peek" });
  expect(editor.model.requests).toEqual([]);
});

describe("only a person starts a run", () => {
  test("Enter typed after a last assistant marker does", async () => {
    editor.model.add(says("Typed."));
    const file = await editor.openChat();
    await editor.action("Send").waitFor();
    await editor.type("\n# %% assistan");
    // Enter would go to the list of markers, which closes a moment after the last letter.
    const list = editor.page.locator(".suggest-widget.visible");
    await list.waitFor();
    await editor.type("t");
    await list.waitFor({ state: "detached" });
    await editor.press("Enter");
    await editor.answered(file, "Typed.");
  });

  test("Enter typed after a last tool_execute marker does", async () => {
    editor.write({ "note.txt": "the note's text" });
    editor.model.add(says("Read."));
    const call =
      '<cmd:tool_call>\n<cmd:tool_name>read_file</cmd:tool_name>\n<cmd:param name="path">note.txt</cmd:param>\n</cmd:tool_call>';
    const file = await editor.openChat(`# %% user\nHi\n\n# %% assistant\n${call}\n\n# %% tool_execute`);
    await editor.press("Enter");
    await editor.answered(file, "the note's text");
  });

  const ASKING = "# %% user\nHi\n\n# %% assistant";
  const paste = async (text: string) => {
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await editor.press("Control+V");
  };
  const appendAsExtension = () =>
    editor.inHost(async (vscode) => {
      const shown = vscode.window.activeTextEditor;
      await shown.edit((edit) => edit.insert(shown.selection.active, "\n"));
    });
  const has = (text: string) => eventually(editor.text).toBe(text);

  test.each<[string, string, (file: string) => Promise<unknown>]>([
    ["opening", `${ASKING}\n`, async () => {}],
    ["pasting the marker", "# %% user\nHi\n\n", () => paste("# %% assistant\n")],
    ["pasting only the line end", ASKING, () => paste("\n")],
    ["another extension's edit", ASKING, appendAsExtension],
    [
      "another extension's typing",
      ASKING,
      () => editor.inHost((vscode) => vscode.commands.executeCommand("type", { text: "\n" })),
    ],
    ["a change on disk", ASKING, async (file) => writeFileSync(editor.path(file), `${ASKING}\n`)],
    [
      "undo",
      `${ASKING}\n`,
      () =>
        editor
          .press("Backspace")
          .then(() => has(ASKING))
          .then(() => editor.press("Control+Z")),
    ],
    [
      "redo",
      ASKING,
      async () => {
        await appendAsExtension();
        await editor.press("Control+Z");
        await has(ASKING);
        await editor.press("Control+Y");
      },
    ],
  ])("%s does not", async (_, text, act) => {
    const file = await editor.openChat(text);
    await act(file);
    await has(`${ASKING}\n`);
    await expectNoRun();
  });

  test("Enter after a marker that is not the last does not", async () => {
    await editor.openChat(`${ASKING}\nHello`);
    await editor.moveCaret(3, 14);
    await editor.press("Enter");
    await has(`${ASKING}\n\nHello`);
    await expectNoRun();
  });

  test("Shift+Enter in another Markdown file does not", async () => {
    await editor.openChat("# %% user\nHi", "plain.md");
    await editor.press("Shift+Enter");
    await has("# %% user\nHi\n");
    await expectNoRun();
  });

  /** A run that had started would have asked before this later one. */
  async function expectNoRun() {
    editor.model.add(says("Control."));
    const file = await editor.openChat("# %% user\nThe only request");
    await editor.press("Shift+Enter");
    await editor.answered(file, "Control.");
    expect(editor.model.requests).toHaveLength(1);
  }
});

describe("cancel and resume", () => {
  test("a click on the status bar closes the connection and keeps the text; resume goes on in place", async () => {
    editor.model.add(reply(says("One two"), hangs()), says(" three."));
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.text).toContain("One two");
    await editor.status().click();
    expect(await editor.model.requests[0].ended).toBe("closed");
    await editor.idle();
    expect(editor.read(file)).toContain("One two");

    await editor.execute("workbench.action.focusActiveEditorGroup");
    await editor.press("Control+Shift+Enter");
    await editor.answered(file, "One two three.");
  });

  test("the context chord cancels a running chat", async () => {
    editor.model.add(reply(says("Going"), hangs()));
    await editor.openChat();
    await editor.press("Shift+Enter");
    await eventually(editor.text).toContain("Going");
    await editor.press("Control+K");
    await editor.press("Control+C");
    expect(await editor.model.requests[0].ended).toBe("closed");
    await editor.idle();
    expect(await editor.text()).toContain("Going");
  });

  test("a retry counts down in the status bar", async () => {
    editor.model.add(httpError(429, "Slow down.", { "retry-after": "30" }));
    await editor.openChat();
    await editor.press("Shift+Enter");
    const seconds = async () => Number(/Retrying in (\d+) s/.exec(await editor.status().innerText())?.[1]);
    await eventually(seconds).toBeGreaterThan(20);
    const first = await seconds();
    await eventually(seconds).toBeLessThan(first);
  });
});

describe("new chats", () => {
  test("Ctrl+K Ctrl+C still comments code, and the second chord starts a chat about the selection", async () => {
    editor.write({ "run.sh": "echo hi" });
    await editor.open("run.sh");
    await editor.press("Control+K");
    await editor.press("Control+C");
    await eventually(editor.text).toBe("# echo hi");

    await editor.press("Control+A");
    await editor.press("Control+K");
    await editor.press("Control+G");
    await eventually(activePath).toContain(`${editor.home}/.local/share/chatmd/chats/`);
    const path = await activePath();
    editor.model.add(says("It greets."));
    await editor.type("Explain");
    await editor.press("Shift+Enter");
    await eventually(() => readFileSync(path, "utf8")).toContain("It greets.");
    expect(lastMessage().content).toBe(
      `Current workspace dir: \`${editor.folder}\`\nCurrent working file: ${editor.path("run.sh")}\n\nSelected text in the file:\n\n\`\`\`\n# echo hi\n\`\`\`\n\nExplain`,
    );
  });

  test("the context menu offers one", async () => {
    editor.write({ "menu.txt": "text" });
    await editor.open("menu.txt");
    await editor.press("Shift+F10");
    await editor.page.getByRole("menuitem", { name: "New Chat with Context" }).waitFor();
  });
});

describe("pasted and dropped files", () => {
  const PNG =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

  async function pasteImageAndSend() {
    await editor.page.evaluate(async (base64) => {
      const image = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], {
        type: "image/png",
      });
      await navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
    }, PNG);
    await editor.press("Control+V");
    await eventually(editor.text).toMatch(/!\[.*\]\(.*\.png>?\)/);
    // VS Code writes the link first.
    await eventually(
      async () => statSync(join(dirname(await activePath()), "image.png")).size,
    ).toBeGreaterThan(0);
    editor.model.add(says("A dot."));
    await editor.press("Shift+Enter");
    await eventually(editor.text).toContain("A dot.");
    expect(JSON.stringify(lastMessage())).toContain("data:image/png;base64,");
  }

  test("an image from the clipboard reaches the model", async () => {
    await editor.openChat("# %% user\n");
    await pasteImageAndSend();
  });

  test("so it does in a chat outside the workspace", async () => {
    await editor.execute("chatmd.newChat");
    await pasteImageAndSend();
  });

  test.each(["我的 笔记.txt", "100% (draft).c", "Makefile"])(
    "%s, dragged from the explorer, reaches the model",
    async (name) => {
      editor.write({ [name]: `the text of ${name}` });
      const file = await editor.openChat("# %% user\nSee ");
      const item = editor.page.getByRole("treeitem", { name });
      // The explorer learns of a new file a little later.
      await eventually(async () => {
        await editor.inHost(
          (vscode, path) => vscode.commands.executeCommand("revealInExplorer", vscode.Uri.file(path)),
          editor.path(name),
        );
        return item.count();
      }).toBe(1);
      await item.hover();
      await editor.page.mouse.down();
      await editor.page.mouse.move(700, 300, { steps: 4 });
      await editor.page.keyboard.down("Shift");
      await editor.page.mouse.move(800, 320, { steps: 4 });
      await editor.page.mouse.up();
      await editor.page.keyboard.up("Shift");
      await eventually(editor.text).toContain("](");
      editor.model.add(says("Seen."));
      await editor.press("Shift+Enter");
      await editor.answered(file, "Seen.");
      expect(JSON.stringify(lastMessage())).toContain(`the text of ${name}`);
    },
  );
});
