import { beforeEach, expect, test, vi } from "vitest";
import { scratchHome } from "../../support/scratch.ts";
import { agreeablePerson } from "./support/people.ts";
import { openPool, SLOWLY, skipAhead } from "./support/pool.ts";
import { mcpHandler, serve } from "./support/web-server.ts";

beforeEach(() => void scratchHome());

/** The test's own server, by an address that does not count as loopback. */
const elsewhere = (scheme: string, port: number) => `${scheme}://[::ffff:7f00:1]:${port}/mcp`;

test("the current revision is spoken, with the configured headers, and its questions are answered", async () => {
  const { config, seen } = await serve(mcpHandler().fetch);
  const person = agreeablePerson({ input: async () => "Ada" });
  const { text, pool } = openPool({ s: { ...config, headers: { "X-Team": "blue" } } }, { person });
  expect(await text("s.greet")).toBe("hello Ada");
  expect(pool.status()).toMatchObject([{ transport: "streamable-http", revision: "2026-07-28" }]);
  expect(new Set(seen.map((headers) => headers["x-team"]))).toEqual(new Set(["blue"]));
});

test("a change notice of the current revision is followed", async () => {
  const more = {};
  const handler = mcpHandler(more);
  const { tool } = openPool({ s: (await serve(handler.fetch)).config });
  skipAhead(0);
  await tool("s.hello");
  more.added = () => ({ content: [] });
  handler.notify.toolsChanged();
  expect((await tool("s.added")).readOnly).toBe(false);
});

test("cancelling a call ends it on the server, and the connection serves on", async () => {
  const cancel = new AbortController();
  const ended = vi.fn();
  const endless = ({ mcpReq }) => {
    mcpReq.signal.addEventListener("abort", ended);
    cancel.abort(new Error("cancelled"));
    return new Promise(() => {});
  };
  const { call, text } = openPool({ s: (await serve(mcpHandler({ endless }).fetch)).config });
  await expect(call("s.endless", {}, { signal: cancel.signal })).rejects.toThrow("cancelled");
  await vi.waitUntil(() => ended.mock.calls.length, SLOWLY);
  expect(await text("s.hello")).toBe("hello");
});

test("a call whose connection is cut is reported, and not sent again", async () => {
  const cut = vi.fn(() => new Promise(() => web.server.closeAllConnections()));
  const web = await serve(mcpHandler({ cut }).fetch);
  const { call, text } = openPool({ s: web.config });
  await expect(call("s.cut")).rejects.toThrow("may or may not have taken effect");
  expect(await text("s.hello")).toBe("hello");
  expect(cut).toHaveBeenCalledOnce();
});

test("a redirect is followed within the origin, and never to another", async () => {
  const handler = mcpHandler();
  const other = await serve(handler.fetch);
  const { config, origin } = await serve((request) => {
    const target = { "/near": config.url, "/far": other.config.url }[new URL(request.url).pathname];
    return target ? Response.redirect(target, 307) : handler.fetch(request);
  });
  const at = (path) => ({ ...config, url: origin + path, headers: { "X-Key": "planted-key" } });
  const { names, warnings } = openPool({ near: at("/near"), far: at("/far") });
  expect(await names()).toEqual(["near.greet", "near.hello"]);
  expect(warnings).toEqual([expect.stringContaining(`Redirect to ${other.config.url} not followed`)]);
  expect(other.seen).toEqual([]);
});

test("plain HTTP is refused off loopback", async () => {
  const { config, port, seen } = await serve(mcpHandler().fetch);
  const { names, warnings } = openPool({ s: { ...config, url: elsewhere("http", port) } });
  expect([await names(), seen]).toEqual([[], []]);
  expect(warnings[0]).toMatch(/https/i);
});

test("the environment's proxy is used, except for loopback", async () => {
  const proxy = await serve(() => new Response());
  const tunnels = [];
  proxy.server.on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers["x-key"]]);
    socket.end("HTTP/1.1 502 Bad Gateway\r\ncontent-length: 0\r\n\r\n");
  });
  for (const name of ["https_proxy", "http_proxy"]) vi.stubEnv(name, proxy.origin);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  const { config, port } = await serve(mcpHandler().fetch);
  const remote = { ...config, url: elsewhere("https", port), headers: { "X-Key": "planted-key" } };
  expect(await openPool({ local: config, remote }).names()).toEqual(["local.greet", "local.hello"]);
  expect(tunnels[0]).toEqual([`[::ffff:7f00:1]:${port}`, undefined]);
  expect(proxy.seen).toEqual([]);
});

test.each([
  [401, "no", "denied access (HTTP 401). Check the key"],
  [404, "<html>Not here</html>", "The server answered HTTP 404. Check its address."],
  [500, "bad key planted-key", `The server answered HTTP 500. bad key \${Authorization}`],
])("HTTP %i is explained", async (status, body, message) => {
  const { config } = await serve(() => new Response(body, { status }));
  const { names, warnings } = openPool({
    s: { ...config, headers: { Authorization: "Bearer planted-key" } },
  });
  expect(await names()).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining(message)]);
  expect(warnings[0]).not.toMatch(/<html>|planted/);
});

test("an address that serves a web page is explained", async () => {
  const { config } = await serve(() => new Response("<html>", { headers: { "content-type": "text/html" } }));
  const { names, warnings } = openPool({ s: config });
  expect(await names()).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("text/html")]);
});

test("auto goes on to SSE when a POST gets an empty 200", async () => {
  const methods = [];
  const { config } = await serve(({ method }) => {
    methods.push(method);
    return new Response();
  });
  await openPool({ s: config }).names();
  expect(methods).toEqual(["POST", "POST", "GET"]);
});

test.each([
  [
    "an error with no id",
    () => Response.json({ jsonrpc: "2.0", id: null, error: { code: -32600, message: "?" } }),
  ],
  ["HTTP 500", () => new Response("?", { status: 500 })],
])(
  "an older server that meets the current greeting with %s is used, and greeted so only once",
  async (_, odd) => {
    const handler = mcpHandler();
    const { config, seen } = await serve((request) =>
      request.headers.has("mcp-method") ? odd() : handler.fetch(request),
    );
    for (let start = 0; start < 2; start++) {
      const { text, pool } = openPool({ s: config });
      expect(await text("s.hello")).toBe("hello");
      expect(pool.status()[0].revision).toBe("2025-11-25");
    }
    expect(seen.filter((headers) => headers["mcp-method"])).toHaveLength(1);
  },
);
