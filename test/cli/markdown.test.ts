import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownWriter } from "../../src/hosts/cli/terminal/markdown.ts";

/** What the terminal gets, with each run of one style written as `{CODES:text}`. */
function shown(...pieces) {
  let output = "";
  const write = markdownWriter((text) => {
    output += text;
  });
  for (const piece of pieces) write(piece);
  return output
    .replaceAll("\x1b", "␛")
    .replace(/(?<=␛\[([\d;]+)m[^␛]*)␛\[0m␛\[\1m/g, "")
    .replace(/␛\[([\d;]+)m([^␛]*)␛\[0m/g, "{$1:$2}");
}

test.each([
  ["## A `b`\n", "{1;35:A }{1;35;36:b}\n"],
  ["**a *b*** ~~c~~ _d_\r\n", "{1:a }{1;3:b} {9:c} {3:d}\n"],
  ["这是**重点。**对\n", "这是{1:重点。}对\n"],
  ["- a\n    * b\n\n2. c\n> d\n", "• a\n    • b\n\n2. c\n│ d\n"],
  ["```sh\n# a\n\n- *b*\n```\n*c*\n", "{2:```sh}\n{36:# a}\n\n{36:- *b*}\n{2:```}\n{3:c}\n"],
  ["1. a\n   ````\n   ```\n   *b*\n   ````\n", "1. a\n{2:   ````}\n{36:   ```}\n{36:   *b*}\n{2:   ````}\n"],
  ["2 * 3, a_b_c, \\*d\\*, *.ts, [e](f) <g>\n", "2 * 3, a_b_c, \\*d\\*, *.ts, [e](f) <g>\n"],
  ["**a** pkg/__init__.py, __main__\n", "{1:a} pkg/__init__.py, __main__\n"],
  ["2*3*4, a**b**c, src/*/a/*.ts\n", "2*3*4, a**b**c, src/*/a/*.ts\n"],
  ["C:\\a\\_b\\.git, \\\\host\\c\n", "C:\\a\\_b\\.git, \\\\host\\c\n"],
  ["\x1b[2J &#27; `\x9b` a\rb\n", "\\u001b[2J &#27; {36:\\u009b} a\\u000db\n"],
])("%j is shown as %j, whole or letter by letter", (text, expected) => {
  expect([shown(text), shown(...text)]).toEqual([expected, expected]);
});

test.each([
  [["Hal"], "Hal"],
  [["- a_b * c"], "• a_b * c"],
  [["A ", "**b c"], "A "],
  [["A ", "**b c", "** d"], "A {1:b c} d"],
  [["```\n", "a *b"], "{2:```}\n{36:a *b}"],
])("after %j, all but open markup is shown", (pieces, expected) => {
  expect(shown(...pieces)).toBe(expected);
});

test("however a reply is cut into pieces, it looks the same and loses no word", () => {
  const pieces = [..."*_~`\\#->\n\n\r\t   a字。", "**", "```", "~~", "1. ", "- ", "# ", "word"];
  const letters = (text) => text.replace(/[^aw字]/g, "");
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { size: "medium" }), (parts) => {
      const whole = shown(`${parts.join("")}\n`);
      expect(shown(...parts, "\n")).toBe(whole);
      expect(letters(whole)).toBe(letters(parts.join("")));
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 500) },
  );
});
