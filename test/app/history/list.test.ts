import {
  appendFileSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { branchChat } from "../../../src/app/branches/branch.ts";
import { formatTokens } from "../../../src/app/history/format.ts";
import { listChats } from "../../../src/app/history/list.ts";
import { deleteChat, deletedChats, undeleteChat } from "../../../src/app/history/trash.ts";
import { createOwnChat, ownChatsIn } from "../../../src/app/own-chats.ts";
import { userBlock } from "../../../src/chat/blocks.ts";
import { diskChatFile } from "../../../src/storage/disk-file.ts";
import { dataFolder } from "../../../src/storage/folders.ts";
import { lockChat } from "../../../src/storage/lock.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

import { workspace } from "./support.ts";

test("own chats and the workspace's are listed, newest first", async () => {
  const { root, list } = workspace({
    ".gitignore": "node_modules/\n*.chat.md\n",
    "old.chat.md": userBlock("Old"),
    ".notes/新.chat.md": userBlock("Hidden folder"),
    "node_modules/x/a.chat.md": userBlock("A dependency's"),
    "cmdassets/task.chat.md": userBlock("Delegated", { parent: "../old.chat.md" }),
    "notes.md": userBlock("Not a chat"),
    ".chatmd/templates/t.chat.md": userBlock("A template"),
  });
  createOwnChat([root], userBlock("Own"));
  createOwnChat([scratchFolder()], userBlock("Another workspace's"));
  utimesSync(join(root, "old.chat.md"), 1000, 1000);
  utimesSync(join(root, ".notes/新.chat.md"), 2000, 2000);
  expect(await list()).toMatchObject([
    { title: "Own", own: true },
    { title: "Hidden folder", own: false, changed: 2_000_000 },
    { title: "Old", path: join(root, "old.chat.md") },
  ]);
});

test.each([
  ['title="Named"\n# %% user\nHi', "Named"],
  ["# %% user\n@g.c fix\n\n[g.c](../g.c)\n![a (1).png](<a (1).png>)\n", "@g.c fix"],
  ["# %% user\n[g.c](../g.c)\n", "g.c"],
  [
    'title=""\nmode=nonsense\n# %% system\nBe brief\n# %% user\n\n# %% user\n## Fix\n[a.ts](src/a.ts)  now',
    "Fix a.ts now",
  ],
  ["A question with no marker?", "A question with no marker?"],
  [`# %% user\n${"😀".repeat(200)}`, "😀".repeat(100)],
  ["# %% user\n", ""],
])("the title of %j", async (text, title) => {
  expect(await workspace({ "a.chat.md": text }).titles()).toEqual([title]);
});

test("usage is the sum of every block's note, and what is no amount counts for nothing", async () => {
  const { list } = workspace({
    "a.chat.md": [
      "# %% user\nHi",
      "# %% assistant\nA\n<!-- chatmd in=10000 cached=8000 out=500 reasoning=100 cost=0.25 -->",
      "# %% tool_execute\n<tool_result>\nB\n</tool_result>\n<!-- chatmd in=1000 out=500 cost=0.5 -->",
      "# %% assistant\nC\n<!-- chatmd in=lots out=-5 cached=1e999 cost=[] -->",
    ].join("\n"),
  });
  const [{ usage }] = await list();
  expect(usage).toEqual({ input: 11_000, cached: 8000, output: 1000, reasoning: 100, cost: 0.75 });
  expect([usage, { ...usage, input: 3, output: 1 }].map(formatTokens)).toEqual(["0.012M", "<0.001M"]);
});

test("the index alone gives the last listing", async () => {
  const { root, titles } = workspace({ "a.chat.md": userBlock("Then") });
  await titles();
  writeFileSync(join(root, "a.chat.md"), userBlock("Now"));
  expect((await listChats([root], { unchecked: true })).chats).toMatchObject([{ title: "Then" }]);
});

test("after each kind of change to old chats, the list equals one that is made with no index", async () => {
  const { root } = workspace({ "w.chat.md": userBlock("Workspace") });
  const paths = Array.from({ length: 12 }, (_, index) => {
    const path = join(ownChatsIn([root]), `chat-${index}`, "chat.chat.md");
    writeFiles(dirname(path), { "chat.chat.md": userBlock(`Chat ${index}`) });
    utimesSync(path, 1000 + index, 1000 + index);
    return path;
  });
  await listChats([root], {});
  const makeOld = (path) => utimesSync(path, 1, 1);
  let branch: string;
  const changes = [
    () => {},
    () => appendFileSync(paths[0], "edited in place"),
    () => renameSync(paths[1], join(dirname(paths[1]), "renamed.chat.md")),
    () => rmSync(dirname(paths[2]), { recursive: true }),
    () => createOwnChat([root], userBlock("New")),
    () => writeFiles(dirname(paths[11]), { "saved-as.chat.md": userBlock("Copy") }),
    () => writeFiles(root, { "deep/er.chat.md": userBlock("Deeper") }),
    async () => {
      branch = await branchChat(diskChatFile(paths[3]), () => 0);
      [branch, paths[3]].map(makeOld);
    },
    () => deleteChat(branch),
    () => [writeFileSync(paths[4], "archived=true\n"), makeOld(paths[4])],
    () => writeFileSync(paths[5], Buffer.of(0xff, 0x28, 0x28)),
    () => [rmSync(dirname(paths[10]), { recursive: true }), createOwnChat([root], userBlock("In its place"))],
    () => {
      const index = join(dataFolder(), "history", readdirSync(join(dataFolder(), "history"))[0]);
      writeFileSync(index, readFileSync(index, "utf8").replace('"Chat 9"', "Chat 9"));
    },
    async () => undeleteChat((await deletedChats())[0].id),
  ];
  for (const change of changes) {
    await change();
    const lists = async () => [await listChats([root], {}), await listChats([root], { archived: true })];
    const indexed = await lists();
    rmSync(join(dataFolder(), "history"), { recursive: true });
    expect(indexed, `${change}`).toEqual(await lists());
  }
});

test("a chat is running while its lock is held", async () => {
  const { root, list } = workspace({ "a.chat.md": userBlock("Hi") });
  const unlock = lockChat(join(root, "a.chat.md"));
  expect(await list()).toMatchObject([{ running: true }]);
  unlock();
  expect(await list()).toMatchObject([{ running: false }]);
});

test("a chat is read again when it has changed, even if it keeps its size and time", async () => {
  const { root, titles } = workspace({});
  const path = join(root, "a.chat.md");
  const write = (text: string, time: number) => {
    writeFileSync(path, `# %% user\n${text}`);
    utimesSync(path, time, time);
  };
  write("one", 1000);
  expect(await titles()).toEqual(["one"]);
  write("two", 1000);
  expect(await titles()).toEqual(["two"]);
  write("three", 2000);
  expect(await titles()).toEqual(["three"]);
  rmSync(path);
  expect(await titles()).toEqual([]);
});

test.each<[string, (path: string) => void]>([
  ["is gone", rmSync],
  ["is not JSON", (path) => appendFileSync(path, "{")],
  ["has another shape", (path) => writeFileSync(path, '[["a", null]]')],
])("a cache that %s is rebuilt", async (_, damage) => {
  const { list } = workspace({ "a.chat.md": userBlock("Hi") });
  const before = await list();
  const folder = join(dataFolder(), "history");
  damage(join(folder, readdirSync(folder)[0]));
  expect(await list()).toEqual(before);
  expect(readdirSync(folder)).toHaveLength(1);
});

test("a damaged chat says why, and harms no other", async () => {
  const { list } = workspace({ "bad.chat.md": Buffer.of(0xc3, 0x28, 0xff), "good.chat.md": userBlock("Hi") });
  const chats = Object.fromEntries((await list()).map((chat) => [basename(chat.path), chat]));
  expect(chats["bad.chat.md"].problem).toContain("UTF-8");
  expect(chats["good.chat.md"]).toMatchObject({ title: "Hi" });
});
