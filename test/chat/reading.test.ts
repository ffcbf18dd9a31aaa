import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readChat, settingsOf } from "../../src/app/chat-settings.ts";
import { editAboveTyping } from "../../src/chat/claim-typing.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { findLinks } from "../../src/chat/links.ts";
import { isRunMarker, nextBlock } from "../../src/chat/next-block.ts";
import { nextStep } from "../../src/chat/next-step.ts";
import { parseChat } from "../../src/chat/parse.ts";
import { readHead, setPreambleValue } from "../../src/chat/preamble.ts";
import { readReply } from "../../src/chat/reply.ts";
import { readResult } from "../../src/chat/results.ts";
import { showBlock } from "../../src/chat/show.ts";
import { lastTurn, pairResults } from "../../src/chat/turns.ts";
import { typedArguments } from "../../src/common/typed-arguments.ts";
import { SEEDED } from "./arbitraries.ts";

const block = (role, body) => parseChat(`# %% ${role}\n${body}`).blocks[0];
const assistant = (body) => showBlock(block("assistant", body));
const call = (fields, name = "t") =>
  `<cmd:tool_call>\n<cmd:tool_name>${name}</cmd:tool_name>\n${fields}\n</cmd:tool_call>`;
const old = (fields) => call(fields).replaceAll("cmd:", "");
const ASKED = "# %% user\nHi\n\n# %% assistant\n";
const RESULT = "\n\n# %% tool_execute\n<tool_result>\nok\n</tool_result>\n";

describe("calls of every generation", () => {
  test.each([
    ["bare", `Go.\n${old("<param name='a'>1</param>")}`],
    ["fenced", `Go.\n\n\`\`\`tool_call\n${old('<param name="a">1</param>')}\n\`\`\`\n`],
    [
      "in a fence that opens in mid-line and never closes",
      `Go. \`\`\`tool_code\n${old('<param name="a">1</param>')}`,
    ],
    ["with a stray closing tag", `Go.\n${old('<param name="a">\n1\n</param>\n</param>')}`],
    ["prefixed and indented", `Go.\n${call('<cmd:param name="a">1</cmd:param>').replace(/^/gm, "  ")}`],
    [
      "with JSON arguments, which win",
      `Go.\n${call('<cmd:param name="b">2</cmd:param>\n<cmd:arguments>{"a":1}</cmd:arguments>')}`,
    ],
    [
      "with an id",
      `Go.\n${call('<cmd:arguments>{"a":1}</cmd:arguments>').replace("\n", "\n<cmd:tool_id>x</cmd:tool_id>\n")}`,
    ],
  ])("%s", (_, body) => {
    expect(assistant(body)).toEqual({
      role: "assistant",
      text: "Go.",
      calls: [{ name: "t", arguments: { a: 1 } }],
    });
  });

  test.each([
    ["<![CDATA[ a ]]]]><![CDATA[> ]]>", " a ]]> "],
    ['<![CDATA[["</cmd:x>"]]]>', ["</cmd:x>"]],
    ["&lt;b&gt; &#10;", "&lt;b&gt; &#10;"],
    ['"quoted"', '"quoted"'],
    ["1.10", "1.10"],
    ["12345678901234567890", "12345678901234567890"],
    ["null", null],
  ])("the value %s", (spelled, value) => {
    expect(assistant(call(`<cmd:param name="a">${spelled}</cmd:param>`)).calls[0].arguments.a).toEqual(value);
  });

  test("JSON arguments lose their entities", () => {
    expect(
      assistant(call('<cmd:arguments>{"a":"&lt;&amp;amp;&gt;"}</cmd:arguments>')).calls[0].arguments,
    ).toEqual({ a: "<&amp;>" });
  });

  test.each([
    ["in a fence", `\`\`\`xml\n${call("")}\n\`\`\``],
    ["in a code span", `Write \`${call("")}\``],
    ["in thinking", `## %% thinking\n${call("")}\n## %% text\nNo.`],
    [
      "that the provider ran",
      `## %% server_tool\n${call("")}\n## %% server_tool_results\n<tool_result>\nx\n</tool_result>`,
    ],
    ["whose closing tag starts no line", call("").replace("\n\n</", "</")],
  ])("one %s is no call", (_, body) => expect(assistant(body).calls).toEqual([]));

  test("of the old spelling only the last counts", () => {
    const shown = assistant(`${old('<param name="a">1</param>')}\n${old('<param name="a">2</param>')}`);
    expect(shown.calls).toEqual([{ name: "t", arguments: { a: 2 } }]);
  });

  test("results pair by id where there are ids", () => {
    const withId = (id) => call("", id).replace("\n", `\n<cmd:tool_id>${id}</cmd:tool_id>\n`);
    const answer = (id) =>
      `\n\n# %% tool_execute\n<cmd:tool_id>${id}</cmd:tool_id>\n<tool_result>\nfor ${id}\n</tool_result>`;
    const { answers } = pairResults(
      lastTurn(parseChat(`${ASKED}${withId("a")}\n${withId("b")}${answer("b")}${answer("a")}`)),
    );
    expect(answers.map(({ result }) => showBlock(result).text)).toEqual(["for a", "for b"]);
  });

  test("a value takes the type that the tool's schema asks for", () => {
    const values = {
      text: '{ "a": 1 }',
      count: "<![CDATA[5]]>",
      flag: "",
      id: "",
      word: "null",
      left: "null",
      any: "7",
    };
    const fields = Object.entries(values).map(
      ([name, value]) => `<cmd:param name="${name}">${value}</cmd:param>`,
    );
    const string = { type: "string" };
    const id = { anyOf: [{ type: "integer" }, { type: "null" }] };
    const properties = {
      text: string,
      count: { type: "integer" },
      flag: { type: "boolean" },
      id,
      word: string,
      left: string,
    };
    const [read] = readReply(block("assistant", call(fields.join("\n")))).calls;
    expect(typedArguments(read, { properties, required: ["word"] })).toEqual({
      text: '{ "a": 1 }',
      count: 5,
      flag: false,
      id: null,
      word: "null",
      left: null,
      any: 7,
    });
  });
});

test.each([
  ["```\n<tool_result>\nSuccess\n</tool_result>\n```", "Success", false],
  ["<tool_result>\nError: no\n</tool_result>\nignored", "Error: no", true],
  ["<tool_result>\n**Tool execution error** x\n</tool_result>", "**Tool execution error** x", true],
  ["typed by hand", "typed by hand", false],
])("the result %j", (body, text, isError) => {
  expect(readResult(block("tool_execute", body))).toEqual({ pieces: [{ type: "text", text }], isError });
});

test.each([
  [
    "[a](a.txt) ![b](<my pics/图 1.png>)",
    [
      ["a.txt", true],
      ["my pics/图 1.png", true],
    ],
  ],
  ["请看[图](Screenshot (2).png)。", [["Screenshot (2).png", true]]],
  [
    '[#file](Makefile) [t](~/x.md "title")',
    [
      ["Makefile", true],
      ["~/x.md", true],
    ],
  ],
  ["Attached file at C:\\notes\\a b.txt", [["C:\\notes\\a b.txt", true]]],
  [
    "[c](main.c) `[a](a.txt)` on[key](event.data)",
    [
      ["main.c", false],
      ["a.txt", false],
      ["event.data", false],
    ],
  ],
  [
    "```\n[a](a.txt)\n```\n[b](b.txt)",
    [
      ["a.txt", false],
      ["b.txt", true],
    ],
  ],
  ["[w](https://example.com/a.png) [m](mailto:a@b.cd) [h](#top) table[i](x)", []],
])("the links in %j", (text, links) => {
  expect(findLinks(text).map(({ target, certain }) => [target, certain])).toEqual(links);
});

describe("the preamble", () => {
  const read = (head) => settingsOf(readChat(`${head}\n# %% user\nHi\n`));

  test.each([
    'selectedConfig="work"',
    "selectedConfig = work # the fast one",
    "selectedConfig='work'  # quoted\nunknown = 1",
    "selectedConfig=“work”",
    '---\ntitle: A\nmodel: other\n---\n# Title\n<!-- a\ncomment -->\nselectedConfig="work"',
    "Release notes\n\nselectedConfig=work",
    "my notes\n========\nselectedConfig=work",
  ])("%j", (head) => expect(read(head)).toEqual({ selectedConfig: "work" }));

  test.each([
    ["selectedConfig: work", /Line 1 .* not a setting/],
    ["# Title\nWhy does this fail?", /Line 2 .* not a setting/],
    ['\nselectedConfig="work', /Line 2 .* quote/],
    ["maxTokens = lots", /maxTokens/],
    ["base_url = https://example.com", /base_url/],
  ])("%j is refused", (head, message) => expect(() => read(head)).toThrow(message));

  test.each([
    ["x = 5\nWhat is x?", "", "x = 5\nWhat is x?"],
    ["# Bug\nIt fails.", "", "# Bug\nIt fails."],
    ["# mine\nmaxTokens=9\n\nHello?", "# mine\nmaxTokens=9\n\n", "Hello?"],
    ["Hello there?\n# %% assistant\n", "", "Hello there?"],
  ])("%j holds a question", (text, head, question) => {
    const chat = readChat(text);
    expect([chat.head, showBlock(chat.blocks[0])]).toEqual([
      head,
      { role: "user", text: question, calls: [] },
    ]);
  });

  test.each([
    ["# %% user\r\nHi", 'mode="plan"\r\n\r\n# %% user\r\nHi'],
    ["a=1\nmode = chat\n# %% user\n", 'a=1\nmode="plan"\n# %% user\n'],
    ["---\nmode: x\n---\n# %% user\n", '---\nmode: x\n---\nmode="plan"\n\n# %% user\n'],
    ["My chat\n\n# %% user\n", 'My chat\n\nmode="plan"\n\n# %% user\n'],
    ["<!--\nmode=chat\n-->\n# %% user\n", 'mode="plan"\n\n<!--\nmode=chat\n-->\n# %% user\n'],
    ["Fix the bug", 'mode="plan"\n\nFix the bug'],
  ])("a value is set in %j", (before, after) => {
    expect(applyEdit(before, setPreambleValue(before, "mode", "plan"))).toBe(after);
  });

  test("a value that is set takes effect, and the rest of a sound preamble stays so", () => {
    const part = fc.constantFrom(
      ...["", "My chat", "===", "# mine", "<!--", "-->", "<!-- mode=chat -->", "---\nmode: chat\n---"],
      ...["mode=chat", "Mode: plan", "model=m", "other = 1"],
    );
    fc.assert(
      fc.property(fc.array(part, { maxLength: 5 }), fc.constantFrom("\n", "\r\n"), (parts, lineEnd) => {
        const text = [...parts, "# %% user\nHi"].join("\n").replaceAll("\n", lineEnd);
        fc.pre(!readHead(parseChat(text).head).fault);
        const changed = applyEdit(text, setPreambleValue(text, "mode", "agent"));
        expect(settingsOf(readChat(changed))).toEqual({ ...settingsOf(readChat(text)), mode: "agent" });
      }),
      SEEDED,
    );
  });

  test.each([
    ["Mode: plan\n# %% user\n", "plan"],
    ["Mode: Chat\n\nHello?", "chat"],
    ['model=m\nMODE="plan"\n# %% user\n', "plan"],
    ["---\ntags: [a]\nmode: 'plan'\n---\n# %% user\n", "plan"],
    ["---\nmode: plan # look first\n---\n# %% user\n", "plan"],
    ["---\nother:\n  mode: plan\nmode: draft\n---\n# %% user\n", undefined],
  ])("in %j the mode is %s", (text, mode) => {
    expect(settingsOf(readChat(text)).mode).toBe(mode);
  });
});

test.each([
  ["an empty chat", "# %% user\n", "idle"],
  ["a question", "# %% user\nHi", "ask"],
  ["a finished reply", `${ASKED}Hello\n\n# %% user\n`, "idle"],
  ["a reply with nothing below", `${ASKED}Hel`, "continue"],
  ["a reply that was stopped", `${ASKED}Hel\n<!-- chatmd stop=cancelled -->\n\n# %% user\n`, "continue"],
  ["an empty reply below a filled one", `${ASKED}Hel\n\n# %% assistant\n`, "ask"],
  ["a waiting call", ASKED + call(""), "call"],
  ["one of two calls answered", `${ASKED}${call("")}\n${call("")}${RESULT}`, "call"],
  ["an answered call", ASKED + call("") + RESULT, "ask"],
  ["a call that the user has moved past", `${ASKED}${call("")}\n# %% user\nNo`, "ask"],
  ["a call in a user block", `# %% user\n${call("")}\n# %% tool_execute\n`, "ask"],
  ["an old call", ASKED + old(""), "ask"],
  ["an old call that a person asks for", `${ASKED}${old("")}\n# %% tool_execute\n`, "call"],
])("the step after %s", (_, text, kind) => expect(nextStep(parseChat(text)).kind).toBe(kind));

test.each([
  ["# %% user\nHi", "\n\n# %% assistant\n", true],
  ["# %% user\r\nHi\r\n", "\r\n# %% assistant\r\n", true],
  [ASKED, "", true],
  [`${ASKED}Hello\n`, "\n# %% user\n", false],
  [`${ASKED}${call("")}\n`, "\n# %% tool_execute\n<!-- chatmd waiting -->\n", true],
  [ASKED + call("") + RESULT, "\n# %% assistant\n", true],
  ["", "# %% user\n", false],
  ["Just a question", "", true],
])("Shift+Enter in %j", (text, added, runs) => {
  const next = nextBlock(text);
  expect([applyEdit(text, next.edit), next.runs]).toEqual([text + added, runs]);
});

test.each([
  ["Hi", "Hi\n\n# %% assistant\n"],
  ["Hiand on", "Hi\n\n# %% assistant\n\n# %% user\n<!-- chatmd queued=draft -->\nand on"],
  ["Hi ", "Hi \n\n# %% assistant\n"],
  ["Oh, Hi you", "Oh, Hi you\n\n# %% assistant\n"],
])("a message that was sent as Hi has become %j before its run begins", (now, expected) => {
  const text = `# %% user\n${now}`;
  const edit = editAboveTyping("# %% user\nHi", text, (it) => nextBlock(it).edit);
  expect(applyEdit(text, edit)).toBe(`# %% user\n${expected}`);
});

test("only an assistant or tool_execute marker runs on Enter", () => {
  const lines = ["# %% Assistant ", "# %% tool_execute", "# %% user", " # %% assistant", "# %%% assistant"];
  expect(lines.map(isRunMarker)).toEqual([true, true, false, false, false]);
});
