import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createOwnChat } from "../../src/app/own-chats.ts";
import { cliProject } from "../support/cli.ts";

const CHAT = "# %% user\nWhy 登录?\n\n# %% assistant\nThe <cookie>.\n\n# %% user\n";

test("a chat is searched, labelled, moved, exported, deleted and put back", async () => {
  const { root, chatmd, read } = await cliProject();
  const stdout = async (...args) => {
    const ended = await chatmd(args);
    expect(ended.code, ended.stderr).toBe(0);
    return ended.stdout;
  };
  const own = createOwnChat([root], CHAT);
  await stdout("history", "rename", own, "Login", "bug");
  expect(await stdout("history", "move", own)).toBe(`${root}/login-bug.chat.md\n`);
  expect(await stdout("search", "COOKIE")).toBe("login-bug.chat.md:7: The <cookie>.\n");
  await stdout("export", "login-bug.chat.md", "-o", "out.html");
  expect(read("out.html")).toContain("<p>The &lt;cookie&gt;.</p>");
  await stdout("history", "delete", "login-bug.chat.md");
  await stdout("history", "undelete");
  await stdout("history", "pin", "login-bug.chat.md");
  expect(await stdout("list")).toContain("(pinned) Login bug");
});

test("nothing is lost to a slip, or without a yes", async () => {
  const { root, chatmd, read } = await cliProject({ chat: CHAT, files: { "a.ts": "code" } });
  const own = createOwnChat([root], CHAT);
  expect((await chatmd(["history", "delete", "a.ts"])).code).toBe(2);
  expect((await chatmd(["export", "a.chat.md", "-o", "a.chat.md"])).code).toBe(1);
  const asked = await chatmd(["history", "limit", "--budget", "0.00001"]);
  expect(asked).toMatchObject({ code: 1, stderr: expect.stringMatching(/Why 登录.*--yes/s) });
  expect([read("a.ts"), read("a.chat.md"), existsSync(own)]).toEqual(["code", CHAT, true]);
  expect((await chatmd(["history", "clear", "--yes"])).code).toBe(0);
  expect(existsSync(own)).toBe(false);
});

test("clearing all data keeps the settings when both XDG folders are one", async () => {
  const project = await cliProject();
  const env = { XDG_DATA_HOME: join(project.home, ".config") };
  expect((await project.chatmd(["history", "clear", "--yes"], { env })).code).toBe(0);
  expect(existsSync(join(project.home, ".config/chatmd/config.json"))).toBe(true);
});
