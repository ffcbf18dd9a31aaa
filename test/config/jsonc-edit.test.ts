import fc from "fast-check";
import { expect, test } from "vitest";
import { readJsonc } from "../../src/config/jsonc.ts";
import { withValue } from "../../src/config/jsonc-edit.ts";

test.each([
  ["", ["a", "b"], 1, '{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ["// mine", ["a"], 1, '// mine\n{\n  "a": 1\n}\n'],
  ['{\r\n\t"a":[1,2] // why\r\n}', ["b"], [3], '{\r\n\t"a":[1,2], // why\r\n\t"b": [\r\n\t\t3\r\n\t]\r\n}'],
  ['{\n  "a": 1,\n}', ["b"], 2, '{\n  "a": 1,\n  "b": 2,\n}'],
  ['{ "a" :1 /* x */ }', ["a"], 2, '{ "a" :2 /* x */ }'],
  ['"a": 1,\n', ["b"], 2, '"a": 1,\n"b": 2,\n'],
  ['{\n  "a": 1, // one\n  // two\n  "b": 2\n}', ["b"], undefined, '{\n  "a": 1 // one\n  // two\n}'],
  ['{\r\n  "a": 1,\r\n  "b": 2\r\n}', ["a"], undefined, '{\r\n  "b": 2\r\n}'],
  ['{"a": 1}', ["a", "b"], undefined, '{"a": 1}'],
  ['{"a": 1, "a": 2}', ["a"], undefined, "{ }"],
])("%j: %j becomes %j", (text, path, value, edited) => {
  expect(withValue(text, "file", path, value)).toBe(edited);
});

test("text that does not parse is not edited", () => {
  expect(() => withValue('{\n"a": 1\n"b": 2}', "file", ["c"], 3)).toThrow(
    "file, line 3: this is not valid JSON",
  );
});

test("in any layout, an edit changes just that value and keeps the comments between properties", () => {
  const key = fc.constantFrom("a", "b", "c", 'q"\\');
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // note, }\n", "/* note */", "\n  ");
  const property = fc.record({ key, value: fc.oneof(fc.string(), fc.integer()), before: gap, after: gap });
  const layout = fc.record({
    properties: fc.uniqueArray(property, { selector: (it) => it.key }),
    end: gap,
    trailingComma: fc.boolean(),
    braces: fc.boolean(),
  });
  const value = fc.option(fc.oneof(fc.string(), fc.array(fc.integer())), { nil: undefined });
  fc.assert(
    fc.property(layout, key, value, ({ properties, end, trailingComma, braces }, name, next) => {
      const lines = properties.map(
        (it) => `${it.before}${JSON.stringify(it.key)}:${JSON.stringify(it.value)}${it.after}`,
      );
      const body = lines.join(",") + (trailingComma && lines.length ? "," : "") + end;
      const text = braces ? `{${body}}` : body;
      const edited = withValue(text, "file", [name], next);
      expect({ ...readJsonc(edited, "file") }).toEqual({ ...readJsonc(text, "file"), [name]: next });
      expect(edited.split(" note").length).toBe(text.split(" note").length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
