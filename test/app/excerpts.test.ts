import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contextChat } from "../../src/app/context-chat.ts";
import { createOwnChat } from "../../src/app/own-chats.ts";
import { fillTemplate } from "../../src/app/templates/fill.ts";
import { templateNamed } from "../../src/app/templates/list.ts";
import { keepPasted } from "../../src/app/transcript/drafts.ts";
import { selectionRefusal, sendableProblems, withWholeKeys } from "../../src/app/transcript/excerpts.ts";
import { remembered } from "../../src/storage/workspace-record.ts";
import { scratchFolder, scratchHome, writeFiles } from "../support/scratch.ts";

function workspace(preset = "review", answer = false) {
  const rules = { deny: ["read:private/**"], ask: ["read:notes.md"] };
  const settings = JSON.stringify({ "chatmd.preset": preset, "chatmd.rules": rules });
  writeFiles(scratchHome(), { ".config/chatmd/config.json": settings });
  const root = scratchFolder();
  const questions = [];
  const person = { confirm: async (question) => questions.push(question) > 0 && answer };
  return { root, questions, host: { roots: () => [root], trusted: () => true, locale: "en", person } };
}

test.each([".env", "id_rsa", "private/p.txt"])("a selection in %s is refused by that name", async (file) => {
  const { root, host, questions } = workspace("review", true);
  expect(await selectionRefusal(host, join(root, file))).toContain(`The selection in ${file} is not sent.`);
  expect(questions).toEqual([]);
});

test.each([
  ["full", ".env", true],
  ["full", ".env", false],
  ["review", "notes.md", false],
])("under %s, a selection in %s is asked about, and %s decides", async (preset, file, answer) => {
  const { root, host, questions } = workspace(preset, answer);
  expect((await selectionRefusal(host, join(root, file))) === undefined).toBe(answer);
  expect(questions).toEqual([`Send the selection in ${file} to the model?`]);
});

test("any other selection is sent unasked, and grants nothing", async () => {
  const { root, host, questions } = workspace("ask");
  const outside = join(scratchFolder(), "b.ts");
  for (const path of [join(root, "a.ts"), outside, "Untitled-1", createOwnChat([root], "")])
    expect(await selectionRefusal(host, path)).toBeUndefined();
  expect([questions, remembered([root], "approvals").all()]).toEqual([[], {}]);
});

test("no copy of a selection holds a key of its file", async () => {
  const { root, host } = workspace();
  const selection = '"TOKEN": "planted_8f3a1c9e77b2d4f6"';
  const template = "# %% user\nExplain {{selection}}\n";
  writeFiles(root, { "below/.mcp.json": `{${selection}}`, ".chatmd/templates/t.chat.md": template });
  expect(await selectionRefusal(host, join(root, "below/.mcp.json"))).toBeUndefined();
  const copies = [
    contextChat({ selection }),
    fillTemplate(templateNamed([root], "t"), { selection }),
    readFileSync(keepPasted("selection.json", selection).path, "utf8"),
  ];
  expect(copies).toEqual(Array(3).fill(expect.stringMatching(/"TOKEN": "\[hidden key \w+\]"/)));
});

test("a selection grows to the whole of a key that it cuts, and no further", async () => {
  const { root, host } = workspace();
  const key = "planted-5b7e0d2a91c4f386";
  const text = `{"TOKEN": "${key}"}`;
  writeFiles(root, { ".mcp.json": text });
  await selectionRefusal(host, join(root, ".mcp.json"));
  const [start, end] = [text.indexOf(key), text.indexOf(key) + key.length];
  const ranges = [
    [start + 8, end - 1],
    [start + 1, end + 1],
    [start - 1, start + 1],
    [0, start],
    [end, end + 2],
  ];
  expect(ranges.map(([from, to]) => withWholeKeys(text, from, to))).toEqual([
    key,
    `${key}"`,
    `"${key}`,
    '{"TOKEN": "',
    '"}',
  ]);
});

test("the problems of a guarded file are left out", async () => {
  const { root, host, questions } = workspace("full", true);
  const problems = ["a.ts", ".env", "private/p.txt", "notes.md"].map((file) => ({ path: join(root, file) }));
  expect([await sendableProblems(host, problems), questions]).toEqual([[problems[0]], []]);
});
