import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { deleteChat, undeleteChat } from "../../src/app/history/trash.ts";
import { outcomeLines } from "../../src/app/review/describe.ts";
import { undo } from "../../src/app/review/review.ts";
import { sha256 } from "../../src/common/hash.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { ledgerPath, openSpanPath } from "../../src/storage/checkpoints/ledger.ts";
import { objectPath } from "../../src/storage/checkpoints/objects.ts";
import { pruneCheckpoints } from "../../src/storage/checkpoints/prune.ts";
import { dataFolder } from "../../src/storage/folders.ts";
import { lockChat } from "../../src/storage/lock.ts";
import { calls, httpError, pause, reply, says } from "../support/model-server-script.ts";
import { npmServer } from "../support/project.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { numbered, opaque, reviewProject, sh, treeOf, writes } from "./support.ts";

const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
    cwd,
    stdio: "pipe",
  });
const edit = (path: string, from: string, to: string) =>
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

describe("what a rewind covers", () => {
  test("commands in a repository and a nested one, whose own data and filters stay untouched", async () => {
    const files = {
      "crlf.txt": "a\r\nb\r\n",
      ".gitattributes": "* text=auto filter=up\n",
      "lib/x.sh": "x\n",
    };
    const project = await reviewProject({
      files: { ...files, ".gitignore": "*.log\n", "lib/kept.log": "1" },
    });
    for (const folder of [join(project.root, "lib"), project.root]) {
      git(folder, "init");
      git(folder, "add", folder === project.root ? "crlf.txt" : ".");
      git(folder, "commit", "-m", "First");
      git(folder, "config", "filter.up.clean", "tr a-z A-Z");
    }
    const before = project.tree();
    const command =
      "echo c >> crlf.txt; chmod 755 lib/x.sh; rm lib/kept.log; mkdir -p n/empty; ln -s ../lib n/link";
    await project.turn("Change", opaque(command));
    expect(project.events.at(-1)).toEqual({ type: "changes", files: 4, added: 2, removed: 1 });
    const [after, chat] = [project.tree(), project.text()];

    await project.rewind(1);
    expect(project.tree()).toEqual(before);
    expect(project.text()).toBe("# %% user\nChange\n\n");
    expect(await project.changes()).toEqual([]);

    await project.undoRewind();
    expect([project.tree(), project.text()]).toEqual([after, chat]);
    expect(await project.changes()).toHaveLength(4);
    await expect(project.undoRewind()).rejects.toThrow("no rewind to undo");
  });

  test("a second root, an MCP tool, a sub-task and the file tools", async () => {
    const other = scratchFolder({ "old/a.txt": "a\n" });
    const mcpServers = { files: npmServer("filesystem", other) };
    const project = await reviewProject({ moreRoots: [other], settings: { mcpServers } });
    const before = treeOf(other);
    await project.turn("One", calls("files__write_file", { path: join(other, "mcp.txt"), content: "m" }));
    const middle = treeOf(other);
    expect(middle).toHaveProperty(["mcp.txt"]);
    const inSubTask = [writes(join(project.root, "deep/er/sub.txt"), "s"), says("Wrote.")];
    await project.turn("Two", calls("delegate", { task: "Write" }), ...inSubTask);
    await project.turn("Three", calls("rename_file", { from: join(other, "old"), to: join(other, "new") }));
    expect(await project.changes()).toHaveLength(4);

    await project.rewind(2);
    expect([treeOf(other), project.tree()]).toEqual([middle, {}]);
    await project.rewind(1);
    expect(treeOf(other)).toEqual(before);
  });

  test("a run that was cancelled, and one that failed", async () => {
    const project = await reviewProject();
    project.server.add(writes("a", "a"), reply(pause(project.cancel), says("x")), opaque("echo b > b"));
    project.server.add(httpError(400, "No."));
    expect(await project.run({ say: "One" })).toBe("cancelled");
    await expect(project.run({ say: "Two" })).rejects.toThrow("No.");
    expect(Object.keys(project.tree())).toEqual(["a", "b"]);
    await project.rewind(1);
    expect(project.proposal()).not.toContain("cut off");
    expect(project.tree()).toEqual({});
  });

  test("it names ignored and very large files, and leaves them", async () => {
    const files = {
      ".gitignore": "out/\n*.log\n",
      "out/a": "a",
      "x.log": "x",
      big: Buffer.alloc(21 * 2 ** 20),
    };
    const project = await reviewProject({ files });
    await project.turn("Build", opaque("echo b > out/b; echo y >> x.log; echo z >> big; echo c > c"));
    await project.rewind(1);
    expect(project.proposal()).toContain(
      ":\n  delete c\n\nCannot be put back:\n  big (over 20 MB)\n  out (ignored)\n  x.log (ignored)",
    );
    expect([project.read("out/b"), project.read("x.log")]).toEqual(["b\n", "xy\n"]);
  });

  test("a change of the ignore rules neither deletes what was ignored nor hides what was not", async () => {
    const project = await reviewProject({
      files: { ".gitignore": "data/\n", "data/mine": "m", "src/a": "a" },
    });
    const before = project.tree();
    await project.turn("Go", opaque("echo src/ > .gitignore; echo b > src/a"));
    await project.rewind(1);
    expect(project.tree()).toEqual(before);
  });

  test("an ignored file that a tool names is covered", async () => {
    const project = await reviewProject({ files: { ".gitignore": "*.log\n", "a.log": "a" } });
    const before = project.tree();
    await project.turn("Go", sh("rm a.log"), writes("b.log", "b"));
    await project.rewind(1);
    expect(project.tree()).toEqual(before);
  });

  test("naming an ignored folder, or a file of the repository itself, does not cover it", async () => {
    const project = await reviewProject({ files: { "node_modules/x/a.js": "a" } });
    git(project.root, "init");
    await project.turn("Go", sh("rm -r node_modules"), writes(".git/note", "n"));
    await project.rewind(1);
    expect(project.proposal()).toContain(
      "No file changes.\n\nCannot be put back:\n  node_modules (ignored)\n\n",
    );
    expect(project.read(".git/note")).toBe("n");
  });

  test("a message that was queued during a run is a turn of its own", async () => {
    const project = await reviewProject();
    const steer = async () => {
      await project.queue({ kind: "add", text: "Also b", lane: "later" });
      return says("Wrote a.");
    };
    await project.turn("First", writes("a", "a"), steer, writes("b", "b"));
    expect(project.events.at(-1)).toMatchObject({ type: "changes", files: 2 });
    await project.rewind(2);
    expect(Object.keys(project.tree())).toEqual(["a"]);
  });

  test("a run that only reads saves nothing, and an edit saves only its file", async () => {
    const project = await reviewProject({ files: { a: "a", b: "b" } });
    await project.turn("Look", calls("read_file", { path: "a" }), sh("ls"));
    expect(existsSync(join(dataFolder(), "checkpoints"))).toBe(false);
    await project.turn("Edit", writes("a", "new"));
    expect(readdirSync(join(dataFolder(), "checkpoints/objects"))).toHaveLength(2);
  });
});

describe("what has no copy and was only moved", () => {
  const files = {
    ".gitignore": "/app/data/\n*.log\n",
    "app/a.ts": "a",
    "app/x.log": "x",
    "app/data/db": "the only copy",
    "app/node_modules/m/i.js": "m",
    "app/lib/.git/HEAD": "ref",
  };

  test.each([
    ["a script", [opaque("mv app web")]],
    ["a command", [sh("mv app web")]],
    ["the file tool", [calls("rename_file", { from: "app", to: "web" })]],
    ["two steps, leaving a link", [opaque("mv app mid"), opaque("mkdir x; mv mid x/web; ln -s x/web app")]],
    ["names that are not ignored", [opaque("mv app/lib/.git app/git.bak; mv app/x.log x; mv app/data data")]],
  ])("by %s goes back, and forth again with an undo", async (_, steps) => {
    const project = await reviewProject({ files });
    const before = project.tree();
    await project.turn("Move", ...steps);
    const after = project.tree();
    expect(after).not.toEqual(before);
    expect((await project.rewind(1)).faults).toEqual([]);
    expect(project.proposal()).toMatch(/move \S*data back to app\/data/);
    expect([project.tree(), await project.changes()]).toEqual([before, []]);
    expect((await project.undoRewind()).faults).toEqual([]);
    expect(project.tree()).toEqual(after);
  });

  test("is not deleted by an undo in review, nor by a rewind that finds its name taken", async () => {
    const project = await reviewProject({ files });
    await project.turn(
      "Move",
      opaque("mv app/data data; mv app/lib/.git old; mkdir app/lib/.git; mv app/a.ts b.ts"),
    );
    await undo(project.host, project.path, { files: await project.changes() });
    expect(["app/a.ts", "data/db"].map(project.read)).toEqual(["a", "the only copy"]);
    await project.rewind(1);
    expect(["app/data/db", "old/HEAD"].map(project.read)).toEqual(["the only copy", "ref"]);
  });
});

describe("a file that a script moved in", () => {
  /** Its files are older than any call. */
  async function withOldFiles() {
    const project = await reviewProject({
      files: { ".gitignore": "data/\n", "data/a": "only a", "data/b": "only b", over: "old", inner: "i" },
    });
    const outside = scratchFolder({ "dir/c": "only c" });
    await setTimeout(30);
    return { ...project, outside };
  }
  const keptIn = ({ movedIn }, { root }) =>
    Object.fromEntries(
      Object.entries(treeOf(join(movedIn, root))).map(([name, entry]) => [name, entry.replace(/^\d+ /, "")]),
    );

  test("is kept for good by a rewind, unlike what is new or goes back to its place", async () => {
    const project = await withOldFiles();
    const script = `mv data/a a; echo ! >> a; mv data/b over; mv ${project.outside}/dir .; mv inner i; echo n > new`;
    const rename = calls("rename_file", { from: "a", to: "renamed" });
    await project.turn("Move", opaque(script, { leave_sandbox: true }), rename);
    await project.turn("Edit", opaque("echo later > dir/c"));
    const outcome = await project.rewind(1);
    expect(Object.keys(project.tree())).toEqual([".gitignore", "data", "inner", "over"]);
    const kept = { renamed: "only a!\n", over: "only b", dir: "", "dir/c": "only c" };
    expect(keptIn(outcome, project)).toEqual(kept);
    expect(outcome.movedIn.startsWith(join(dataFolder(), "recovered"))).toBe(true);
    expect(outcomeLines(outcome).at(-1)).toContain(outcome.movedIn);
  });

  test("is kept by an undo in review, also after later edits", async () => {
    const project = await withOldFiles();
    await project.turn("Move", opaque("mv data/a a"), opaque("echo one >> a"));
    await project.turn("Edit", opaque("echo two >> a"));
    const outcome = await undo(project.host, project.path, { files: await project.changes() });
    expect(project.tree()).not.toHaveProperty("a");
    expect(keptIn(outcome, project)).toEqual({ a: "only a" });
  });
});

describe("the user's own edits", () => {
  async function editedTwice() {
    const project = await reviewProject({ files: { "a.txt": numbered(9), other: "o" } });
    await project.turn("One", opaque("sed s/2/two/ a.txt > t; mv t a.txt"));
    edit(join(project.root, "a.txt"), "line 5", "mine");
    writeFiles(project.root, { other: "mine", "new/mine": "m" });
    await project.turn("Two", opaque("sed s/8/eight/ a.txt > t; mv t a.txt"));
    return project;
  }

  test("stay, also in a file that the agent changed before and after", async () => {
    const project = await editedTwice();
    await project.rewind(1);
    expect(project.proposal()).toContain(":\n  restore a.txt, keeping your own edits\n\n");
    expect(project.read("a.txt")).toBe(numbered(9).replace("line 5", "mine"));
    expect([project.read("other"), project.read("new/mine")]).toEqual(["mine", "m"]);
  });

  test("on the agent's own lines are overwritten only on request, and come back with an undo", async () => {
    const project = await editedTwice();
    edit(join(project.root, "a.txt"), "eight", "acht");
    const mine = project.read("a.txt");
    await project.rewind(1);
    expect(project.proposal()).toContain("changes of yours too:\n  a.txt");
    expect(project.read("a.txt")).toBe(mine);
    await project.rewind(1, { answer: "overwrite" });
    expect(project.read("a.txt")).toBe(numbered(9));
    await project.undoRewind();
    expect(project.read("a.txt")).toBe(mine);
  });

  test("that a rewind overwrote are set aside when its undo cannot put them back", async () => {
    const project = await editedTwice();
    const path = join(project.root, "a.txt");
    edit(path, "eight", "acht");
    const mine = project.read("a.txt");
    await project.rewind(1, { answer: "overwrite" });
    writeFileSync(path, "newer");
    const { setAside } = await project.undoRewind();
    expect([project.read("a.txt"), readFileSync(join(setAside, path), "utf8")]).toEqual(["newer", mine]);
  });

  test("that are unsaved keep a file from being touched", async () => {
    const project = await editedTwice();
    const before = project.tree();
    await project.rewind(1, { answer: "overwrite", host: { editor: { unsavedText: () => "typed" } } });
    expect(project.proposal()).toContain("a.txt (it has unsaved changes");
    expect(project.tree()).toEqual(before);
  });

  test("to the chat after a rewind are kept in a file when it is undone", async () => {
    const project = await editedTwice();
    const chat = project.text();
    await project.rewind(2);
    edit(project.path, "Two", "Better");
    const { rescued } = await project.undoRewind();
    expect(project.text()).toBe(chat);
    expect(readFileSync(rescued, "utf8")).toContain("Better");
  });
});

describe("turns", () => {
  async function threeTurns() {
    const project = await reviewProject();
    for (const name of ["a", "b", "c"]) await project.turn("Go on", writes(name, name));
    return { ...project, names: () => Object.keys(project.tree()).join("") };
  }

  test.each([
    ["one is put above", (text) => `# %% user\nNew\n\n# %% assistant\nOK\n\n${text}`, 3, "a"],
    ["the first is deleted", (text) => text.slice(text.indexOf("# %% user", 1)), 2, "ab"],
    ["every message is reworded", (text) => text.replaceAll("Go on", "More"), 2, "a"],
    ["its line ends change", (text) => text.replaceAll("\n", "\r\n"), 3, "ab"],
  ])("are found after %s", async (_, change, turn, left) => {
    const project = await threeTurns();
    writeFileSync(project.path, change(project.text()));
    await project.rewind(turn);
    expect(project.names()).toBe(left);
  });

  test("only the chat goes back, and the files can still follow", async () => {
    const project = await threeTurns();
    await project.rewind(2, { scope: "chat" });
    expect([project.names(), project.blocks().at(-1).text]).toEqual(["abc", "Go on"]);
    await project.rewind(2);
    expect(project.names()).toBe("a");
  });

  test("only the files go back, and the model is told", async () => {
    const project = await threeTurns();
    await project.rewind(2, { scope: "files" });
    await project.turn("Next");
    expect(project.names()).toBe("a");
    expect(JSON.stringify(project.lastBody().messages.at(-1))).toMatch(/I undid.*- b\\n- c.*Next/);
  });

  test("nothing happens without a yes, a free lock or such a turn", async () => {
    const project = await threeTurns();
    const text = project.text();
    expect(await project.rewind(1, { answer: "stop" })).toBeUndefined();
    await expect(project.rewind(4)).rejects.toThrow("no user turn 4: the chat has 3");
    const unlock = lockChat(project.path);
    await expect(project.rewind(1)).rejects.toThrow("already running");
    unlock();
    expect([project.names(), project.text()]).toEqual(["abc", text]);
  });
});

describe("storage", () => {
  test("with its checkpoints gone, a chat says so, and its turns can still be rewound", async () => {
    const project = await reviewProject();
    await project.turn("One", writes("a", "a"));
    rmSync(dataFolder(), { recursive: true });
    await project.rewind(1);
    expect(project.proposal()).toContain("no checkpoints, so it cannot rewind files");
    await project.turn("Two", writes("b", "b"));
    expect(Object.keys(project.tree())).toEqual(["a", "b"]);
  });

  test("a damaged copy is never written over a file", async () => {
    const project = await reviewProject({ files: { a: "old" } });
    await project.turn("One", opaque("echo new > a"));
    for (const entry of readdirSync(join(dataFolder(), "checkpoints/objects"), {
      recursive: true,
      withFileTypes: true,
    }))
      if (entry.isFile()) writeFileSync(join(entry.parentPath, entry.name), "bad");
    await project.rewind(1);
    expect(project.proposal()).toContain("a (its saved copy is gone)");
    expect(project.read("a")).toBe("new\n");
  });

  test("a file whose own copy is damaged is not deleted until a sound one is made", async () => {
    const project = await reviewProject();
    await project.turn("One", writes("a", "new"));
    writeFileSync(objectPath(sha256("new")), "bad");
    expect((await project.rewind(1)).faults).toHaveLength(1);
    await project.rewind(1);
    expect(project.tree()).toEqual({});
    await project.undoRewind();
    expect(project.read("a")).toBe("new");
  });

  test.each([
    ["cut short", (text) => text.slice(0, 50)],
    ["emptied", () => '{"format":1}'],
    ["changed in one letter", (text) => text.replace('"before"', '"bfore"')],
  ])("a ledger that is %s counts as none, and the next run starts another", async (_, damage) => {
    const project = await reviewProject();
    await project.turn("One", writes("a", "same"));
    const state = stateFolder(project.path);
    writeFileSync(ledgerPath(state), damage(readFileSync(ledgerPath(state), "utf8")));
    writeFileSync(openSpanPath(state), "5\n{");
    await project.turn("Two", writes("c", "c"));
    await project.rewind(1);
    expect(project.proposal()).toContain("What turn 1 changed is not all on record");
    expect(Object.keys(project.tree())).toEqual(["a"]);
  });

  test("a checkpoint that fails warns, the run goes on, and a rewind tells of the gap", async () => {
    const project = await reviewProject();
    writeFiles(dataFolder(), { checkpoints: "in the way" });
    expect(await project.turn("One", opaque("echo a > a"))).toBe("done");
    expect(project.warnings()[0]).toContain("A checkpoint failed");
    rmSync(join(dataFolder(), "checkpoints"));
    await project.rewind(1);
    expect(project.proposal()).toContain("What turn 1 changed is not all on record");
  });

  test("pruning keeps what a rewind needs for 30 days, also in the trash, and then nothing", async () => {
    const project = await reviewProject({ files: { a: "old", b: "b" } });
    await project.turn("One", opaque("echo new > a"));
    const stored = (folder: string) =>
      readdirSync(join(dataFolder(), folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name));
    const pruneAfter = (days: number) => {
      const then = new Date(Date.now() - days * 86_400_000);
      for (const path of stored("")) utimesSync(path, then, then);
      pruneCheckpoints();
    };
    const count = stored("checkpoints/objects").length;
    const { id } = await deleteChat(project.path);
    pruneAfter(2);
    await undeleteChat(id);
    expect(stored("checkpoints/objects").length).toBeLessThan(count);
    await project.rewind(1);
    expect(project.read("a")).toBe("old");
    pruneAfter(2);
    await project.undoRewind();
    expect(project.read("a")).toBe("new\n");
    pruneAfter(31);
    expect(stored("checkpoints/objects")).toEqual([]);
  });
});
