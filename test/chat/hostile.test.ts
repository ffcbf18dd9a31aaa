import fc from "fast-check";
import { expect, test } from "vitest";
import { OverlapFilter } from "../../src/agent/overlap.ts";
import { claimTyping } from "../../src/chat/claim-typing.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { ROLES } from "../../src/chat/markers.ts";
import { nextBlock } from "../../src/chat/next-block.ts";
import { nextStep } from "../../src/chat/next-step.ts";
import { parseChat, textOfChat } from "../../src/chat/parse.ts";
import { readHead } from "../../src/chat/preamble.ts";
import { splitQueue } from "../../src/chat/queue.ts";
import { showBlock } from "../../src/chat/show.ts";
import { requestBuilder } from "../../src/prompt/build.ts";
import { nastyText, SEEDED } from "./arbitraries.ts";

const sources = { attachment: () => ({ type: "text", text: "file" }), signature() {}, asset() {} };

/** Puts a text through every reader, and gives what the readings hold of it. */
function readAll(text: string) {
  const chat = parseChat(text);
  const { active, queue } = splitQueue(chat);
  for (const block of chat.blocks) showBlock(block);
  readHead(chat.head);
  nextStep(active);
  nextBlock(text);
  const { messages } = requestBuilder({ system: "", model: "m", cacheKey: "", sources })(active, [], false);
  return { length: chat.length, last: messages.at(-1).role, active, queue };
}

const NOTES = ["model=m", "waiting", "queued=draft", "queued=later", "exact", "stop=length"];
const CALL = "\n<cmd:tool_call>\n<cmd:tool_name>x</cmd:tool_name>\n</cmd:tool_call>";
const piece = fc.oneof(
  nastyText,
  fc.constant(CALL),
  fc.constantFrom(...ROLES).map((role) => `\n# %% ${role}\n`),
  fc.constantFrom(...NOTES).map((note) => `\n<!-- chatmd ${note} -->\n`),
);
const anyChat = fc.array(piece, { maxLength: 14, size: "max" }).map((pieces) => pieces.join(""));

test("any text can be read and asked about, and its conversation and queue hold every character", () => {
  fc.assert(
    fc.property(anyChat, (text) => {
      const { last, active, queue } = readAll(text);
      expect(last).not.toBe("assistant");
      const [above, queued] = [textOfChat(active), queue.map(({ raw }) => raw).join("")];
      expect([text.slice(0, active.length), active.length]).toEqual([above, above.length]);
      // The queue spells its line ends as the file does.
      expect(queued.replace(/[\r\n]/g, "")).toBe(text.slice(active.length).replace(/[\r\n]/g, ""));
    }),
    SEEDED,
  );
});

test("making typed words a draft only inserts, and comes to an end", () => {
  let claimed = 0;
  fc.assert(
    fc.property(anyChat, fc.option(fc.nat(20), { nil: undefined }), (text, typed) => {
      const writePosition = typed && text.length - typed;
      const edit = claimTyping(parseChat(text), writePosition);
      if (!edit) return;
      claimed++;
      const after = parseChat(applyEdit(text, edit));
      expect([edit.to, splitQueue(after).queue.some(({ lane }) => lane === "draft")]).toEqual([
        edit.from,
        true,
      ]);
      expect(after.blocks.length).toBe(parseChat(text).blocks.length + 1);
      expect(claimTyping(after, writePosition)?.from ?? -1).toBeLessThan(edit.from);
    }),
    SEEDED,
  );
  expect(claimed).toBeGreaterThan(SEEDED.numRuns / 50);
});

const MEGABYTE = 1_000_000;
const filled = (unit: string) => `x${unit.repeat(MEGABYTE / unit.length)}x\n</cmd:tool_call>`;

test.each([
  "[",
  "[a](",
  "](",
  "`",
  " ",
  "\n",
  "<cmd:tool_call><cmd:tool_name>",
  '<cmd:param name="a">',
  "<!-- chatmd ",
  "# %% ",
  "## %% text\n",
  "```\n",
  "&#x00",
  "a::",
  "![a](b)\n",
  "Attached file at ",
  "Attached file at a.txt\n```x\n",
])("a megabyte of %j is read without a blow-up", (unit) => {
  const text = ["user", "assistant", "tool_execute"]
    .map((role) => `# %% ${role}\n${filled(unit)}\n`)
    .join("");
  expect(readAll(text)).toMatchObject({ length: text.length, last: "user" });
});

test("a hundred thousand messages in a row become one", () => {
  const chat = parseChat("# %% user\nx\n".repeat(100_000));
  const { messages } = requestBuilder({ system: "", model: "m", cacheKey: "", sources })(chat, [], false);
  expect(messages.map(({ parts }) => parts.length)).toEqual([100_000]);
});

test("a model that repeats a megabyte of its reply adds only what is new", () => {
  const words = Array.from({ length: MEGABYTE / 8 }, (_, index) => ` ${index}`.padEnd(8, "w"));
  const filter = new OverlapFilter(words.join(""));
  expect([...words, " more"].map((word) => filter.add(word)).join("") + filter.end()).toBe(" more");
});
