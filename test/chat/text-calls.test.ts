import fc from "fast-check";
import { expect, test } from "vitest";
import { TextCallFilter } from "../../src/agent/text-calls.ts";
import { callFromJson, formatCall } from "../../src/chat/calls.ts";
import { ReplyFormatter } from "../../src/chat/reply-formatter.ts";
import { nastyCall, nastyText, SEEDED } from "./arbitraries.ts";

const RUNS = { ...SEEDED, numRuns: Math.ceil(SEEDED.numRuns / 2) };
const OPENING = "<cmd:tool_call>\n<cmd:tool_name>f</cmd:tool_name>\n";

/** As a reply goes to the file. */
function take(written: string, size = written.length) {
  const filter = new TextCallFilter("");
  const formatter = new ReplyFormatter();
  let text = "";
  for (let at = 0; at < written.length; at += size) {
    const words = filter.add(written.slice(at, at + size));
    formatter.add("text", words);
    text += words;
  }
  const { text: rest, calls } = filter.end();
  formatter.add("text", rest);
  formatter.end(calls, {});
  return { text: text + rest, calls };
}

const nearMisses = fc
  .array(
    fc.oneof(
      nastyText,
      fc.constantFrom(
        OPENING,
        '<cmd:param name="a">',
        "</cmd:param>",
        "</cmd:tool_call>",
        "\n</cmd:tool_call>",
      ),
    ),
  )
  .map((pieces) => pieces.join(""));

test("where a reply is cut into deltas makes no difference, and one with no call keeps every character", () => {
  const property = fc.property(nearMisses, fc.integer({ min: 1, max: 20 }), (written, size) => {
    const whole = take(written);
    expect(take(written, size)).toEqual(whole);
    if (whole.calls.length === 0) expect(whole.text).toBe(written);
  });
  fc.assert(property, RUNS);
});

test("the words before calls, and the calls, come back exactly", () => {
  const prose = nearMisses.map((text) => `a${text.replace(/[`~]|<cmd:tool_call>/g, "")}z`);
  const calls = fc.array(nastyCall, { minLength: 1, maxLength: 3 });
  const property = fc.property(prose, calls, fc.integer({ min: 1, max: 20 }), (words, made, size) => {
    const taken = take([words, ...made.map(formatCall)].join("\n"), size);
    expect(taken.text).toBe(words);
    expect(JSON.stringify(taken.calls.map((call) => call.arguments))).toBe(
      JSON.stringify(made.map((call) => call.arguments)),
    );
  });
  fc.assert(property, RUNS);
});

test("a call that is cut off anywhere never runs with part of its arguments", () => {
  const call = { name: "write_file", arguments: { path: "a.txt", content: "one\ntwo" } };
  const written = formatCall(call);
  for (let length = 1; length < written.length; length++)
    expect(take(written.slice(0, length)).calls.filter(({ malformed }) => malformed === undefined)).toEqual(
      [],
    );
  expect(take(written).calls).toMatchObject([call]);
});

test.each([
  "x",
  " ",
  "<",
  "`",
  "<cmd:tool_call>",
  OPENING,
  `${OPENING}</cmd:tool_call>`,
  `${OPENING}\`\`\`\n</cmd:tool_call>\n\`\`\`\n`,
  '<cmd:param name="a">',
  "</cmd:param> ",
  "<![CDATA[",
])("half a megabyte of %j, inside a call or not, causes no blow-up", (unit) => {
  const flood = unit.repeat(500_000 / unit.length);
  expect(take(`a${flood}z`, 20).text).toMatch(/^a/);
  expect(take(`${OPENING}<cmd:param name="a">${flood}</cmd:param>\n</cmd:tool_call>`, 20).calls[0].name).toBe(
    "f",
  );
});

test("arguments that nest 100,000 deep are kept as text", () => {
  const deep = "[".repeat(1e5) + "]".repeat(1e5);
  const [call] = take(`${OPENING}<cmd:param name="a">${deep}</cmd:param>\n</cmd:tool_call>`).calls;
  expect(call.arguments.a === deep).toBe(true);
  expect(formatCall(callFromJson("f", `{"a":${deep}}`))).toMatch(/<cmd:arguments>/);
});

test("numbers are looked for only outside strings, however many escapes those hold", () => {
  const a = `${"a\n".repeat(5e6)}\\":12345678901234567890,\\`;
  expect(Object.keys(callFromJson("f", JSON.stringify({ a, b: 1 })))).toEqual(["name", "arguments"]);
});
