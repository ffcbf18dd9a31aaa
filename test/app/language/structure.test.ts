import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { foldsOf, longFolds } from "../../../src/app/language/folds.ts";
import { highlightsIn } from "../../../src/app/language/highlights.ts";
import { outlineOf } from "../../../src/app/language/outline.ts";
import { applyEdit } from "../../../src/chat/edit.ts";
import { parseChat } from "../../../src/chat/parse.ts";
import { Revision } from "../../../src/chat/revision.ts";
import { editSeed, nastyText, randomEdit, SEEDED } from "../../chat/arbitraries.ts";
import { call, EVERYTHING, lineOf, lines, result } from "./sample.ts";

const CHAT = `mode="agent"

# %% user
## Fix the build

# %% assistant
## %% thinking
${lines(12, "hm")}
## %% text
Writing it.
## Plan
${call("write_file", { path: "a.py", content: `# A comment\n${lines(12)}` })}
${call("read_file", { path: "b.py" })}
<!-- chatmd model=m -->

${result("ok")}
${result(lines(12, "out"))}
# %% assistant
Done.

# %% user
`;

const nastyChat = fc
  .array(fc.tuple(fc.constantFrom("user", "assistant", "assistant", "tool_execute", "summary"), nastyText))
  .map((blocks) => blocks.map(([role, text]) => `# %% ${role}\n${text}\n`).join(""));

describe("a revision", () => {
  test("equals a fresh parse after any edits, whether they were joined or not, and so do older ones", () =>
    fc.assert(
      fc.property(nastyChat, fc.array(fc.tuple(editSeed, fc.nat(3))), (start, steps) => {
        const history = [{ text: start, revision: new Revision(parseChat(start)), caret: 0 }];
        for (const [seed, kind] of steps) {
          const { text, revision, caret } = history.at(-1);
          const typed = {
            from: Math.max(0, caret - (seed[0] % 4)),
            to: Math.min(text.length, caret + (seed[1] % 3)),
            insert: seed[2],
          };
          const edit = kind === 0 ? randomEdit(text, seed) : typed;
          if (kind === 1) revision.chat();
          history.push({
            text: applyEdit(text, edit),
            revision: revision.after(edit),
            caret: edit.from + edit.insert.length,
          });
        }
        for (const { text, revision } of history.toReversed()) {
          expect(revision.chat()).toEqual(parseChat(text));
          expect(revision.text()).toBe(text);
        }
      }),
      { ...SEEDED, numRuns: SEEDED.numRuns / 5 },
    ));

  test("does not look at the chat while a person types on", () => {
    const untouchable = new Proxy({}, { get: () => expect.unreachable() });
    const typed = new Revision(untouchable).after({ from: 9, to: 9, insert: "a" });
    expect(() =>
      typed.after({ from: 10, to: 10, insert: "b" }).after({ from: 8, to: 11, insert: "" }),
    ).not.toThrow();
  });
});

describe.each(["\n", "\r\n"])("with line ends %j", (lineEnd) => {
  const chat = parseChat(CHAT.replaceAll("\n", lineEnd));
  const ends = ({ first, last }) => [first, last].map(lineOf(CHAT));

  test("thinking, calls and results fold, and a heading reaches past a comment in a call", () =>
    expect(foldsOf(chat).map(ends)).toEqual(
      expect.arrayContaining([
        ["# %% assistant", "<!-- chatmd model=m -->"],
        ["## %% thinking", "hm 11"],
        ["## Plan", "<!-- chatmd model=m -->"],
        ["<cmd:tool_call>", "</cmd:tool_call>"],
        ["# %% tool_execute", "</tool_result>"],
      ]),
    ));

  test("only the long ones start folded, and a call keeps its name in view", () => {
    expect(longFolds(chat, 0).map(ends)).toEqual([
      ["## %% thinking", "hm 11"],
      ['<cmd:param name="content"># A comment', "line 11</cmd:param>"],
      ["# %% tool_execute", "</tool_result>"],
    ]);
    expect(longFolds(chat, 2)).toHaveLength(1);
  });

  test("the outline lists turns, with what was said and called", () =>
    expect(outlineOf(chat)).toMatchObject([
      {
        name: "Fix the build",
        first: 2,
        heading: 3,
        children: [
          { name: "Writing it.", detail: "m" },
          { name: "write_file", detail: "a.py" },
          { name: "read_file", detail: "b.py" },
          { name: "Done." },
        ],
      },
      { name: "New message" },
    ]));

  test("markers, notes and tool names are marked, and only in view", () => {
    const marked = (style, view = EVERYTHING) =>
      highlightsIn(chat, view).flatMap((mark) =>
        mark.style === style ? lineOf(CHAT)(mark.first).slice(mark.from, mark.to) : [],
      );
    expect(marked("user")).toEqual(["# %% user", "# %% user"]);
    expect(marked("user", { first: 0, last: 9 })).toHaveLength(1);
    expect(marked("toolName")).toEqual(["write_file", "read_file"]);
    expect(marked("faint")).toContain("<!-- chatmd model=m -->");
  });
});

test("a long chat is outlined and folded from its first turn to its last", () => {
  const questions = Array.from({ length: 1200 }, (_, index) => `Q${index}`);
  const chat = parseChat(questions.map((question) => `# %% user\n${question}\n`).join(""));
  expect(outlineOf(chat).map(({ name }) => name)).toEqual(questions);
  expect(foldsOf(chat)).toHaveLength(1200);
});

test("a call that is only quoted is no call", () => {
  const chat = parseChat(`# %% assistant\nSo:\n\`\`\`\n${call("read_file")}\n\`\`\`\n`);
  expect(outlineOf(chat).map(({ kind }) => kind)).toEqual(["assistant"]);
});

test("in any text, every span lies in the file, and an entry within its turn", () =>
  fc.assert(
    fc.property(nastyChat, (text) => {
      const chat = parseChat(text);
      const inside = (outer, spans) => {
        for (const { first, last } of spans)
          expect(outer.first <= first && first <= last && last <= outer.last).toBe(true);
      };
      const turns = outlineOf(chat);
      const file = { first: 0, last: text.split(/\r\n|\n|\r/).length - 1 };
      inside(file, [...foldsOf(chat), ...longFolds(chat, 0), ...highlightsIn(chat, EVERYTHING), ...turns]);
      for (const turn of turns) {
        inside(turn, turn.children);
        for (const { name } of [turn, ...turn.children]) expect(name.trim()).not.toBe("");
      }
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns / 3 },
  ));
