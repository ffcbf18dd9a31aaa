import fc from "fast-check";
import { expect, test } from "vitest";
import { readFrontMatter } from "../../src/common/front-matter.ts";

test.each([
  ["description: Use when: releasing", "Use when: releasing"],
  ['description: "Say \\"hi\\": now" # why', 'Say "hi": now'],
  ["description: 'It''s fine'", "It's fine"],
  ['description: "Quoted" at the start, and "the end"', '"Quoted" at the start, and "the end"'],
  ["description: >-\n  Folded over\n  lines: two\nlicense: MIT", "Folded over lines: two"],
  ["description: |\n  One\n\n  # Two", "One # Two"],
  ["description:\n  Below its key", "Below its key"],
  ["description: Wrapped by\nan editor", "Wrapped by an editor"],
  ["description: Fixes #12 in C# # a comment", "Fixes #12 in C#"],
  ["Description : [beta] *starred* @at", "[beta] *starred* @at"],
  ["description：发布时使用", "发布时使用"],
  ["description: Outer\nmetadata:\n  description: Inner", "Outer"],
])("front matter is read as people write it: %j", (lines, description) => {
  for (const lineEnd of ["\n", "\r\n", "\r"]) {
    const document = readFrontMatter(
      `\n--- \nname: a\n${lines}\n---\nBody\n---\nMore`.replaceAll("\n", lineEnd),
    );
    expect(document.fields.get("description")).toBe(description);
    expect(document.body.trim()).toBe("Body\n---\nMore");
  }
});

test("any quoted description comes back, with its whitespace folded", () => {
  const check = (text: string) => {
    const { fields } = readFrontMatter(`---\ndescription: ${JSON.stringify(text)}\nname: a\n---\n`);
    expect(Object.fromEntries(fields)).toEqual({ description: text.replace(/\s+/g, " ").trim(), name: "a" });
  };
  fc.assert(fc.property(fc.string({ unit: "binary-ascii" }), check), { seed: 1 });
});
