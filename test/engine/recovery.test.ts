import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LiveChat } from "../../src/agent/live-chat.ts";
import { recoverChat, withUnsaved } from "../../src/app/history/unsaved.ts";
import { admitEdit, DRAFT_OPENING, queueEdit } from "../../src/chat/queue-edits.ts";
import { runQueueCommand } from "../../src/hosts/cli/queue-commands.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { diskChatFile, ReplacedOnDisk } from "../../src/storage/disk-file.ts";
import { Journal } from "../../src/storage/journal.ts";
import { lockPath } from "../../src/storage/lock.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, hangs, pause, reply, says } from "../support/model-server.ts";
import { ASKED, queued, soon } from "./support.ts";

test("what an editor never saved is put back, and its call does not run twice", async () => {
  const script = [
    reply(says("Counting."), calls("run_command", { command: "echo x >> runs" })),
    says("Counted."),
    says("Yes."),
  ];
  const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
  const buffer = { ...bufferOver(project.path), save: () => Promise.reject(new Error("disk full")) };
  await expect(project.run({ file: buffer })).rejects.toThrow("disk full");
  expect(project.text()).toBe(ASKED);
  await project.run({ say: "Done?" });
  expect(project.blocks().map(({ text }) => text)).toEqual([
    "Ping",
    "Counting.",
    expect.any(String),
    "Counted.",
    "Done?",
    "Yes.",
    "",
  ]);
  expect(project.read("runs")).toBe("x\n");
});

test("what waited in an editor is not sent in a chat that replaced its file", async () => {
  const project = await engineProject({ chat: ASKED, script: [reply(says("A."), hangs()), says("B.")] });
  const buffer = bufferOver(project.path);
  const save = () => Promise.reject(new ReplacedOnDisk("replaced", project.path));
  const run = project.run({ file: { ...buffer, save } });
  await soon(() => expect(buffer.text).toContain("A."));
  await project.queue({ kind: "add", text: "Delete the tests", lane: "later" });
  await project.queue({ kind: "submit" });
  buffer.edit(buffer.text.length, 0, "my draft");
  writeFileSync(project.path, "# %% user\nAnother branch\n\n# %% assistant\n");
  project.cancel();
  await expect(run).rejects.toThrow("replaced");
  await recoverChat(diskChatFile(project.path), () => expect.unreachable());
  expect(project.blocks().map(({ text }) => text)).toEqual(["Another branch", ""]);
});

test("a replaced file leaves the journal's started calls", async () => {
  const { path } = await engineProject({ chat: ASKED });
  const journal = new Journal(stateFolder(path));
  journal.add({ started: "call" });
  journal.add({ replaced: true });
  journal.close("keep");
  expect([...new Journal(stateFolder(path)).leftovers.started.keys()]).toEqual(["call"]);
});

describe("after a crash in an editor", () => {
  test("the journal gives back just what the run wrote, whenever the file was saved", async () => {
    const start = `# %% user\n${"Ping ".repeat(60)}\n\n# %% assistant\n`;
    const { path } = await engineProject({ chat: start });
    const action = fc.constantFrom(
      ...["word", "word", "same", "reopen", "wait", "save", "autosave", "type", "send", "send", "admit"],
      ...["close", "open"],
    );
    await fc.assert(
      fc.asyncProperty(fc.array(action, { maxLength: 20 }), fc.boolean(), async (actions, autoSave) => {
        writeFileSync(path, start);
        const buffer = bufferOver(path);
        const journal = new Journal(stateFolder(path));
        const live = new LiveChat(buffer, journal);
        live.autoSave = autoSave;
        live.runAhead(() => expect.unreachable());
        const add = (insert, removed = 0) =>
          live.change(({ length }) => ({ from: length - removed, to: length, insert }));
        const send = (text) => live.changeQueue((chat) => queueEdit(chat, { kind: "add", text }));
        const admit = () =>
          live.changeQueue((chat) => admitEdit(chat, ({ block }) => block === live.queue[0].block));
        for (const [index, kind] of actions.entries()) {
          if (kind === "word") await add(` w${index}`);
          else if (kind === "same") await add(" again".repeat(50));
          else if (kind === "reopen") await add(" <note>").then(() => add(` r${index}`, " <note>".length));
          else if (kind === "send") await send(`message ${index % 3}`);
          else if (kind === "admit") await admit();
          else if (kind === "wait") await setImmediate();
          else if (kind === "save") await live.save();
          else if (kind === "autosave") await buffer.save();
          else if (kind === "close") await buffer.closeTab();
          else if (kind === "open") buffer.openTab();
          else buffer.edit(12, 0, "!");
        }
        const recovered = withUnsaved(path, readFileSync(path, "utf8"));
        await live.landed();
        journal.close("discard");
        expect(recovered.replaceAll("!", "")).toBe(buffer.text.replaceAll("!", ""));
      }),
      { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 400) },
    );
  });

  test.each([
    ["a chat with no marker", "Ping", () => {}],
    ["a question that is retyped meanwhile", ASKED, (buffer) => buffer.type("Ping", "Ping!")],
  ])("%s gets all of its steps back", async (_, chat, act) => {
    const script = [
      reply(
        says("A."),
        pause(() => act(buffer)),
        calls("list_files", {}),
      ),
      says("B."),
    ];
    const settings = { autoSaveAfterStreaming: false };
    const project = await engineProject({ chat, script: [script[0], reply(script[1], hangs())], settings });
    const buffer = bufferOver(project.path);
    const run = project.run({ file: buffer });
    await soon(() => expect(buffer.text).toContain("B."));
    rmSync(lockPath(project.path));
    await recoverChat(diskChatFile(project.path), () => {});
    expect(project.text()).toBe(buffer.text.replace("Ping!", "Ping"));
    project.cancel();
    await run;
  });

  test.each([
    ["sent during the run", ASKED, ["First", "Second"]],
    ["saved with the chat", ASKED + queued("First") + queued("Second"), []],
  ])("with autosave off, messages %s are each there once, answered or waiting", async (_, chat, messages) => {
    const send = async () => {
      for (const text of messages) await project.queue({ kind: "add", text, lane: "later" });
    };
    const script = [reply(says("A."), pause(send)), reply(says("B."), hangs())];
    const project = await engineProject({ chat, script, settings: { autoSaveAfterStreaming: false } });
    const buffer = bufferOver(project.path);
    const run = project.run({ file: buffer });
    await soon(() => expect(buffer.text).toContain("B."));
    expect(project.text()).toBe(chat);
    rmSync(lockPath(project.path));
    await recoverChat(diskChatFile(project.path), () => {});
    expect(project.text()).toBe(buffer.text);
    expect(project.blocks().map(({ text }) => text)).toEqual(["Ping", "A.", "First", "B.", "Second", ""]);
    project.cancel();
    await run;
  });

  test.each([
    ["its tab is closed", () => {}],
    ["its tab is closed and opened again", (buffer) => buffer.openTab()],
  ])("a message that is answered after %s does not wait again", async (_, act) => {
    const sendAndClose = async () => {
      for (const text of ["First", "Second"]) await project.queue({ kind: "add", text, lane: "later" });
      await buffer.closeTab();
    };
    const script = [
      reply(says("A."), pause(sendAndClose)),
      reply(
        pause(() => act(buffer)),
        says("B."),
        hangs(),
      ),
    ];
    const project = await engineProject({ chat: ASKED, script, settings: { autoSaveAfterStreaming: false } });
    const buffer = bufferOver(project.path);
    const run = project.run({ file: buffer });
    await soon(() => expect(buffer.text).toContain("B."));
    rmSync(lockPath(project.path));
    await recoverChat(diskChatFile(project.path), () => {});
    expect(project.blocks().map(({ text }) => text)).toEqual(["Ping", "A.", "First", "B.", "Second", ""]);
    project.cancel();
    await run;
  });

  describe("a draft under the reply", () => {
    /** `act` happens in mid-reply. Gives the file as recovery leaves it, and what the editor held. */
    async function crashAfter(act, settings = {}) {
      const project = await engineProject({ chat: ASKED, script: [reply(says("A."), hangs())], settings });
      const buffer = bufferOver(project.path);
      const run = project.run({ file: buffer });
      await soon(() => expect(buffer.text).toContain("A."));
      await project.queue({ kind: "submit" });
      await setImmediate();
      const type = (text) => [...text].forEach((key) => void buffer.edit(buffer.text.length, 0, key));
      await act({ ...project, buffer, type });
      // A message that was sent changes lanes once more.
      await soon(() => expect(buffer.text).not.toContain("queued=sorting"));
      rmSync(lockPath(project.path));
      await recoverChat(diskChatFile(project.path), () => {});
      const texts = { recovered: project.text(), held: buffer.text };
      project.cancel();
      await run;
      return texts;
    }

    const savedHalfway = async ({ buffer, type }) => {
      type("my dart");
      await buffer.save();
      buffer.type("dart", "draft");
    };

    test.each([
      ["was never saved", ({ type }) => type("my draft\nof two lines")],
      ["was saved halfway", savedHalfway],
      ["was saved whole", (person) => savedHalfway(person).then(person.buffer.save)],
      [
        "has a message sent above it",
        (person) =>
          savedHalfway(person).then(() => person.queue({ kind: "add", text: "Next", lane: "later" })),
      ],
      ["was sent since", (person) => savedHalfway(person).then(() => person.queue({ kind: "submit" }))],
    ])("is there once when it %s", async (_, act) => {
      for (const autoSaveAfterStreaming of [true, false]) {
        const { recovered, held } = await crashAfter(act, { autoSaveAfterStreaming });
        expect(recovered).toContain("my draft");
        expect(recovered).toBe(held);
      }
    });

    test("does not replace one that was written since", async () => {
      const { recovered } = await crashAfter(({ path, buffer, type }) => {
        type("mine");
        writeFileSync(path, buffer.text.replace("mine", "another"));
      });
      expect(recovered).toBe(`${ASKED}A.${DRAFT_OPENING}mine${DRAFT_OPENING}another`);
    });
  });

  test("what is typed above a growing reply is saved when the typing pauses", async () => {
    const project = await engineProject({ chat: ASKED, script: [reply(says("A."), hangs())] });
    const buffer = bufferOver(project.path);
    const run = project.run({ file: buffer });
    await soon(() => expect(buffer.text).toContain("A."));
    buffer.type("Ping", "Ping, please");
    await soon(() => expect(project.text()).toContain("Ping, please"));
    project.cancel();
    await run;
  });

  /** The file lacks the message, which only a dead run's journal has. */
  async function withJournaledMessage(script) {
    const project = await engineProject({ chat: ASKED, script, settings: { autoSaveAfterStreaming: false } });
    const journal = new Journal(stateFolder(project.path));
    journal.add({ queue: { raw: queued("First"), replaces: ["First"] } });
    journal.close("keep");
    return project;
  }

  test("a message that the next run answers does not wait again when that run dies too", async () => {
    const project = await withJournaledMessage([says("A."), reply(says("B."), hangs())]);
    const run = project.run();
    await soon(() => expect(project.text()).toContain("B."));
    rmSync(lockPath(project.path));
    await recoverChat(diskChatFile(project.path), () => {});
    expect(project.blocks().map(({ text }) => text)).toEqual(["Ping", "A.", "First", "B."]);
    project.cancel();
    await run;
  });

  test("a message that is dropped in the terminal stays dropped", async () => {
    const project = await withJournaledMessage([says("A."), says("B.")]);
    writeFileSync(project.path, ASKED + queued("First"));
    const engine = { changeQueue: (_, change) => project.queue(change) };
    await runQueueCommand(engine, project.path, "/drop", "1");
    await project.run();
    expect(project.blocks().map(({ text }) => text)).toEqual(["Ping", "A.", ""]);
  });
});
