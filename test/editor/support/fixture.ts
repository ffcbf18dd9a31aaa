import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, inject } from "vitest";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { writeFiles } from "../../support/scratch.ts";
import { type CodeServer, QUIET_SETTINGS, type ServerOptions, startCodeServer } from "./code-server.ts";
import { type EditorWindow, openWindow } from "./window.ts";

interface FixtureOptions {
  /** Asks for a server of the file's own, in place of the shared one. */
  server?: ServerOptions;
  /** Makes a multi-root workspace of these folders. */
  roots?: string[];
}

const PATIENCE_MS = Number(process.env.EDITOR_PATIENCE_MS ?? 30_000);

/** Waits for an assertion to hold: `await eventually(editor.text).toContain("Hi")`. */
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: PATIENCE_MS, interval: 50 });

/**
 * Clicks what may be redrawn. A redraw replaces an element or gives it to another item, so once a pointer could
 * reach the item, each event finds it and lands on it in one step.
 */
export async function tap(item: Locator, events = ["click"]) {
  await item.click({ trial: true });
  for (const event of events) await item.dispatchEvent(event);
}

/** One window for the tests of a file. Each test gets a new scripted model, and a window with no tabs. */
export function useEditor(name: string, options: FixtureOptions = {}) {
  let server: CodeServer & { stop?: () => Promise<void> };
  let window: EditorWindow;
  let changedSettings: string[] = [];
  let chats = 0;

  const editor = {
    folder: "",
    home: "",
    page: undefined as EditorWindow["page"],
    model: undefined as ModelServer,
    /** After a round trip to the window, so that the host has heard of every key and click before it. */
    inHost: (async (...values) => {
      await window.inHost(async (vscode) => void (await vscode.commands.executeCommand("noop")));
      return window.inHost(...values);
    }) as EditorWindow["inHost"],
    /** Undefined while no extension host runs. It needs no window, which may be gone. */
    hostId: () => window.inHost(() => process.pid).catch(() => undefined),
    /** Waits for the extension host that follows this one. */
    hostAfter: (id: number) => eventually(editor.hostId).toSatisfy((now) => now !== undefined && now !== id),
    path: (file: string) => join(editor.folder, file),
    write: (files: Record<string, string | Buffer>) => writeFiles(editor.folder, files),
    read: (file: string) => readFileSync(editor.path(file), "utf8"),
    press: (key: string) => editor.page.keyboard.press(key),
    type: (text: string) => editor.page.keyboard.type(text),

    configFile: () => join(editor.home, ".config/chatmd/config.json"),
    /** Always names a model, since with none the product would look for one on this machine. */
    configure(settings: object = {}) {
      const test = { type: "openai", base_url: editor.model.url, model_name: "test-model" };
      const config = { "chatmd.apiConfigs": { test }, "chatmd.selectedConfig": "test", ...settings };
      writeFiles(editor.home, { ".config/chatmd/config.json": JSON.stringify(config) });
    },

    /** Sets VS Code user settings until the test ends. */
    async set(settings: Record<string, unknown>) {
      changedSettings.push(...Object.keys(settings));
      await update(Object.entries(settings));
    },

    /** Shows a file, with the caret at its end. */
    async open(file: string) {
      await editor.inHost(async (vscode, path) => {
        const document = await vscode.workspace.openTextDocument(path);
        const end = document.positionAt(Number.MAX_SAFE_INTEGER);
        await vscode.window.showTextDocument(document, {
          preview: false,
          selection: new vscode.Range(end, end),
        });
      }, editor.path(file));
      await editor.page.locator(`.monaco-editor.focused[data-uri$="${encodeURI(basename(file))}"]`).waitFor();
    },

    async openChat(text = "# %% user\nHi", file = `chat${++chats}.chat.md`) {
      editor.write({ [file]: text });
      await editor.open(file);
      return file;
    },

    /** The buffer of that file, or of the active editor. */
    text: (file?: string) =>
      editor.inHost(
        (vscode, path) =>
          (path
            ? vscode.workspace.textDocuments.find(({ fileName }) => fileName === path)
            : vscode.window.activeTextEditor?.document
          )?.getText(),
        file && editor.path(file),
      ),

    /** As the Explorer does, so that extensions hear of it. */
    rename: (from: string, to: string) =>
      editor.inHost(
        (vscode, from, to) => {
          const edit = new vscode.WorkspaceEdit();
          edit.renameFile(vscode.Uri.file(from), vscode.Uri.file(to));
          return vscode.workspace.applyEdit(edit);
        },
        editor.path(from),
        editor.path(to),
      ),

    moveCaret: (line: number, column: number) =>
      editor.inHost(
        async (vscode, line, column) => {
          vscode.window.activeTextEditor.selection = new vscode.Selection(line, column, line, column);
          await vscode.commands.executeCommand("noop");
        },
        line,
        column,
      ),

    /** Starts a command without waiting for it, since it may ask something. */
    start: (id: string) => editor.inHost((vscode, id) => void vscode.commands.executeCommand(id), id),
    execute: (id: string) =>
      editor.inHost(async (vscode, id) => void (await vscode.commands.executeCommand(id)), id),

    status: () => editor.page.locator('.statusbar-item[id$="chatmd.status"]'),
    notices: () => editor.page.locator(".notification-toast .notification-list-item-message").allInnerTexts(),
    /** VS Code shows no more than three toasts in 800 ms, which only a test can exceed. */
    makeRoomForToasts: () => editor.page.waitForTimeout(850),
    click: (button: string) => tap(editor.page.getByRole("button", { name: button, exact: true })),
    listed: (label?: string | RegExp) =>
      editor.page.locator(".quick-input-list .label-name:visible", { hasText: label }),
    choose: (label: string | RegExp) => tap(editor.listed(label).first()),

    /** An action or a figure above a line, in a row that holds `row`. */
    action: (title: string | RegExp, row = title) =>
      editor.page.locator(".codelens-decoration", { hasText: row }).locator("> :visible", { hasText: title }),

    /** Clicks the last such action, once the editor has caught up: it redraws them well after a change. */
    async act(title: string | RegExp, row = title) {
      // When any extension registers actions, VS Code shows the old ones for a moment as text that does nothing.
      const link = editor.action(title, row).and(editor.page.locator("a")).last();
      await link.waitFor();
      await eventually(staleActions).toEqual([]);
      await tap(link, ["mousedown", "mouseup"]);
    },

    async enter(prompt: string | RegExp, text: string) {
      await editor.page.locator(".quick-input-message:visible").filter({ hasText: prompt }).waitFor();
      const box = editor.page.locator(".quick-input-box input");
      await box.fill(text);
      await box.press("Enter");
    },

    /** The dialog drops a click until it has listed its folder, and only then shows the suggested name. */
    async answerSaveDialog(suggested: string, button = "OK") {
      const place = () => editor.page.locator(".quick-input-box input:visible").inputValue();
      await eventually(place).toBe(editor.path(suggested));
      await editor.click(button);
    },

    /** Delays what the window sends on the connection that first carries `sign`. Resolves to what ends that. */
    async lag(sign: string, ms: number) {
      await editor.page.evaluate(
        ({ sign, ms }) => {
          const { send } = WebSocket.prototype;
          let slow: WebSocket;
          let last = Promise.resolve();
          window.lagMs = ms;
          WebSocket.prototype.send = function (data) {
            if (!slow && new TextDecoder().decode(data).includes(sign)) slow = this;
            if (this !== slow) return send.call(this, data);
            const due = window.lagMs && new Promise((go) => setTimeout(go, window.lagMs));
            last = last.then(() => due).then(() => send.call(this, data));
          };
        },
        { sign, ms },
      );
      return () => editor.page.evaluate(() => (window.lagMs = 0));
    },

    async idle() {
      // The window may not have heard yet that a run has begun.
      await editor.execute("noop");
      await editor.status().locator(".codicon-loading, .codicon-shield").waitFor({ state: "detached" });
    },

    /**
     * Waits for the active chat's request of that number, and saves the chat. A reply that began
     * sooner would be saved in part by chance, which also ends what one undo takes back.
     */
    async asked(count: number) {
      await eventually(() => editor.model.requests).toHaveLength(count);
      await eventually(editor.text).toMatch(/# %% assistant\s*$/);
      // This is answered after a save of the run's that is under way, and a round trip ends one that waited.
      await editor.inHost((vscode) => vscode.window.activeTextEditor.document.save());
      await editor.execute("noop");
    },

    /** Waits until the run has ended, and the file on disk holds `text` and a new user block. */
    async answered(file: string, text: string) {
      await eventually(() => editor.read(file)).toContain(text);
      await eventually(() => editor.read(file)).toMatch(/# %% user\s*$/);
      await editor.idle();
    },
  };

  /** The rows of actions on the screen that the extension no longer offers. */
  async function staleActions() {
    const offered = await editor.inHost(async (vscode) => {
      const rows = {};
      for (const { uri } of new Set(vscode.window.visibleTextEditors.map(({ document }) => document)))
        for (const { range, command } of await vscode.commands.executeCommand(
          "vscode.executeCodeLensProvider",
          uri,
        )) {
          const place = `${uri} ${range.start.line}`;
          rows[place] = [...(rows[place] ?? []), command.title];
        }
      return Object.values(rows).map((titles) => titles.join(" | "));
    });
    const shown = await editor.page.locator(".codelens-decoration:visible").allTextContents();
    return shown.map((row) => row.replace(/\s+/g, " ").trim()).filter((row) => row && !offered.includes(row));
  }

  const update = (settings: [string, unknown?][]) =>
    editor.inHost(async (vscode, settings) => {
      for (const [key, value] of settings) await vscode.workspace.getConfiguration().update(key, value, true);
    }, settings);

  beforeAll(async () => {
    server = options.server ? await startCodeServer(options.server) : inject("codeServer");
    editor.home = server.home;
    editor.folder = join(server.home, name);
    for (const root of options.roots ?? [""]) mkdirSync(editor.path(root), { recursive: true });
    const workspace = options.roots ? editor.path(`${name}.code-workspace`) : editor.folder;
    if (options.roots)
      writeFileSync(workspace, JSON.stringify({ folders: options.roots.map((path) => ({ path })) }));
    window = await openWindow(server, workspace);
    editor.page = window.page;
    editor.page.setDefaultTimeout(PATIENCE_MS);
  });

  beforeEach(async () => {
    editor.model = await startModelServer();
    editor.configure();
  });

  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") {
      await editor.execute("notifications.showList");
      console.error(await editor.page.locator(".notification-list-item-message").allInnerTexts());
      await editor.page.screenshot({ path: `.cache/editor-failures/${task.name.replace(/\W+/g, "-")}.png` });
    }
    if ((await editor.notices()).length > 0) await editor.makeRoomForToasts();
    await editor.press("Escape");
    // A pointer left on the status bar would bring up a tooltip over the next test's buttons.
    await editor.page.mouse.move(0, 0);
    await editor.inHost(async (vscode) => {
      const { executeCommand } = vscode.commands;
      await executeCommand("chatmd.cancelStreaming");
      for (const disposable of globalThis.registered.splice(0)) disposable.dispose();
      for (const _ of vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs))
        await executeCommand("workbench.action.revertAndCloseActiveEditor");
      await executeCommand("workbench.action.closeAllEditors");
      await executeCommand("workbench.action.closePanel");
      await executeCommand("notifications.clearAll");
    });
    await update(changedSettings.map((key) => (key in QUIET_SETTINGS ? [key, QUIET_SETTINGS[key]] : [key])));
    changedSettings = [];
    await editor.model.close();
  });

  afterAll(async () => {
    await window?.close();
    await server?.stop?.();
  });

  return editor;
}

/** Holds a scripted reply: `pause(gate.opened)`, and later `gate.open()`. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
