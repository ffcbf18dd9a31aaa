import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { todosOf } from "../../src/agent/todos.ts";
import { titleOf, usageOf } from "../../src/app/history/facts.ts";
import { deleteTurn, retryTurn, rewordTurn } from "../../src/app/transcript/edits.ts";
import { SavedText } from "../../src/app/transcript/saved-text.ts";
import { Transcript } from "../../src/app/transcript/transcript.ts";
import { userBody } from "../../src/chat/blocks.ts";
import { formatCall } from "../../src/chat/calls.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { nextStep } from "../../src/chat/next-step.ts";
import { parseChat, reparse } from "../../src/chat/parse.ts";
import { splitQueue } from "../../src/chat/queue.ts";
import { currentTask } from "../../src/chat/tasks.ts";
import { scratchFolder } from "../support/scratch.ts";

const assets = {
  add: () => "",
  read: (target) => (target === "long.txt" ? { path: target, bytes: Buffer.from("1\n2\n3") } : undefined),
};
const call = (name, input) => formatCall({ name, arguments: input });
const user = (text) => `# %% user\n${text}\n\n`;
const model = (text, note = "in=100 out=10") => `# %% assistant\n${text}\n<!-- chatmd ${note} -->\n\n`;
const result = (text, note = "ms=1") =>
  `# %% tool_execute\n<tool_result>\n${text}\n</tool_result>\n<!-- chatmd ${note} -->\n\n`;
const QUEUE = "# %% user\nLater\n<!-- chatmd queued=later -->\n\n# %% assistant\n<!-- chatmd waiting -->\n";
const CHAT = [
  user("Fix it\n\n[a.txt](a.txt)"),
  model(`## %% thinking\nHm.\nm::0123abcd\n## %% text\nReading.\n${call("read_file", { path: "a.txt" })}`),
  result("[Tool Result](long.txt)"),
  model("Fixed.", "in=200 cached=100 out=20 cost=0.5"),
  "# %% system\nBe brief.\n\n",
  user("Thanks"),
  model("Welcome."),
].join("");

function show(text: string) {
  const transcript = new Transcript(assets);
  transcript.follow(text);
  const update = transcript.update();
  const after = (index: number, plan, ...values) =>
    applyEdit(text, plan(parseChat(text), transcript.placeOf(update.ids[index]), ...values));
  return { transcript, ...update, turns: update.changed, after };
}

const words = (text: string) =>
  show(text).turns.map((turn) => turn.text ?? turn.parts.find(({ type }) => type === "text")?.text);

describe("the view", () => {
  test("has steps after their text, and a reply's total on its last turn", () => {
    const { turns, usage, context } = show(CHAT);
    expect(turns.slice(0, 3)).toMatchObject([
      { text: "Fix it", attachments: [{ name: "a.txt" }] },
      {
        parts: [
          { type: "thinking", text: "Hm." },
          { text: "Reading." },
          { subject: "a.txt", outcome: { kind: "lines", count: 3 } },
        ],
        total: undefined,
      },
      { total: { usage: { input: 300, cached: 100, output: 30, cost: 0.5 } } },
    ]);
    expect([usage.input, context]).toEqual([400, 110]);
  });

  test("keeps text that stands between calls in its place", () => {
    const text = user("Go") + model(`One.\n${call("a", {})}\nTwo.\n${call("b", {})}`);
    expect(show(text).turns[1].parts.map((part) => part.text ?? part.name)).toEqual([
      "One.",
      "a",
      "Two.",
      "b",
    ]);
  });

  test("links every branch of a turn", () => {
    const text = user("Go") + model('Gone.\n<!-- chatmd branch="b 1.chat.md" -->', "branch=b2.chat.md");
    expect(show(text).turns[1].relatives.map(({ path }) => path)).toEqual(["b 1.chat.md", "b2.chat.md"]);
  });

  test("shows an edit as a diff, with its audit note", () => {
    const edit = call("edit_file", { path: "a", old_text: "same\nold", new_text: "same\nnew" });
    const { transcript, ids } = show(
      user("Go") + model(edit) + result("Edited", 'verdict=ask rule=r allowedBy=user ms=7 files=["a"]'),
    );
    expect(transcript.detailOf(ids[1], 0)).toMatchObject({
      input: { language: "diff", text: " same\n-old\n+new" },
      ...{ answer: "allowed", rule: "r", ms: 7, files: ["a"] },
    });
  });

  test("tells only of the turn that grew, and gives older turns on request", () => {
    const history = Array.from({ length: 1000 }, (_, index) => user(`Q${index}`) + model(`A${index}`)).join(
      "",
    );
    const text = `${history}${user("More")}# %% assistant\nA`;
    const { transcript, ids, hasOlder } = show(text);
    expect([ids.length, hasOlder]).toEqual([12, true]);
    transcript.follow(`${text} word`);
    expect(transcript.update()).toMatchObject({
      ids,
      changed: [{ id: ids.at(-1), parts: [{ text: "A word" }] }],
    });
    transcript.show("older");
    const older = transcript.update();
    expect([older.ids.slice(12), older.changed.length]).toEqual([ids, 12]);
  });

  test("a streamed word reads no block above its own turn, even in a reply of many steps", () => {
    const step = model(call("read_file", { path: "a" })) + result("A");
    const parsed = parseChat(`${CHAT.repeat(20)}${user("More")}${step.repeat(50)}# %% assistant\nA`);
    const read = new Set();
    const watched = (block, index) => new Proxy(block, { get: (_, key) => read.add(index) && block[key] });
    const chat = { ...parsed, blocks: parsed.blocks.map(watched) };
    const transcript = new Transcript(assets);
    transcript.follow(chat);
    transcript.update();
    const grown = reparse(chat, { from: chat.length, to: chat.length, insert: " word" });
    read.clear();
    transcript.follow(grown);
    const [{ changed }] = [transcript.update(), transcript.work(), transcript.title];
    expect(changed).toMatchObject([{ parts: [{ text: "A word" }], total: { usage: { input: 5000 } } }]);
    // The first tells whether a marker is missing.
    expect([...read].filter((index) => index > 0 && index < chat.blocks.length - 1)).toEqual([]);
  });

  test("a turn far above the end is shown with its neighbours, and the messages below are counted", () => {
    const { transcript } = show(Array.from({ length: 500 }, (_, at) => user(`Q${at}`) + model("A")).join(""));
    const id = transcript.reveal(10);
    const { ids, changed, newer } = transcript.update();
    expect([ids.length, changed.find((turn) => turn.id === id).text, newer]).toEqual([
      13,
      "Q5",
      { messages: 489 },
    ]);
    transcript.show("newer");
    expect(transcript.update().ids).toHaveLength(25);
    transcript.show("latest");
    expect(transcript.update()).toMatchObject({ ids: { length: 12 }, newer: undefined });
  });

  test("of a flood of new turns, only the last few are told", () => {
    const { transcript } = show(CHAT);
    transcript.follow(CHAT.repeat(100));
    expect(transcript.update()).toMatchObject({ ids: { length: 12 }, hasOlder: true });
  });

  test("turns keep their ids when one above goes, and a queue is not among them", () => {
    const { transcript, ids, after } = show(CHAT + QUEUE);
    expect(ids).toHaveLength(6);
    transcript.follow(after(1, deleteTurn));
    expect(transcript.update().ids).toEqual(ids.toSpliced(1, 1));
    expect(transcript.work()).toMatchObject({
      queue: [{ name: { message: "Later" }, lane: "later" }],
      unfinished: true,
    });
  });

  test("after any edits, what was told adds up to what a fresh reading tells", () => {
    const insert = fc.constantFrom(
      "",
      "x",
      "\n",
      user("U"),
      model("M"),
      result("R"),
      "# %% summary\nS\n",
      QUEUE,
      user("Too\n<!-- chatmd steer -->"),
      model(call("update_todos", { todos: [{ step: "S", state: "done" }] })) + result("Listed"),
      model(call("update_todos", { todos: [] })) + result("Emptied"),
    );
    const edits = fc.array(fc.tuple(fc.nat(CHAT.length), fc.nat(60), insert), { maxLength: 4 });
    const property = fc.property(edits, (changes) => {
      const { transcript, turns } = show(CHAT);
      const told = new Map(turns.map((turn) => [turn.id, turn]));
      let text = CHAT;
      for (const [from, length, insert] of changes) {
        text = applyEdit(text, { from, to: from + length, insert });
        transcript.follow(text);
        const { ids, changed, usage } = transcript.update();
        const { chat } = transcript;
        const { active } = splitQueue(chat);
        const { todos, task } = transcript.work();
        expect([usage, todos, transcript.title, task?.steers.length]).toEqual([
          usageOf(chat),
          todosOf(active),
          titleOf(chat),
          currentTask(active)?.steers.length,
        ]);
        for (const turn of changed) told.set(turn.id, turn);
        const fresh = show(text).turns.map((turn) => ({ ...turn, id: 0 }));
        expect(new Set(ids).size).toBe(ids.length);
        expect(ids.map((id) => ({ ...told.get(id), id: 0 })).slice(-12)).toEqual(fresh);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("the text on disk", () => {
  function saved(bytes: string | Buffer) {
    const path = join(scratchFolder({ "a.chat.md": bytes }), "a.chat.md");
    const file = new SavedText(path);
    file.read(true);
    return { path, file };
  }

  const LONG = CHAT.repeat(40_000 / CHAT.length);

  test("of a growing chat only the new end is read, also when a write stops inside a character", () => {
    const { path, file } = saved(LONG);
    const end = LONG.length;
    appendFileSync(path, "你");
    expect(file.read(true)).toEqual({ text: `${LONG}你`, edit: { from: end, to: end, insert: "你" } });
    appendFileSync(path, Buffer.from("好").subarray(0, 1));
    expect(file.read(true).text).toBe(`${LONG}你`);
    appendFileSync(path, Buffer.from("好").subarray(1));
    expect(file.read(true)).toEqual({ text: `${LONG}你好` });
  });

  test("so it is when each word replaces the file, as above a queued message", () => {
    const queue = "\n# %% user\nLater";
    const { path, file } = saved(LONG + queue);
    let text = LONG;
    for (const insert of ["!", "😀".repeat(9000), "?"]) {
      const edit = { from: text.length, to: text.length, insert };
      text += insert;
      writeFileSync(`${path}.new`, text + queue);
      renameSync(`${path}.new`, path);
      expect(file.read(true)).toEqual({ text: text + queue, edit });
    }
  });

  test.each(["utf8", "utf16le"])("a file in %s with a byte order mark grows too", (encoding) => {
    const { path, file } = saved(Buffer.from(`\ufeff${CHAT}`, encoding));
    appendFileSync(path, Buffer.from("More", encoding));
    expect(file.read(true).text).toBe(`${CHAT}More`);
  });

  test("an edit in place is not taken for growth, and one that hides behind growth shows when the run ends", () => {
    const { path, file } = saved(LONG);
    for (const text of [`A${LONG}`, `B${LONG}More`]) {
      writeFileSync(path, text);
      expect(file.read(true)).toEqual({ text });
    }
    const hidden = `B${LONG.slice(0, 5000)}~${LONG.slice(5001)}More still`;
    writeFileSync(path, hidden);
    file.read(true);
    expect(file.read(false)).toEqual({ text: hidden });
  });
});

describe("changes to a turn", () => {
  const pieces = fc.constantFrom(
    "a",
    " ",
    "\n",
    "\r",
    "# %% user",
    "## %% text",
    "<!-- chatmd in=9 -->",
    call("x", {}),
    "[b](b.txt)",
    "```",
  );
  const hostile = fc
    .array(pieces, { maxLength: 8 })
    .map((parts) => parts.join(""))
    .filter((text) => text.trim() !== "");

  test("new words read back exactly, and all else stays, whatever the line ends", () => {
    const property = fc.property(hostile, fc.nat(5), fc.boolean(), (text, index, crlf) => {
      const { turns, after } = show(crlf ? (CHAT + QUEUE).replaceAll("\n", "\r\n") : CHAT);
      const turn = turns[index];
      const reworded = turn.parts
        ? { parts: turn.parts.map((part) => (part.type === "text" ? { ...part, text } : part)) }
        : { text };
      const edited = after(index, rewordTurn, text);
      const expected = turns.with(index, { ...turn, ...reworded });
      expect(show(edited).turns).toEqual(expected.map((it) => ({ ...it, id: expect.any(Number) })));
      expect(show(edited).transcript.work().queue).toHaveLength(crlf ? 1 : 0);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test("a message with attachments shows as it was sent", () => {
    const property = fc.property(hostile, (text) => {
      const [turn] = show(`# %% user\n${userBody(text, ["my file.png", "Makefile"])}`).turns;
      expect([turn.text, turn.attachments.map(({ path }) => path)]).toEqual([
        text,
        ["my file.png", "Makefile"],
      ]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("deleting takes a turn's results along, and the last leaves room for a message", () => {
    const { after } = show(CHAT);
    expect(after(1, deleteTurn)).not.toContain("tool_result");
    expect(words(after(3, deleteTurn))).not.toContain("Be brief.");
    expect(after(5, deleteTurn)).toMatch(/Thanks\n\n# %% user\n$/);
  });

  test.each([0, 1, 2, 4, 5])(
    "retrying turn %i leaves the model to be asked, and keeps instructions and the queue",
    (index) => {
      const text = show(CHAT + QUEUE).after(index, retryTurn);
      const { active, queue } = splitQueue(parseChat(text));
      const kept = words(CHAT).slice(0, [0, 4].includes(index) ? index + 1 : index);
      expect(words(text)).toEqual([...new Set([...kept, "Be brief."])]);
      expect([nextStep(active), queue.length]).toEqual([{ kind: "ask" }, 1]);
    },
  );

  test("an id from an earlier showing names no turn", () => {
    const { ids } = show(CHAT);
    const { transcript } = show(user("Before") + CHAT);
    for (const id of ids) expect(() => transcript.placeOf(id)).toThrow("has changed");
  });

  test("a turn that has changed in the file meanwhile is left alone", () => {
    const { transcript, ids } = show(CHAT);
    const changed = parseChat(user("A new first turn") + CHAT);
    expect(() => deleteTurn(changed, transcript.placeOf(ids[2]))).toThrow("has changed");
  });
});
