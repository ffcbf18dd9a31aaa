import { beforeEach, expect, test } from "vitest";
import { readServer } from "../../../src/config/mcp-server.ts";
import { scratchHome } from "../../support/scratch.ts";
import { openPool, smallServer } from "./support/pool.ts";

beforeEach(() => void scratchHome());

const read = (value) =>
  readServer({ name: "s", value, source: { kind: "file", label: "f" } }, { env: {}, home: "" });

test.each([
  [{ disabledTools: ["drop"] }, ["s.get_a", "s.get_b"]],
  [{ disabledTools: ["drop"], excludeTools: ["get_a"] }, ["s.get_b"]],
  [{ tools: ["*"], disabledTools: [] }, ["s.drop", "s.get_a", "s.get_b"]],
  [{ tools: ["get_*"], includeTools: ["get_a", "drop"] }, ["s.get_a"]],
  [{ includeTools: ["drop"], excludeTools: ["drop"] }, []],
  [{ tools: [] }, []],
])("%j leaves %j", async (lists, left) => {
  const { config } = smallServer({ tools: ["drop", "get_a", "get_b"] });
  const { names, warnings } = openPool({ s: read({ ...config, ...lists }) });
  expect([await names(), warnings]).toEqual([left, []]);
});

test("an HTTP server has the lists too, and one that cannot be read keeps the server off", () => {
  const url = "https://example.com/mcp";
  expect(read({ url, excludeTools: ["drop"] }).toolLists.except).toEqual(["drop"]);
  expect(() => read({ url, tools: { drop: false } })).toThrow("tools must be a list");
});
