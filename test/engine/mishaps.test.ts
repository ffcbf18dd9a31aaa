import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { LiveChat } from "../../src/agent/live-chat.ts";
import { recoverChat, withUnsaved } from "../../src/app/history/unsaved.ts";
import { userBlock } from "../../src/chat/blocks.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { nextBlock } from "../../src/chat/next-block.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { splitQueue } from "../../src/chat/queue.ts";
import { admitEdit, queueEdit } from "../../src/chat/queue-edits.ts";
import { stateFolder } from "../../src/storage/chat-folders.ts";
import { diskChatFile } from "../../src/storage/disk-file.ts";
import { Journal } from "../../src/storage/journal.ts";
import { lockPath, rewritePath } from "../../src/storage/lock.ts";
import { rewrite } from "../../src/storage/rewrite.ts";
import { bufferOver, engineProject } from "../support/engine.ts";
import { calls, hangs, pause, reply, says } from "../support/model-server.ts";

const ASKED = "# %% user\nPing\n\n# %% assistant\n";
const COUNT = calls("run_command", { command: "echo x >> runs" });
const WRITE = calls("write_file", { path: "a.txt", content: "A" });
const queued = (text) =>
  `\n${userBlock(text, { queued: "later" })}\n# %% assistant\n<!-- chatmd waiting -->\n`;
const soon = (check) => vi.waitFor(check, 10_000);

/** Runs under `ask`. `act` happens during each question, which is then answered with yes. */
async function whileAsking(act, { script = [WRITE, says("Done.")], inBuffer = false, chat = ASKED } = {}) {
  let questions = 0;
  const approve = async (_, signal) => {
    await act({ ...project, buffer, signal, question: ++questions });
    return { answer: "once" };
  };
  const project = await engineProject({ chat, script, approve });
  const buffer = bufferOver(project.path);
  const run = project.run({ preset: "ask", ...(inBuffer && { file: buffer }) });
  return { ...project, outcome: await run.catch((error) => error.message), resume: project.run };
}

describe("words typed at the end of the file", () => {
  const type = ({ buffer }) => buffer.edit(buffer.text.length, 0, "my words");

  test.each([
    ["in an editor", type, { inBuffer: true }],
    ["on disk", ({ path }) => appendFileSync(path, "my words"), {}],
    [
      "below a result",
      (it) => it.question === 2 && type(it),
      { inBuffer: true, script: [reply(WRITE, COUNT), says("Done.")] },
    ],
    [
      "below a queued message",
      type,
      { inBuffer: true, chat: ASKED + queued("Later"), script: [WRITE, says("Done."), says("Too.")] },
    ],
  ])("%s while a call waits stay the person's, and unsent", async (_, act, options) => {
    const project = await whileAsking(act, options);
    expect([project.outcome, project.read("a.txt")]).toEqual(["done", "A"]);
    expect(project.text()).toMatch(/-->\n\n# %% user\nmy words$/);
    expect(project.server.requests.map(({ raw }) => raw).join()).not.toContain("my words");
  });

  test("below a waiting call are a message to Shift+Enter, unless they are a call", () => {
    const call = "<cmd:tool_call>\n<cmd:tool_name>x</cmd:tool_name>\n</cmd:tool_call>\n";
    const queueAfter = (typed) => {
      const text = `${ASKED}${call}<!-- chatmd model=m -->\n${typed}`;
      return splitQueue(parseChat(applyEdit(text, nextBlock(text).edit))).queue;
    };
    expect(queueAfter("No, stop")).toMatchObject([{ lane: "sorting", text: "No, stop" }]);
    expect(queueAfter(call)).toEqual([]);
  });
});

describe("no effect that the file does not ask for", () => {
  test.each([
    ["edited", ({ path, text }) => writeFileSync(path, text().replace(">a.txt<", ">other.txt<")), "edited"],
    ["checked out", ({ path }) => writeFileSync(path, ASKED), "edited"],
    ["renamed", ({ path }) => renameSync(path, `${path}.old`), "does not exist"],
  ])("a chat that is %s on disk while its call waits", async (_, act, ending) => {
    const { outcome, root } = await whileAsking(act);
    expect([outcome, existsSync(join(root, "a.txt"))]).toEqual([expect.stringContaining(ending), false]);
  });

  test("a result that is undone while the same call waits again", async () => {
    const undo = async ({ buffer, question }) => {
      if (question !== 2) return;
      await soon(() => expect(buffer.text).toContain("<tool_result>"));
      buffer.type(buffer.text.slice(buffer.text.indexOf("\n# %% tool_execute")), "");
    };
    const project = await whileAsking(undo, { inBuffer: true, script: [reply(COUNT, COUNT), says("Done.")] });
    expect([project.outcome, project.read("runs")]).toEqual(["edited", "x\n"]);
  });

  test.each([
    ["renamed", "mv a.chat.md b.chat.md"],
    ["checked out", "cp a.chat.md b.chat.md; echo '# %% user' > a.chat.md"],
  ])("a chat that is %s while its call runs, and is resumed as it was", async (_, command) => {
    const script = [calls("run_command", { command: `echo x >> runs; ${command}` }), says("Done.")];
    const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
    await project.run().catch(() => {});
    expect(await project.run({ file: diskChatFile(join(project.root, "b.chat.md")) })).toBe("done");
    expect([project.read("runs"), project.read("b.chat.md")]).toEqual([
      "x\n",
      expect.stringContaining("Error: interrupted"),
    ]);
  });

  test("a keystroke that overtakes a result", async () => {
    const script = [COUNT, hangs(), says("Done.")];
    const project = await engineProject({ chat: ASKED, script, settings: { preset: "full" } });
    const buffer = bufferOver(project.path);
    const apply = async (edit) => {
      if (!edit.insert.includes("<tool_result>") || project.warnings().length > 0) return buffer.apply(edit);
      await soon(() => expect(project.server.requests).toHaveLength(2));
      if (edit.insert.includes("interrupted")) return buffer.apply(edit);
      buffer.edit(buffer.text.length - 1, 1, "");
      return "stale";
    };
    expect(await project.run({ file: { ...buffer, apply } })).toBe("edited");
    expect(readFileSync(/\S+recovered\S+/.exec(project.warnings()[0])[0], "utf8")).toContain("<tool_result>");
    expect(await project.run()).toBe("done");
    expect([project.read("runs"), project.results()]).toEqual([
      "x\n",
      [expect.stringContaining("interrupted")],
    ]);
  });
});

test("a run that lost its lock while suspended writes nothing more", async () => {
  let before: string;
  const project = await whileAsking(async ({ path, text, signal }) => {
    const holder = { pid: 1, host: "elsewhere", heartbeat: Date.now() / 1000 };
    writeFileSync(lockPath(path), JSON.stringify(holder));
    before = text();
    await soon(() => expect(signal.aborted).toBe(true));
  });
  expect([project.outcome, project.text()]).toEqual(["cancelled", before]);
});

test("a chat that is deleted under a draft stops the stream at once, and keeps the whole reply", async () => {
  const remove = async () => {
    await soon(() => expect(project.text()).toContain("one"));
    rmSync(project.path);
  };
  const chat = `${ASKED}\n${userBlock("Half", { queued: "draft" })}`;
  const project = await engineProject({
    chat,
    script: [reply(says("one"), pause(remove), says(" two"), hangs())],
  });
  await expect(project.run()).rejects.toThrow("does not exist");
  const kept = project.warnings().map((it) => readFileSync(/\S+recovered\S+/.exec(it)[0], "utf8"));
  expect([kept, readdirSync(project.root)]).toEqual([[expect.stringMatching(/^one two/)], []]);
});

test("a rewrite never installs the half-written file of another process", async () => {
  const { path, text } = await engineProject({ chat: ASKED });
  const intrude = () => {
    rmSync(rewritePath(path));
    writeFileSync(rewritePath(path), "# %% us");
    return true;
  };
  expect(await rewrite(path, Buffer.from("Ours"), statSync(path), intrude)).toBeUndefined();
  expect([text(), readFileSync(rewritePath(path), "utf8")]).toEqual([ASKED, "# %% us"]);
});

describe("after a crash in an editor", () => {
  test("the journal gives back just what the run wrote, whenever the file was saved", async () => {
    const start = `# %% user\n${"Ping ".repeat(60)}\n\n# %% assistant\n`;
    const { path } = await engineProject({ chat: start });
    const action = fc.constantFrom(
      ...["word", "word", "same", "reopen", "wait", "save", "autosave", "type", "send", "send", "admit"],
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
});
