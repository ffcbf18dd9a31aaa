import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { branchChat } from "../../src/app/branches/branch.ts";
import { pointAfterMessage } from "../../src/app/branches/point.ts";
import { changedFiles, undo } from "../../src/app/review/review.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { readOpenSpan } from "../../src/storage/checkpoints/ledger.ts";
import { diskChatFile } from "../../src/storage/disk-file.ts";
import { calls, pause, reply, says } from "../support/model-server-script.ts";
import { writeFiles } from "../support/scratch.ts";
import { numbered, opaque, reviewProject, writes } from "./support.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });
const edits = (path, old_text, new_text) => calls("edit_file", { path, old_text, new_text });
const shownOf = async (project) => (await project.changes()).map(({ shown }) => shown);

/** A reply during which somebody else writes, once the run has looked at what its last call did. */
const meanwhile = (project, act, step) =>
  reply(
    pause(async () => {
      await eventually(() => expect(readOpenSpan(stateFolder(project.path)).at(-1).idle).toBe(true));
      act();
    }),
    step,
  );

/** A command that does `first`, waits while `act` runs, and does `last`. */
function interleaved(project, first, act, last) {
  const command = opaque(`${first}; touch waits; while [ -e waits ]; do sleep 0.01; done; ${last}`);
  const waits = join(project.root, "waits");
  void eventually(() => readFileSync(waits)).then(() => {
    act();
    rmSync(waits);
  });
  return command;
}

/** Files are saved in Latin-1, so that text taken for the bytes would show. */
function fakeEditor() {
  const buffers = new Map();
  let listener = () => {};
  const editor = {
    unsavedText: (path) => buffers.get(path),
    replaceUnsaved: async (path, before, after) => buffers.get(path) === before && !!buffers.set(path, after),
    encodingOf: () => undefined,
    newErrorsAfter: (_, change) => change().then(() => []),
  };
  const editorFiles = {
    encode: async (_, text) => Buffer.from(text, "latin1"),
    decode: async (_, bytes) => bytes.toString("latin1"),
    watchWrites(given) {
      listener = given;
      return () => (listener = () => {});
    },
  };
  function announced(path, act) {
    listener(path, "before");
    act(path);
    listener(path, "after");
  }
  return {
    ports: { editor, editorFiles },
    buffers,
    announced,
    unannounced: (path) => listener(path, "after"),
  };
}

describe("between a run's calls", () => {
  test("what the user saves, makes or deletes stays, also under a later command or tool", async () => {
    const nine = numbered(9);
    const files = { "mine.txt": "old", "both.txt": nine, "under.txt": "old", "tool.txt": nine, gone: "g" };
    const project = await reviewProject({ files });
    const mine = { "mine.txt": "mine", "new.txt": "mine", "under.txt": "mine" };
    const act = () => {
      writeFiles(project.root, mine);
      for (const name of ["both.txt", "tool.txt"])
        writeFiles(project.root, { [name]: project.read(name).replace("line 5", "mine") });
      rmSync(join(project.root, "gone"));
      utimesSync(join(project.root, "new.txt"), 1, 1);
    };
    await project.turn(
      "Go",
      edits("tool.txt", "line 1", "one"),
      opaque("echo a > made.txt; echo a >> both.txt"),
      meanwhile(project, act, opaque("echo agent > under.txt")),
      edits("tool.txt", "line 9", "nine"),
    );
    expect(await shownOf(project)).toEqual(["both.txt", "made.txt", "tool.txt", "under.txt"]);
    await project.rewind(1);
    const kept = nine.replace("line 5", "mine");
    const contents = Object.keys(project.tree()).map((name) => [name, project.read(name)]);
    expect(Object.fromEntries(contents)).toEqual({ ...mine, "both.txt": kept, "tool.txt": kept });
  });

  test("a save that comes before the run has looked is left, and named", async () => {
    const project = await reviewProject({ files: { a: "old" } });
    const late = () => {
      // Without yielding, so that the run cannot look.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
      writeFiles(project.root, { a: "mine" });
    };
    vi.spyOn(project.events, "push").mockImplementation(({ type }) => type === "result" && late());
    await project.turn("Go", opaque("echo new > a"));
    await project.rewind(1);
    expect(project.proposal()).toContain("changes of yours too:\n  a\n");
    expect(project.read("a")).toBe("mine");
  });
});

describe("while a command runs", () => {
  test("the plan says that a change may be anyone's, and an undo brings it back", async () => {
    const project = await reviewProject({ files: { mine: "old" } });
    const save = () => writeFiles(project.root, { mine: "saved" });
    await project.turn("Go", writes("sure", "s"), interleaved(project, "echo a > made", save, "true"));
    await project.rewind(1);
    expect(project.proposal()).toMatch(
      /^Files:\n {2}delete sure\n\nFiles that changed while a command ran.*\n {2}delete made\n {2}restore mine\n/,
    );
    await project.undoRewind();
    expect(project.read("mine")).toBe("saved");
  });

  test("what the editor saves or deletes is the user's", async () => {
    const { ports, announced, unannounced } = fakeEditor();
    const files = { both: numbered(9), under: "old", gone: "g", "dir/a": "a", quiet: "old" };
    const project = await reviewProject({ files, ...ports });
    const at = (name) => join(project.root, name);
    const act = () => {
      announced(at("both"), (path) => writeFileSync(path, project.read("both").replace("line 5", "mine")));
      announced(at("under"), (path) => writeFileSync(path, "mine"));
      for (const name of ["gone", "dir"]) announced(at(name), (path) => rmSync(path, { recursive: true }));
      writeFileSync(at("quiet"), "mine");
      unannounced(at("quiet"));
    };
    await project.turn("Go", interleaved(project, "echo a >> both", act, "echo agent > under"));
    await project.rewind(1);
    expect(project.proposal()).toContain("changes of yours too:\n  dir/a\n  quiet\n");
    expect(Object.keys(project.tree())).toEqual(["both", "quiet", "under"]);
    expect(["both", "under"].map(project.read)).toEqual([numbered(9).replace("line 5", "mine"), "mine"]);
  });

  test("a background command is suspected until it ends, and no longer", async () => {
    const project = await reviewProject();
    const command = "echo ready; while [ ! -e .git/go ]; do sleep 0.02; done; echo a > late.txt";
    const release = pause(() => writeFiles(project.root, { ".git/go": "" }));
    writeFiles(project.root, { ".git/HEAD": "" });
    await project.turn(
      "Go",
      calls("run_command", { command, background: true }),
      writes("sure", "s"),
      reply(release, calls("check_command", { id: 1, wait: 20 })),
      meanwhile(project, () => writeFiles(project.root, { mine: "m" }), writes("last", "l")),
    );
    const listed = (await project.changes()).map(({ shown, mixed }) => `${shown}${mixed ? "?" : ""}`);
    expect(listed).toEqual(["last", "late.txt?", "sure"]);
    await project.rewind(1);
    expect(project.proposal()).toMatch(/while a command ran.*\n {2}delete late.txt\n\n/);
    expect(project.read("mine")).toBe("m");
  });
});

describe("an edit of unsaved text", () => {
  const TYPED = numbered(9).replace("line 1", "typé");
  async function edited() {
    const { ports, buffers } = fakeEditor();
    const project = await reviewProject({ files: { a: numbered(9) }, ...ports });
    const path = join(project.root, "a");
    buffers.set(path, TYPED);
    await project.turn("Go", edits("a", "line 5", "fünf"));
    buffers.set(path, `${buffers.get(path)}more\n`);
    return { ...project, buffers, file: path, unsaved: () => buffers.get(path) };
  }

  test("is rewound in the editor, and comes back there", async () => {
    const project = await edited();
    const text = project.unsaved();
    await project.rewind(1);
    expect(project.proposal()).toContain("restore the unsaved text of a, keeping your own edits");
    expect([project.unsaved(), project.read("a")]).toEqual([`${TYPED}more\n`, numbered(9)]);
    await project.undoRewind();
    expect(project.unsaved()).toBe(text);
  });

  test("is listed, and undone in review", async () => {
    const project = await edited();
    expect(project.events.at(-1)).toEqual({ type: "changes", files: 1, added: 1, removed: 1 });
    const files = await project.changes();
    project.buffers.set(project.file, `top\n${project.unsaved()}`);
    await undo(project.host, project.path, { files, hunk: 0 });
    expect([project.unsaved(), await project.changes()]).toEqual([`top\n${TYPED}more\n`, []]);
  });

  test("is named by a terminal, and rewound on disk once it is saved", async () => {
    const project = await edited();
    await project.rewind(1, { host: {} });
    expect(project.proposal()).toContain("a (the change went into unsaved text in an editor)");
    writeFileSync(project.file, project.unsaved(), "latin1");
    await project.rewind(1, { host: {} });
    expect(readFileSync(project.file, "latin1")).toBe(`${TYPED}more\n`);
  });
});

describe("a chat file that is replaced", () => {
  async function replaced(text) {
    const project = await reviewProject();
    await project.turn("Go", writes("old", "o"));
    writeFileSync(`${project.path}.new`, text);
    renameSync(`${project.path}.new`, project.path);
    return project;
  }

  test("by other words keeps its list, and a rewind leaves what the old ones did", async () => {
    const project = await replaced("");
    await project.turn("Other", writes("new", "n"));
    await project.rewind(1);
    expect([Object.keys(project.tree()), await shownOf(project)]).toEqual([["old"], ["old"]]);
  });

  test("by itself less the reply, as a terminal's editor saves it, can be rewound", async () => {
    const project = await replaced("# %% user\nGo\n");
    await project.rewind(1);
    expect(project.tree()).toEqual({});
  });

  test("by a new branch of the same chat starts with none", async () => {
    const project = await reviewProject();
    await project.turn("Go");
    const branch = () => branchChat(diskChatFile(project.path), pointAfterMessage(1));
    const path = await branch();
    project.server.add(writes("old", "o"), says("Written."));
    await project.run({ say: "Write", file: diskChatFile(path) });
    expect(await changedFiles({}, path)).toHaveLength(1);
    rmSync(path);
    expect(await changedFiles({}, await branch())).toEqual([]);
  });
});

test("another chat is no changed file, whichever tool writes it", async () => {
  const project = await reviewProject();
  await project.turn("Go", writes("b.chat.md", "B"), opaque("echo C > c.chat.md; echo D > d.txt"));
  expect([project.read("b.chat.md"), project.read("c.chat.md")]).toEqual(["B", "C\n"]);
  expect(await shownOf(project)).toEqual(["d.txt"]);
});
