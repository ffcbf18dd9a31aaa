import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownChatsIn } from "../../src/app/own-chats.ts";
import { cliProject } from "../support/cli.ts";
import { writeFiles } from "../support/scratch.ts";

test("list prints each chat, as a table or as JSON", async () => {
  const { chatmd, root } = await cliProject();
  writeFiles(root, {
    "a.chat.md": "# %% user\nFix it\n# %% assistant\nDone\n<!-- chatmd in=12000 out=20 -->\n",
  });
  expect((await chatmd(["list"])).stdout).toMatch(
    /^\d{4}-\d\d-\d\d \d\d:\d\d +0\.012M +Fix it +a\.chat\.md$/m,
  );
  expect(JSON.parse((await chatmd(["list", "--json"])).stdout).chats).toMatchObject([
    { title: "Fix it", running: false, usage: { input: 12_000, output: 20 } },
  ]);
  expect((await chatmd(["list", "everything"])).code).toBe(2);
});

test("a file that is copied into an old chat's folder is listed at once", async () => {
  const { chatmd, root } = await cliProject();
  const own = ownChatsIn([root]);
  for (let index = 0; index < 250; index++) writeFiles(own, { [`chat-${index}/chat.chat.md`]: "Hi" });
  utimesSync(join(own, "chat-0/chat.chat.md"), 1, 1);
  const list = async () => JSON.parse((await chatmd(["list", "--json"])).stdout);
  expect((await list()).total).toBe(250);
  writeFiles(own, { "chat-0/copy.chat.md": "Copied" });
  const { chats, total } = await list();
  expect([chats[0].title, total]).toEqual(["Copied", 251]);
});
