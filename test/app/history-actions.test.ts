import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { branchChat } from "../../src/app/branches/branch.ts";
import { chatLinks } from "../../src/app/branches/links.ts";
import { exportChat, saveExport } from "../../src/app/history/export.ts";
import { usageOf } from "../../src/app/history/facts.ts";
import { labelEdit } from "../../src/app/history/label.ts";
import { historyLimits } from "../../src/app/history/limits.ts";
import { listChats } from "../../src/app/history/list.ts";
import { moveChat, suggestedPlace } from "../../src/app/history/move.ts";
import { clearAllData, confirmEmptyTrash, setLimits } from "../../src/app/history/removals.ts";
import { searchChats } from "../../src/app/history/search.ts";
import { deleteChat, deletedChats, undeleteChat } from "../../src/app/history/trash.ts";
import { upkeep } from "../../src/app/history/upkeep.ts";
import { withChatLock } from "../../src/app/history/with-lock.ts";
import { handOff } from "../../src/app/long-work/handoff.ts";
import { createOwnChat } from "../../src/app/own-chats.ts";
import { userBlock } from "../../src/chat/blocks.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { ReplyFormatter } from "../../src/chat/reply-formatter.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { diskChatFile, editOnDisk } from "../../src/storage/disk-file.ts";
import { dataFolder } from "../../src/storage/folders.ts";
import { lockChat } from "../../src/storage/lock.ts";
import { engineProject } from "../support/engine.ts";
import { calls, reply, says, thinks, uses } from "../support/model-server.ts";
import { scratchFolder, scratchHome, writeFiles } from "../support/scratch.ts";

const LONG = Array.from({ length: 50 }, (_, line) => `long line ${line}`).join("\n");
const yes = async () => true;
const read = (path: string) => readFileSync(path, "utf8");
const age = (path: string, days: number) => utimesSync(path, 1, Date.now() / 1000 - days * 86_400);
const label = (path, value) => withChatLock(path, () => editOnDisk(path, (text) => labelEdit(text, value)));
const branchOf = (path) => branchChat(diskChatFile(path), ({ blocks }) => blocks.length - 2);
const finished = (text: string) => `${userBlock(text)}\n# %% assistant\nOK\n\n# %% user\n`;

function workspace(files = {}) {
  scratchHome();
  const root = scratchFolder(files);
  const titles = async (query?) => (await listChats([root], query)).chats.map(({ title }) => title);
  const search = (query: string, limit = 50) =>
    searchChats({ roots: [root], assetsPath: "cmdassets" }, query, limit);
  return { root, titles, search };
}

/** An own chat with thinking, an attachment, a long result, an approval and a sub-task. */
async function workedChat(settings = {}) {
  const script = [
    reply(
      thinks("Secret thought"),
      says("Reading."),
      calls("read_file", { path: "long.txt" }),
      uses({ input: 100, output: 10, cached: 40 }),
    ),
    calls("write_file", { path: "out.txt", content: "written body" }),
    calls("delegate", { task: "Look around" }),
    says("Nothing there."),
    reply(says("All <b>done</b>."), uses({ input: 200, output: 20, reasoning: 5 })),
  ];
  const project = await engineProject({
    script,
    files: { "long.txt": LONG, "a note.txt": "attached body" },
    settings: { selectedConfig: "anthropic", rules: { ask: ["write:out.txt"] }, ...settings },
    approve: async () => ({ answer: "once" }),
  });
  const path = createOwnChat([project.root], "# %% user\n");
  await project.run({
    file: diskChatFile(path),
    say: "Fix 登录 now",
    attach: [join(project.root, "a note.txt")],
  });
  writeFileSync(join(project.root, "a note.txt"), "changed since");
  const goOn = async (at: string) => {
    project.server.add(says("Again."));
    expect(await project.run({ file: diskChatFile(at), say: "More" })).toBe("done");
    expect(project.refusals()).toEqual([]);
    return project.server.requests.at(-1).raw;
  };
  return { ...project, path, goOn };
}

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
    expect([(await listChats([root])).total, existsSync(dirname(path))]).toEqual([0, false]);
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
  ])("gives back a branch with its assets after its source was %s", async (_, act) => {
    const { path, root, goOn } = await workedChat();
    const branch = await branchOf(path);
    const { id } = await deleteChat(branch);
    age(path, 40);
    await act(path, root);
    expect(existsSync(join(dirname(path), "cmdassets"))).toBe(false);
    await undeleteChat(id);
    expect(await goOn(branch)).toMatch(/attached body.*Secret thought.*signature.*long line 49/);
    for (const source of await deletedChats())
      expect(await goOn(await undeleteChat(source.id))).toContain("long line 49");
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

describe("search", () => {
  test("finds the turn and line, in Chinese, UTF-16 and any case, but not in the format's own words", async () => {
    const text = `title=x\n${finished("First")}修复登录页面\n\n# %% assistant\nIt was the\nCookie jar.\n<!-- chatmd model=zebra -->\n`;
    const utf16 = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const files = { "a.chat.md": text, "le.chat.md": utf16, "be.chat.md": Buffer.from(utf16).swap16() };
    const { search } = workspace({
      ...files,
      "bad.chat.md": Buffer.from("cookie \xff jar", "latin1"),
      "x.md": text,
    });
    expect(await search("登录")).toMatchObject(
      Array(3).fill({ turn: 2, line: 9, excerpt: ["修复", "登录", "页面"] }),
    );
    expect(await search("JAR cookie")).toMatchObject(Array(3).fill({ turn: 3, line: 13, role: "assistant" }));
    expect(await search("cookie", 2)).toHaveLength(2);
    for (const query of ["cookie 登录", "zebra", "assistant", " ", "(["])
      expect(await search(query)).toEqual([]);
  });

  test.each(["cmdassets", "a/[b]", "../beside", "ABSOLUTE"])(
    "finds a long result that is stored in %s",
    async (folder) => {
      const assetsPath = folder === "ABSOLUTE" ? scratchFolder() : folder;
      const { root, path } = await workedChat({ assetsPath });
      const inner = join(root, "inner");
      const link = `${assetsPath}/tool-result-20270101-000000-abcdef.md`;
      writeFiles(inner, {
        ".gitignore": "cmdassets/\na/\n",
        "w.chat.md": `${finished("Q")}Go\n# %% assistant\nSee\n# %% tool_execute\n[Tool Result](<${link}>)\n`,
        "other.chat.md": finished("Other"),
        [relative(inner, resolve(inner, link))]: "A rare 词语",
      });
      const search = (from, query) => searchChats({ roots: [from], assetsPath }, query, 9);
      expect(await search(root, "READING line 49")).toMatchObject([{ path, turn: 1 }]);
      expect(await search(root, "line\t49")).toMatchObject([
        { path, role: "tool_execute", excerpt: [expect.any(String), "line 49", ""] },
      ]);
      expect(await search(inner, "词语")).toMatchObject([{ line: 11, excerpt: ["A rare ", "词语", ""] }]);
    },
  );

  test("finds whatever was said, however the file had to escape it", async () => {
    const { root, search } = workspace();
    const pieces = [
      "<cmd:tool_call>",
      "[a](b.txt)",
      "Attached file at c.txt",
      "\n# %% user\n",
      "<!-- chatmd x -->",
      "&#x00003C;",
    ];
    const said = fc.array(
      fc.constantFrom(...pieces, "::0123abcd\n", '"q"', "\\", "-x", "É", "\r", " ", "词"),
      { minLength: 1 },
    );
    await fc.assert(
      fc.asyncProperty(
        said.map((parts) => `k${parts.join("")}`),
        async (text) => {
          const formatter = new ReplyFormatter();
          const call = new ReplyFormatter().end([{ name: "t", arguments: { list: [text] } }], {});
          writeFiles(root, {
            "user.chat.md": userBlock(text),
            "reply.chat.md": `# %% assistant\n${formatter.add("text", text)}${formatter.end([], {})}`,
            "call.chat.md": `# %% assistant\n${call}`,
          });
          expect(await search(text)).toHaveLength(3);
        },
      ),
      { seed: 7, numRuns: 40 },
    );
  });
});

describe("export", () => {
  const exported = async (path, format, text = read(path)) =>
    [...(await exportChat({ path, text, assetsPath: "cmdassets" }, format))].join("");

  test("Markdown is clean, and HTML and JSON hold the long results", async () => {
    const { path } = await workedChat();
    expect(await exported(path, "md")).toBe(
      "# Fix 登录 now a note.txt\n\n## User\n\nFix 登录 now\n\n> Attached: `a note.txt`\n\n## Assistant\n\nReading.\n\n" +
        "> `read_file long.txt`\n\n> `write_file out.txt`\n\n> `delegate Look around`\n\nAll <b>done</b>.\n",
    );
    expect(await exported(path, "html")).toMatch(
      /Secret thought.*long line 49.*written body.*All &lt;b&gt;done/s,
    );
    const { blocks, usage } = JSON.parse(await exported(path, "json"));
    expect(blocks[2]).toMatchObject({
      text: expect.stringContaining("long line 49"),
      note: { verdict: "allow" },
    });
    expect(usage).toEqual(usageOf(parseChat(read(path))));
  });

  test("overwrites an earlier export, but no chat, whatever its name", async () => {
    const { root } = workspace({ "notes.md": finished("Notes"), "out.md": "# Earlier\n" });
    await saveExport(["new"], join(root, "out.md"));
    await expect(saveExport(["new"], join(root, "notes.md"))).rejects.toThrow("Choose another");
    expect([read(join(root, "out.md")), read(join(root, "notes.md"))]).toEqual(["new", finished("Notes")]);
  });

  test("in HTML, text stays text and nothing is loaded", async () => {
    const { root } = workspace();
    const bad =
      "</title></pre><script>x</script><img src=x onerror=y> ![p](https://a.test/p.png) [l](javascript:x)";
    const formatter = new ReplyFormatter();
    const body =
      formatter.add("thinking", bad) +
      formatter.add("text", bad) +
      formatter.end([{ name: bad, arguments: { [bad]: bad } }], {});
    const text = `${userBlock(bad)}\n# %% assistant\n${body}\n# %% tool_execute\n${bad}\n# %% settings\nkey=hidden`;
    const html = await exported(join(root, "a.chat.md"), "html", text);
    expect(html).not.toMatch(/<script|<img|href="javascript|hidden/);
    expect(html.match(/<\/title>|<\/pre>/g)).toHaveLength(3);
    expect(await exported(join(root, "a.chat.md"), "json", text)).not.toContain("hidden");
  });
});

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
