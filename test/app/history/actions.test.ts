import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { branchChat } from "../../../src/app/branches/branch.ts";
import { chatLinks } from "../../../src/app/branches/links.ts";
import { listChats } from "../../../src/app/history/list.ts";
import { moveChat, suggestedPlace } from "../../../src/app/history/move.ts";
import { confirmEmptyTrash, setLimits } from "../../../src/app/history/removals.ts";
import { deleteChat, deletedChats, undeleteChat } from "../../../src/app/history/trash.ts";
import { upkeep } from "../../../src/app/history/upkeep.ts";
import { handOff } from "../../../src/app/long-work/handoff.ts";
import { createOwnChat } from "../../../src/app/own-chats.ts";
import { parseChat } from "../../../src/chat/parse.ts";
import { stateFolder } from "../../../src/storage/chat-folders.ts";
import { diskChatFile } from "../../../src/storage/disk-file.ts";
import { dataFolder } from "../../../src/storage/folders.ts";
import { lockChat } from "../../../src/storage/lock.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { age, branchOf, finished, label, read, workedChat, workspace, yes } from "./support.ts";

test("pin, archive and rename are kept in the file, and a running chat is left alone", async () => {
  const { root, titles } = workspace({ "a.chat.md": finished("A"), "sub/b.chat.md": finished("B") });
  const a = join(root, "a.chat.md");
  await label(a, { pinned: true });
  await label(a, { title: 'Say "hi"\n# %% user' });
  age(a, 5);
  rmSync(join(dataFolder(), "history"), { recursive: true, force: true });
  expect(await titles()).toEqual(['Say "hi" # %% user', "B"]);
  expect(await listChats([root], { limit: 1 })).toMatchObject({ chats: [{ pinned: true }], total: 2 });
  expect([await titles({ filter: "SUB/" }), await titles({ filter: "chatmd-test" })]).toEqual([["B"], []]);
  await label(a, { archived: true });
  expect([await titles(), (await titles({ archived: true })).length]).toEqual([["B"], 1]);
  await label(a, { archived: false });
  expect(await titles()).toHaveLength(2);
  expect(read(a).endsWith(finished("A"))).toBe(true);
  onTestFinished(lockChat(a));
  await expect(label(a, { pinned: false })).rejects.toThrow("is running");
  await expect(deleteChat(a)).rejects.toThrow("is running");
});

describe("the trash", () => {
  test("gives back a chat with its assets and snapshots", async () => {
    const { path, root, goOn } = await workedChat();
    const { id } = await deleteChat(path);
    expect([(await listChats([root], {})).total, existsSync(dirname(path))]).toEqual([0, false]);
    for (const name of readdirSync(join(dataFolder(), "snapshots")))
      age(join(dataFolder(), "snapshots", name), 99);
    await upkeep();
    expect(await undeleteChat(id)).toBe(path);
    expect(await goOn(path)).toMatch(/attached body.*long line 49/);
    expect(await deletedChats()).toEqual([]);
  });

  test.each([
    ["moved", (path, root) => moveChat(path, join(root, "moved.chat.md"))],
    ["slimmed", () => setLimits({ retentionDays: 30 }, yes)],
    ["evicted", () => setLimits({ budgetMB: 0.001 }, yes)],
    ["deleted", (path) => deleteChat(path)],
  ])("gives back a branch with its assets after its source was %s", async (how, act) => {
    const { path, root, goOn } = await workedChat();
    const branch = await branchOf(path);
    const { id } = await deleteChat(branch);
    age(path, 40);
    await act(path, root);
    expect(existsSync(join(dirname(path), "cmdassets"))).toBe(false);
    await undeleteChat(id);
    expect(await goOn(branch)).toMatch(/attached body.*Secret thought.*signature.*long line 49/);
    const sources = await deletedChats();
    expect(sources).toHaveLength(how === "deleted" ? 1 : 0);
    for (const source of sources) expect(await goOn(await undeleteChat(source.id))).toContain("long line 49");
  });

  test("spares a branch, overwrites nothing, and is emptied only on a yes", async () => {
    const { root, titles } = workspace({ "w.chat.md": Buffer.of(0xff, 0xff, 0x28) });
    const own = createOwnChat([root], finished("Own"));
    writeFiles(dirname(own), { "chat-2.chat.md": finished("Branch") });
    await deleteChat(own);
    const { id } = await deleteChat(join(root, "w.chat.md"));
    writeFiles(root, { "w.chat.md": finished("New") });
    await expect(undeleteChat(id)).rejects.toThrow("in the way");
    expect((await titles()).sort()).toEqual(["Branch", "New"]);
    await confirmEmptyTrash(async () => false);
    expect(await deletedChats()).toHaveLength(2);
    await confirmEmptyTrash(yes);
    expect(await deletedChats()).toEqual([]);
  });
});

describe("moving into the workspace", () => {
  test("takes along the assets, signatures, sub-tasks and snapshots, and its links hold", async () => {
    const { path, root, goOn } = await workedChat();
    writeFiles(root, { "docs/cmdassets/thinking_map.json": '{"entries":{"00000000":{"other":1}}}' });
    const to = await moveChat(path, suggestedPlace(path, join(root, "docs")));
    expect(to).toBe(join(root, "docs/fix-登录-now-a-note-txt.chat.md"));
    expect([existsSync(dirname(path)), existsSync(stateFolder(path))]).toEqual([false, false]);
    expect(read(to)).toContain("(<../a note.txt>)");
    expect(read(join(root, "docs", /chat=(\S+)/.exec(read(to))[1]))).toContain('parent="../fix-登录');
    expect(read(join(root, "docs/cmdassets/thinking_map.json"))).toContain("00000000");
    expect(await goOn(to)).toMatch(/attached body.*Secret thought.*signature.*long line 49/);
  });

  test("overwrites nothing, and follows no link out of the workspace", async () => {
    const { path, root } = await workedChat();
    const elsewhere = scratchFolder();
    writeFiles(root, { "taken.chat.md": "Mine" });
    await expect(moveChat(path, join(root, "taken.chat.md"))).rejects.toThrow("in the way");
    symlinkSync(elsewhere, join(root, "cmdassets"));
    await expect(moveChat(path, join(root, "new.chat.md"))).rejects.toThrow("in the way");
    expect([readdirSync(elsewhere), existsSync(path)]).toEqual([[], true]);
  });
});

describe("a move", () => {
  test("suggests no name that Windows cannot check out", () => {
    const { root } = workspace();
    expect(suggestedPlace(createOwnChat([root], finished("AUX?")), root)).toBe(
      join(root, "aux-chat.chat.md"),
    );
  });

  test("loses no asset to a file of the same name, and no chat to its own folder", async () => {
    const { root } = workspace({ "cmdassets/shot.png": "theirs" });
    const path = createOwnChat([root], finished("See ![](cmdassets/shot.png)"));
    writeFiles(dirname(path), { "cmdassets/shot.png": "ours" });
    await expect(moveChat(path, join(root, "a.chat.md"))).rejects.toThrow("shot.png is in the way");
    await expect(moveChat(path, join(dirname(path), "in/a.chat.md"))).rejects.toThrow("in the data folder");
    expect([existsSync(path), readdirSync(root)]).toEqual([true, ["cmdassets"]]);
  });

  test("is followed by the links of a handed-off chat, and of a branch that has moved before", async () => {
    const { root } = workspace();
    const path = createOwnChat([root], finished("First"));
    const next = handOff([scratchFolder()], path, read(path));
    const branch = await moveChat(await branchChat(diskChatFile(path), () => 1), join(root, "b.chat.md"));
    const to = await moveChat(path, join(root, "docs/a.chat.md"));
    const links = (chat) => chatLinks(chat, parseChat(read(chat))).map((link) => link.path);
    expect([next, branch, to].map(links)).toEqual([[to], [to], [branch]]);
  });
});
