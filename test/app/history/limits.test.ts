import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { historyLimits } from "../../../src/app/history/limits.ts";
import { listChats } from "../../../src/app/history/list.ts";
import { moveChat } from "../../../src/app/history/move.ts";
import { clearAllData, setLimits } from "../../../src/app/history/removals.ts";
import { upkeep } from "../../../src/app/history/upkeep.ts";
import { createOwnChat } from "../../../src/app/own-chats.ts";
import { stateFolder } from "../../../src/storage/chat-folders.ts";
import { diskChatFile } from "../../../src/storage/disk-file.ts";
import { dataFolder } from "../../../src/storage/folders.ts";
import { lockChat } from "../../../src/storage/lock.ts";
import { says } from "../../support/model-server.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";
import { age, branchOf, finished, label, read, workedChat, workspace, yes } from "./support.ts";

describe("limits", () => {
  function oldChats() {
    const big = (title: string) => finished(title) + " ".repeat(100_000);
    const space = workspace({
      "w.chat.md": big("Workspace"),
      ".vscode/settings.json": '{"chatmd.budgetMB":0.001}',
    });
    const heads = {
      Pinned: "pinned=true\n",
      Archived: "archived=TRUE\n",
      Faulty: 'a="\npinned=true\n',
      Running: "",
      Oldest: "",
      Older: "",
      New: "",
    };
    const paths = Object.fromEntries(
      Object.entries(heads).map(([title, head], index) => {
        const path = createOwnChat([space.root], head + big(title));
        age(path, 100 - index);
        return [title, path];
      }),
    );
    age(join(space.root, "w.chat.md"), 999);
    onTestFinished(lockChat(paths.Running));
    const left = () => Object.keys(paths).filter((title) => existsSync(paths[title]));
    return { ...space, paths, left };
  }

  test("by default, and after a no, no chat is touched", async () => {
    const { left, paths } = oldChats();
    const before = read(paths.Oldest);
    const refuse = vi.fn(async () => false);
    await setLimits({ budgetMB: 0.55, retentionDays: 1 }, refuse);
    await upkeep();
    expect(refuse.mock.lastCall[1]).toMatch(
      /Deleted now, for good: 2 chats\n.*Oldest.*\n.*Older.*\n\nSlimmed now: 1 chat\n.*New/,
    );
    expect([left().length, read(paths.Oldest), historyLimits()]).toEqual([7, before, {}]);
    await expect(setLimits({ budgetMB: Number.NaN }, yes)).rejects.toThrow("above 0");
  });

  test("the budget evicts the least recently used, and spares what it must", async () => {
    const { left, root, paths } = oldChats();
    await setLimits({ budgetMB: 0.65 }, yes);
    expect(left()).toEqual(["Pinned", "Archived", "Faulty", "Running", "Older", "New"]);
    await setLimits({ budgetMB: 0.001 }, async () => !(await label(paths.New, { pinned: true })));
    expect(left()).toEqual(["Pinned", "Archived", "Faulty", "Running", "New"]);
    await label(paths.New, { pinned: false });
    await upkeep();
    expect([left().length, existsSync(join(root, "w.chat.md"))]).toEqual([4, true]);
  });

  test("the retention time slims a finished chat, which can go on", async () => {
    const { path, root, goOn } = await workedChat();
    const unfinished = createOwnChat([root], "# %% user\nHi\n# %% assistant\n## %% thinking\nKept");
    for (const chat of [path, unfinished]) age(chat, 40);
    const [before] = (await listChats([root], { filter: "Fix" })).chats;
    await setLimits({ retentionDays: 30 }, yes);
    const [after] = (await listChats([root], { filter: "Fix" })).chats;
    expect(after.usage).toEqual({ ...before.usage, cached: 0, reasoning: 0 });
    expect(after.changed).toBeCloseTo(before.changed, -1);
    expect(read(path)).toMatch(
      /Fix 登录.*a note.txt.*long.txt.*50 lines.*\+1 -0.*allowedBy=user.*files=\["out.txt"\].*All <b>done/s,
    );
    expect(read(path)).not.toMatch(/Secret thought|written body|cmdassets/);
    expect([readdirSync(dirname(path)), existsSync(stateFolder(path))]).toEqual([["chat.chat.md"], false]);
    expect(read(unfinished)).toContain("Kept");
    await setLimits({ retentionDays: 30 }, async (_, detail) => !expect(detail).toContain("Nothing would"));
    expect(await goOn(path)).not.toMatch(/attached body|changed since|long line/);
  });

  test.each(["kept/here", "ABSOLUTE"])(
    "slimming removes what was stored in %s, and no other file",
    async (folder) => {
      const assetsPath = folder === "ABSOLUTE" ? scratchFolder() : folder;
      const { path } = await workedChat({ assetsPath });
      const others = scratchFolder({ "tool-result-20270101-000000-abcdef.txt": "Another chat's" });
      writeFiles(dirname(path), { "export.html": "Mine" });
      appendFileSync(path, `[a](${join(others, readdirSync(others)[0])})\n# %% assistant\nSeen\n# %% user\n`);
      age(path, 40);
      await setLimits({ retentionDays: 30 }, yes);
      expect(read(path)).toContain("50 lines");
      expect([readdirSync(dirname(path)), readdirSync(others).length]).toEqual([
        ["chat.chat.md", "export.html"],
        1,
      ]);
      if (folder === "ABSOLUTE") expect(readdirSync(assetsPath)).toEqual(["thinking_map.json"]);
    },
  );

  test("the assets go when the last chat that needs them is slimmed", async () => {
    const { path } = await workedChat();
    const branch = await branchOf(path);
    appendFileSync(branch, "Not answered yet\n# %% assistant\n");
    for (const chat of [path, branch]) age(chat, 40);
    await setLimits({ retentionDays: 30 }, yes);
    expect([read(path).includes("cmdassets"), readdirSync(join(dirname(path), "cmdassets")).length]).toEqual([
      false,
      3,
    ]);
    appendFileSync(branch, "Answered\n# %% user\n");
    age(branch, 40);
    await upkeep();
    expect(readdirSync(dirname(path))).toEqual(["chat.branch1.chat.md", "chat.chat.md"]);
  });

  test("eviction leaves the results in a common folder that a moved branch needs", async () => {
    const assetsPath = scratchFolder();
    const { path, root, goOn } = await workedChat({ assetsPath });
    const moved = await moveChat(await branchOf(path), join(root, "b.chat.md"));
    await setLimits({ budgetMB: 0.001 }, yes);
    expect([existsSync(path), await goOn(moved)]).toEqual([false, expect.stringContaining("long line 49")]);
  });

  test("eviction leaves the results that lie in a workspace", async () => {
    const assetsPath = join(scratchFolder({ ".git/HEAD": "" }), "assets");
    const { path } = await workedChat({ assetsPath });
    const stored = readdirSync(assetsPath);
    await setLimits({ budgetMB: 0.001 }, yes);
    expect([existsSync(path), readdirSync(assetsPath)]).toEqual([false, stored]);
  });

  test("once a day a run prunes the state and snapshots of chats long gone, and no others", async () => {
    const { path, goOn, root, run, server } = await workedChat();
    const gone = join(root, "gone.chat.md");
    writeFiles(root, { "gone.chat.md": "# %% user\n" });
    server.add(says("Hi"));
    await run({ file: diskChatFile(gone), say: "Hi", attach: [join(root, "long.txt")] });
    rmSync(gone);
    await upkeep();
    expect(existsSync(stateFolder(gone))).toBe(true);
    for (const name of readdirSync(dataFolder(), { recursive: true })) age(join(dataFolder(), name), 31);
    await goOn(path);
    expect([existsSync(stateFolder(gone)), readdirSync(join(dataFolder(), "snapshots")).length]).toEqual([
      false,
      1,
    ]);
    expect(await goOn(path)).toContain("attached body");
  });
});

test("clearing says what goes, waits for runs, and leaves the workspace alone", async () => {
  const { root, titles } = workspace({ "w.chat.md": finished("Workspace") });
  const own = createOwnChat([scratchFolder()], finished("Own"));
  mkdirSync(join(dataFolder(), "unknown"));
  writeFiles(dataFolder(), { "secrets/a": "key" });
  await clearAllData(
    [root],
    async (_, detail) => !expect(detail).toMatch(/1 chat of all.*terminal stored \(1\)/s),
  );
  const unlock = lockChat(own);
  await expect(clearAllData([root], yes)).rejects.toThrow("is running");
  unlock();
  expect(existsSync(own)).toBe(true);
  await clearAllData([root], yes);
  expect([readdirSync(dataFolder()), await titles()]).toEqual([[], ["Workspace"]]);
});
