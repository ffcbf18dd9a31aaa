import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { afterEach, beforeEach } from "vitest";
import { eventually, type useEditor } from "./fixture.ts";
import { openSidebar } from "./pages.ts";

/** The sidebar of a window. Each test starts in a new chat with an empty message box. */
export function usePanel(editor: ReturnType<typeof useEditor>) {
  let chats = 0;
  const panel = {
    frame: undefined as Frame,
    find: (selector: string) => panel.frame.locator(selector),
    texts: (selector: string) => panel.find(selector).allInnerTexts(),
    box: () => panel.find(".composer > textarea"),
    button: (name: string | RegExp) => panel.frame.getByRole("button", { name, exact: true }),
    /** Each message and reply, without its buttons. */
    turns: () => panel.texts(".turn > .bubble > p, .turn > .markdown"),

    async show() {
      panel.frame = await openSidebar(editor);
    },

    async send(text: string) {
      await panel.box().fill(text);
      await panel.box().press("Enter");
    },

    async choose(menu: string | RegExp, item: string | RegExp) {
      await panel.button(menu).click();
      const entry = panel.find(".menu-item").filter({ has: panel.frame.getByText(item, { exact: true }) });
      // Not `tap`: in a webview its trial click sometimes lands, and the item would be chosen twice.
      await entry.hover();
      await entry.dispatchEvent("click");
    },

    /** Waits until the run is over, with this as its last reply. */
    async answered(text: string) {
      await panel.find(".turn.assistant").last().getByText(text).waitFor();
      await panel.find(".stop").waitFor({ state: "detached" });
    },

    /** Shows a chat of the workspace, in no editor. */
    async open(text = "# %% user\n") {
      const file = `panel${++chats}.chat.md`;
      editor.write({ [file]: `title="${file}"\n\n${text}` });
      await editor.inHost(
        (vscode, path) => vscode.commands.executeCommand("chatmd.openInPanel", vscode.Uri.file(path)),
        editor.path(file),
      );
      await panel.frame.getByRole("heading", { name: file }).waitFor();
      return file;
    },

    /** Opens the shown chat in the editor, and resolves to its text on disk. */
    async openAsFile() {
      await panel.button("Open as file").click();
      const active = () => editor.inHost((vscode) => vscode.window.activeTextEditor?.document.fileName);
      await eventually(active).toMatch(/\.chat\.md$/);
      return readFileSync(await active(), "utf8");
    },

    async resize(width: number) {
      const { x, y, width: now } = await editor.page.locator(".part.auxiliarybar").boundingBox();
      const { mouse } = editor.page;
      await mouse.move(x, y + 15);
      await mouse.down();
      await mouse.move(x + now - width, y + 15, { steps: 3 });
      await mouse.up();
      await eventually(async () =>
        Math.abs((await panel.frame.evaluate(() => innerWidth)) - width),
      ).toBeLessThan(3);
    },

    savedDrafts() {
      const folder = join(editor.home, ".local/share/chatmd/workspaces");
      const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith("drafts.json"));
      return files.map((name) => readFileSync(join(folder, name), "utf8")).join();
    },

    /** The window's old extension host ends, as it does on a reload. */
    async reload() {
      const before = await editor.hostId();
      await editor.page.reload();
      await editor.hostAfter(before);
      await panel.show();
    },
  };

  beforeEach(async () => {
    await panel.show();
    await panel.find(".chat-header .codicon-add").click();
    await panel.find(".welcome").waitFor();
    await panel.find(".composer > textarea:focus").fill("");
  });

  afterEach(() => editor.execute("chatmd.cancelStreaming"));

  return panel;
}
