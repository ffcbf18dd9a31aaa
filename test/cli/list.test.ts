import { expect, test } from "vitest";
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
