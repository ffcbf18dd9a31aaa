import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  discardAttachment,
  keepPasted,
  moveDraft,
  pastedFolder,
  readDraft,
  saveDraft,
  sendAttached,
} from "../../src/app/transcript/drafts.ts";
import { scratchFolder, scratchHome } from "../support/scratch.ts";

test("what was pasted can be sent again after a send that failed", async () => {
  scratchHome();
  const assets = scratchFolder();
  const pasted = keepPasted("a.txt", "words");
  await expect(sendAttached([pasted], assets, () => Promise.reject(new Error("No")))).rejects.toThrow("No");
  expect(readdirSync(assets)).toEqual([]);

  const sent = [];
  await sendAttached([pasted], assets, async (paths) => void sent.push(...paths));
  expect(sent.map((path) => [path.startsWith(assets), readFileSync(path, "utf8")])).toEqual([
    [true, "words"],
  ]);
  expect(existsSync(pasted.path)).toBe(false);
});

test("discarding removes nothing but a pasted copy", () => {
  scratchHome();
  const pasted = keepPasted("a.txt", "words");
  for (const route of ["../a.txt", "./a.txt"]) discardAttachment(`${pastedFolder()}/${route}`);
  expect(existsSync(pasted.path)).toBe(true);
});

test("a draft follows its chat to a new name", () => {
  const roots = [scratchHome()];
  saveDraft(roots, "/a.chat.md", { text: "Half a thought", attachments: [] });
  moveDraft(roots, "/a.chat.md", "/b.chat.md");
  expect(["/a.chat.md", "/b.chat.md"].map((chat) => readDraft(roots, chat).text)).toEqual([
    "",
    "Half a thought",
  ]);
});
