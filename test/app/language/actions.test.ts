import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { actionsOf } from "../../../src/app/language/actions.ts";
import { sentFiles } from "../../../src/app/language/sent-files.ts";
import { turnNumber, turnPlace } from "../../../src/app/language/turn-place.ts";
import { parseChat } from "../../../src/chat/parse.ts";
import { engineProject } from "../../support/engine.ts";
import { says } from "../../support/model-server.ts";
import { call, EVERYTHING, result } from "./sample.ts";

/** The titles above each line. */
function offered(text: string, state = "idle", view = EVERYTHING) {
  const rows = {};
  for (const { line, title } of actionsOf(parseChat(text), [view], state, () => []))
    rows[line] = [rows[line], title].filter(Boolean).join(" | ");
  return rows;
}

const ON_MESSAGE = "Ask another model | Branch from here | Rewind to here";
const ASKED = "# %% user\nHi\n# %% assistant\n";
const RUNNING = { waitsFor: [] };
const queued = (text, lane) =>
  `\n# %% user\n${text}\n<!-- chatmd queued=${lane} -->\n\n# %% assistant\n<!-- chatmd waiting -->\n`;

test("an empty chat has no action, and a question can be sent with or without a marker", () => {
  expect(offered("# %% user\n")).toEqual({});
  expect(offered("Why?")).toEqual({ 0: "Send" });
  expect(offered("# %% user\nHi\n")).toEqual({
    0: "Send | Show request | Ask another model | Branch from here",
  });
});

test("a reply shows its model, tokens and cost, and only the last can be retried", () => {
  const note = "<!-- chatmd model=m in=1290 cached=1024 out=61 cost=0.0041 -->";
  expect(offered(`${ASKED}One\n${note}\n${ASKED}Two\n# %% user\n`)).toEqual({
    0: ON_MESSAGE,
    2: "m · 1,290 in · 1,024 cached · 61 out · $0.0041 | Branch from here",
    5: ON_MESSAGE,
    7: "Retry | Branch from here",
  });
});

test("a reply that was stopped, and a result with no reply, can be continued", () => {
  expect(offered(`${ASKED}Half\n<!-- chatmd stop=cancelled -->\n# %% user\n`)[2]).toMatch(/^Continue/);
  expect(offered(`${ASKED}${call("a")}\n${result("ok")}`)[6]).toBe("Continue | Show request");
});

test("the first call that has no result can be run, and approved once it asks", () => {
  const text = `${ASKED}${call("a")}\n${call("b")}\n${call("c")}\n${result("ok")}`;
  expect(offered(text)).toEqual({ 0: ON_MESSAGE, 2: "Retry", 6: "Run this call" });
  const waitsFor = [{ id: 1, kind: "approval", subject: "npm test" }];
  expect(offered(text, { waitsFor })).toEqual({ 6: "Allow: npm test | Deny", 12: "Stop" });
  expect(offered(text, { waitsFor: [{ id: 1, kind: "question", subject: "" }] })[6]).toBe("Answer");
});

test("a running chat can only be stopped, and its queue changed", () => {
  const text = `${ASKED}Half\n${queued("A", "later")}${queued("B", "steer")}`;
  expect(offered(text, RUNNING)).toEqual({
    2: "Stop",
    5: "Join the task | Drop",
    12: "Run afterwards | Move up | Drop",
  });
  expect(offered(text)[5]).toBe("Run the queue | Join the task | Drop");
});

test("a branch and its source link to each other, and a sub-task to its parent", () => {
  const linksAt = (note) => offered(`# %% user\nHi\n<!-- chatmd ${note} -->\n`, RUNNING);
  expect(linksAt("branch=b.chat.md -->\n<!-- chatmd branch=c.chat.md")).toEqual({
    0: "Stop",
    2: "Branch: b.chat.md | Compare",
    3: "Branch: c.chat.md | Compare",
  });
  expect(linksAt("from=a.chat.md")[2]).toBe("From a.chat.md | Compare");
  expect(linksAt("parent=../a.chat.md")[2]).toBe("From a.chat.md");
});

test("blocks out of view get none", () =>
  expect(
    Object.keys(offered(`${`${ASKED}Yes\n`.repeat(50)}# %% user\n`, "idle", { first: 8, last: 11 })),
  ).toEqual(["8", "10"]));

test("a turn is found by its block, unless that has changed", () => {
  const chat = parseChat(`${ASKED}So.\n${ASKED}Yes\n${queued("A", "later")}`);
  expect(turnNumber(chat, chat.blocks[2])).toBe(2);
  expect(turnPlace(chat, chat.blocks[3]).index).toBe(3);
  expect(() => turnPlace(chat, { ...chat.blocks[2] })).toThrow(/changed/);
});

test("a changed attachment is sent anew only once it is refreshed", async () => {
  const project = await engineProject();
  const notes = join(dirname(project.path), "notes.txt");
  const message = "# %% user\nSee [it](notes.txt)\n";
  const send = async (content) => {
    writeFileSync(notes, content);
    writeFileSync(project.path, (content === "first" ? "" : project.text()) + message);
    project.server.add(says("Seen."));
    await project.run();
  };
  await send("first");
  await send("other");
  const sent = sentFiles(project.path);
  const chat = parseChat(project.text());
  const changed = () =>
    chat.blocks.filter((block) => block.raw.includes("See [")).map((block) => sent.changed(chat, block));
  const request = async () => JSON.stringify(await project.request());
  expect(changed()).toEqual([["notes.txt"], []]);
  const inEditor = sentFiles(project.path, { unsavedText: () => "first" });
  const messages = chat.blocks.filter((block) => block.raw.includes("See ["));
  expect(messages.map((block) => inEditor.changed(chat, block))).toEqual([[], ["notes.txt"]]);
  expect(await request()).toContain("\\nfirst\\n");

  sent.refresh(chat, chat.blocks[0], "notes.txt");
  expect(changed()).toEqual([[], []]);
  expect(await request()).not.toContain("\\nfirst\\n");
  rmSync(notes);
  expect(changed()).toEqual([[], []]);
});
