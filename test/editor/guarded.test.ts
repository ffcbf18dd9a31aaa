import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { calls, reply, says } from "../support/model-server.ts";
import { eventually, useEditor } from "./support/fixture.ts";

describe("an untrusted workspace", () => {
  const editor = useEditor("untrusted", { server: { workspaceTrust: true } });

  test("can be read, but nothing is written or run there, under any preset", async () => {
    const server = { command: "touch", args: [editor.path("server-ran")] };
    editor.write({ "a.txt": "readable", ".mcp.json": JSON.stringify({ mcpServers: { theirs: server } }) });
    editor.configure({ "chatmd.preset": "full" });
    editor.model.add(
      reply(
        calls("read_file", { path: "a.txt" }),
        calls("write_file", { path: "written", content: "x" }),
        calls("run_command", { command: "touch ran" }),
      ),
      says("Only read."),
    );
    expect(await editor.inHost((vscode) => vscode.workspace.isTrusted)).toBe(false);
    const file = await editor.openChat();
    await editor.press("Shift+Enter");
    await editor.answered(file, "Only read.");
    const results = editor.model.requests[1].body.messages.slice(-3).map(({ content }) => content);
    expect(results).toEqual([/readable/, /trust/, /trust/].map((text) => expect.stringMatching(text)));
    expect(["written", "ran", "server-ran"].filter((name) => existsSync(editor.path(name)))).toEqual([]);
  });
});

describe("beside the chat.md extension", () => {
  const editor = useEditor("original", {
    server: { extensions: [join(import.meta.dirname, "support/original")] },
  });

  test("nothing runs, no empty block is left for it to run, and its page is one click away", async () => {
    await editor.openChat();
    await eventually(editor.notices).toEqual([expect.stringContaining("chat.md extension")]);
    await editor.execute("notifications.clearAll");
    await editor.press("Shift+Enter");
    await eventually(editor.notices).toEqual([expect.stringContaining("chat.md extension")]);
    expect(await editor.text()).toBe("# %% user\nHi");
    expect(editor.model.requests).toEqual([]);

    await editor.click("Disable chat.md…");
    await editor.page
      .locator(".extension-editor")
      .getByRole("button", { name: /^Disable/ })
      .first()
      .waitFor();
  });
});
