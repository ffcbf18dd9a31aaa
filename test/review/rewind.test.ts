import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dataFolder } from "../../src/storage/folders.ts";
import { lockChat } from "../../src/storage/lock.ts";
import { calls, httpError, pause, reply, says } from "../support/model-server-script.ts";
import { npmServer } from "../support/project.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { git, numbered, opaque, reviewProject, sh, treeOf, writes } from "./support.ts";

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
