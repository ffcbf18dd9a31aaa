import fc from "fast-check";
import { expect, test } from "vitest";
import { offerTools } from "../../../src/tools/mcp/deferred.ts";
import { run } from "./support/pool.ts";

const toolsOf = (count: number, description = "Does a thing. ".repeat(20)) =>
  Array.from({ length: count }, (_, index) => ({
    name: `s.t${index}`,
    description,
    inputSchema: {},
    readOnly: false,
  }));
const many = toolsOf(500);
const namesOf = (tools) => tools.map(({ name }) => name);

test("a few tools are offered as they are", () => {
  const few = toolsOf(40);
  expect(offerTools(few, ["s.t1"])).toBe(few);
});

test("many tools, or a few huge ones, are offered by name only", () => {
  const offered = offerTools(many, []);
  expect(namesOf(offered)).toEqual(["load_tools"]);
  expect(offered[0].description.split(/\s/)).toEqual(expect.arrayContaining(namesOf(many)));
  expect(JSON.stringify(offered).length).toBeLessThan(4000);
  expect(namesOf(offerTools(toolsOf(3, "x".repeat(20_000)), []))).toEqual(["load_tools"]);
});

test("loading adds each real tool once, and only at the end", () => {
  const names = fc.array(fc.integer({ min: 490, max: 510 }).map((index) => `s.t${index}`));
  fc.assert(
    fc.property(names, names, (earlier, later) => {
      const before = offerTools(many, earlier);
      const after = offerTools(many, [...earlier, ...later]);
      expect(after.slice(0, before.length)).toEqual(before);
      const real = namesOf(many).filter((name) => earlier.includes(name) || later.includes(name));
      expect(namesOf(after.slice(1)).sort()).toEqual(real);
    }),
    { seed: 1 },
  );
});

test("load_tools says what it loaded and what it does not know", async () => {
  const [loader] = offerTools(many, []);
  expect((await run(loader, { names: ["s.t1", "t2"] })).content[0].text).toMatch(
    /^Loaded: s\.t1\. No such tool: t2/,
  );
  await expect(run(loader, { names: ["t2"] })).rejects.toThrow("No such tool: t2");
});
