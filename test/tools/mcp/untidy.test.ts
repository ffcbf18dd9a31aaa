import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { writeCache } from "../../../src/tools/mcp/catalog.ts";
import { identityOf } from "../../../src/tools/mcp/server.ts";
import { scratchHome } from "../../support/scratch.ts";
import { agreeablePerson } from "./support/people.ts";
import { openPool, smallServer } from "./support/pool.ts";

beforeEach(() => void scratchHome());

const open = (plan = {}) => openPool({ s: smallServer(plan).config });
const RESULT = '"result":{"content":[{"type":"text","text":"fine"}]}';

describe("no answer leaves its call waiting", () => {
  test.each([
    ["output before it", `working...{"jsonrpc":"2.0","id":ID,${RESULT}}`],
    ["a null error", `{"jsonrpc":"2.0","id":ID,${RESULT},"error":null}`],
  ])("one with %s is read", async (_, line) => {
    expect(await open().text("s.verbatim", { line })).toBe("fine");
  });

  test.each([
    ['{"jsonrpc":"2.0","id":ID,"error":"boom"}', "boom"],
    ['{"jsonrpc":"2.0","id":ID,"result":null}', "could not be read"],
    ['{"jsonrpc":"2.0","id":ID,"result":{"content":[{"type":"text"}]}}', "could not be read"],
    ['{"jsonrpc": "2.0", "id": ID, "result": {"id": 99, "a": NaN}}', "could not be read"],
    ['{"result":{"id":99,"a":NaN},"id":ID,"jsonrpc":"2.0"}', "could not be read"],
  ])("%s fails it", async (line, words) => {
    await expect(open().call("s.verbatim", { line })).rejects.toThrow(words);
  });

  test("one that nests 100,000 deep fails it", async () => {
    const deep = "[".repeat(1e5) + "]".repeat(1e5);
    const line = `{"jsonrpc":"2.0","id":ID,"result":{"content":[],"structuredContent":{"a":${deep}}}}`;
    await expect(open().call("s.verbatim", { line })).rejects.toThrow("could not be read");
  });

  test("a server that closes its output fails it, and is started again", async () => {
    const { call, text } = open();
    await expect(call("s.mute")).rejects.toThrow("may or may not have taken effect");
    expect(await text("s.announce")).toBe("announced");
  });
});

test("an untidy tool costs no tool its place", async () => {
  const listed = [
    { name: "bare", inputSchema: {} },
    {
      name: "nulls",
      description: null,
      annotations: { readOnlyHint: null },
      inputSchema: { required: null },
    },
    { name: "output", inputSchema: { type: "object" }, outputSchema: { type: "string" } },
  ];
  const { tool, names } = open({ tools: ["env"], listed });
  expect((await tool("s.nulls")).readOnly).toBe(false);
  expect(await names()).toEqual(["s.bare", "s.env", "s.nulls", "s.output"]);
});

test("an untidy result still reaches the model", async () => {
  const content = [{ type: "text", text: "fine", annotations: null }, { type: "video" }, "plain"];
  expect(await open().text("s.reply", { content, isError: null, structuredContent: null })).toBe(
    'fine\n{"type":"video"}\nplain',
  );
});

test("a server that was waited for in vain holds up no later host", async () => {
  const server = smallServer();
  server.hold();
  const options = { roots: () => [], person: agreeablePerson() };
  const first = openPool({ s: server.config }, options);
  await first.tools();
  expect(first.statuses).toHaveLength(1);
  await first.pool.dispose();

  const later = openPool({ s: server.config }, options);
  expect(await later.names()).toEqual([]);
  expect(later.statuses).toEqual([]);
  expect(later.warnings).toEqual([expect.stringContaining("still starting")]);
  server.release();
  expect(await later.text("s.announce")).toBe("announced");
});

test("with nobody to keep waiting, a slow server joins the first request, even one that was given up on", async () => {
  const server = smallServer({ tools: ["x"] });
  writeCache(identityOf({ config: server.config, roots: [] }), "slow");
  server.hold();
  const names = openPool({ s: server.config }, { roots: () => [] }).names();
  await sleep(5500);
  server.release();
  expect(await names).toEqual(["s.x"]);
});
