import dns from "node:dns";
import { afterEach, describe, expect, test, vi } from "vitest";
import { proxyFor } from "../../src/net/proxy.ts";
import { headersOf, urlOf } from "../../src/providers/transport/address.ts";
import {
  calls,
  cut,
  events,
  hangs,
  httpError,
  pause,
  raw,
  reply,
  responds,
  says,
} from "../support/model-server.ts";
import { chat, chunk, clientOf, KEY, profileOf, requestOf, serve, user } from "./harness.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("a dead address", () => {
  test("fails with no retry", async () => {
    const { failure, server, retries } = await chat([]);
    await server.close();
    expect((await failure()).message).toMatch(
      /^Config "work": cannot reach 127.0.0.1:\d+ \(connection refused.*base_url/,
    );
    expect(retries()).toEqual([]);
  });

  test("is waited for in the middle of a run", async () => {
    const { ask, server, retries } = await chat([calls("read_file")]);
    const { turn } = await ask();
    await server.close();
    const asked = ask(requestOf([user("Go"), ...turn]));
    await expect.poll(() => retries().length, { timeout: 20_000 }).toBeGreaterThan(0);
    await serve([says("Back")], { port: Number(new URL(server.url).port) });
    expect((await asked).text).toBe("Back");
  });

  test("is named as an unknown host", async () => {
    const error = Object.assign(new Error("getaddrinfo"), { code: "ENOTFOUND" });
    vi.spyOn(dns, "lookup").mockImplementation(((_host, _options, done) =>
      process.nextTick(done, error)) as never);
    const { failure } = clientOf(profileOf("anthropic", { baseUrl: "http://localhost/v1" }));
    expect((await failure()).message).toContain("unknown host");
  });
});

describe("an address that goes dead is waited for", () => {
  async function comeBack({ server, retries }, seen: number) {
    await expect.poll(() => retries().length, { timeout: 20_000 }).toBeGreaterThan(seen);
    await serve([says("Back")], { port: Number(new URL(server.url).port) });
  }

  test("after a reply broke off", async () => {
    const client = await chat([reply(says("Ha"), cut())]);
    expect((await client.failure()).fault).toBe("interrupted");
    await client.server.close();
    const [answer] = await Promise.all([client.ask(), comeBack(client, 0)]);
    expect(answer.text).toBe("Back");
  });

  test("during other retries", async () => {
    const client = await chat([httpError(503, "Restarting", { "retry-after": "1" })]);
    const asked = client.ask();
    await expect.poll(() => client.retries().length, { timeout: 20_000 }).toBe(1);
    await client.server.close();
    await comeBack(client, 1);
    expect((await asked).text).toBe("Back");
  });
});

describe("a connection", () => {
  test("may be slow for ever, but not silent for ten minutes", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const silence = (minutes: number, words: number) =>
      pause(async () => {
        while (model.seen.length < words) await new Promise(setImmediate);
        vi.advanceTimersByTime(minutes * 60_000);
      });
    const model = await chat([
      reply(says("a"), silence(9, 1), says("b"), silence(9, 2), says("c"), silence(10, 3), hangs()),
    ]);
    expect(await model.failure()).toMatchObject({
      fault: "interrupted",
      message: expect.stringContaining("600 seconds"),
    });
    expect(model.seen).toHaveLength(3);
    expect(await model.server.requests[0].ended).toBe("closed");
  });

  test("that stays open after the reply is closed", async () => {
    const { ask, server } = await chat([reply(events(chunk({ content: "Hi" }, "stop"), "[DONE]"), hangs())]);
    expect([(await ask()).text, await server.requests[0].ended]).toEqual(["Hi", "closed"]);
  });

  test("lost after the reply said why it stopped loses nothing", async () => {
    const { ask } = await chat([reply(events(chunk({ content: "Hi" }, "stop")), cut())]);
    expect(await ask()).toMatchObject({ text: "Hi", stop: "done" });
  });

  test("that was kept but has been closed is replaced without a wait", async () => {
    const { ask, retries } = await chat([says("One"), reply(cut(), raw("")), says("Two")]);
    await ask();
    expect([(await ask()).text, retries()]).toEqual(["Two", []]);
  });

  test("is not made once aborted", async () => {
    const { ask, server } = await chat([says("Hi")]);
    await expect(ask(requestOf(), AbortSignal.abort("early"))).rejects.toBe("early");
    expect(server.connections()).toBe(0);
  });

  test("by HTTPS to a plain server says so", async () => {
    const { url } = await serve([]);
    const { failure } = clientOf(profileOf("openai-chat", { baseUrl: url.replace("http", "https") }));
    expect((await failure()).message).toContain("http:// against https://");
  });
});

describe("a redirect", () => {
  test("within the origin is followed", async () => {
    const { ask, server } = await chat(
      [responds(307, "", { location: "/v2/chat/completions" }), says("Hi")],
      { key: KEY },
    );
    expect([(await ask()).text, server.requests[1].path]).toEqual(["Hi", "/v2/chat/completions"]);
  });

  test("to another origin is not", async () => {
    const other = await serve([says("Hi")]);
    const { failure } = await chat([responds(307, "", { location: `${other.url}/chat/completions` })]);
    expect((await failure()).message).toContain(`redirects to ${other.url}`);
    expect(other.connections()).toBe(0);
  });

  test("in a circle ends", async () => {
    const { failure } = await chat(() => responds(308, "", { location: "/v1/chat/completions" }));
    expect((await failure()).fault).toBe("final");
  });
});

describe("keys and addresses", () => {
  const azure = "https://mine.openai.azure.com/openai/deployments/d/?api-version=2024-10-21";

  test.each([
    ["anthropic", {}, { "x-api-key": KEY, "anthropic-version": "2023-06-01" }],
    ["openai-chat", {}, { authorization: `Bearer ${KEY}` }],
    ["openai-chat", { apiKey: undefined }, {}],
    ["openai-chat", { headers: { Authorization: "Basic mine" } }, { authorization: "Basic mine" }],
    ["openai-chat", { baseUrl: azure }, { "api-key": KEY }],
    ["openai-chat", { baseUrl: azure, apiKey: "eyJ0.token" }, { authorization: "Bearer eyJ0.token" }],
  ] as const)("headers for %s with %j", (protocol, profile, expected) => {
    expect(headersOf(profileOf(protocol, profile))).toEqual({
      "user-agent": "chatmd-agent",
      "accept-encoding": "identity",
      ...expected,
    });
  });

  test("a route goes before the query", () => {
    expect(urlOf(profileOf("openai-chat", { baseUrl: azure }), "/chat/completions").href).toBe(
      azure.replace("/?", "/chat/completions?"),
    );
  });

  test("a key that cannot be a header is refused, and not shown", async () => {
    const { failure } = await chat([], { profile: { apiKey: "密钥\nsecret" } });
    const { message } = await failure();
    expect(message).toContain("Enter it again");
    expect(message).not.toContain("secret");
  });
});

describe("choosing a proxy", () => {
  function proxyHost(address: string, proxy: string) {
    for (const name of Object.keys(process.env)) if (/proxy$/i.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv("HTTPS_PROXY", proxy);
    vi.stubEnv("NO_PROXY", "near.test,.inside.test");
    return proxyFor(new URL(address)).then((found) => found?.host);
  }

  test.each([
    ["https://far.test", "proxy.test:8080"],
    ["https://near.test", undefined],
    ["https://models.inside.test", undefined],
    ["https://localhost", undefined],
    ["https://127.0.0.1", undefined],
    ["https://[::1]", undefined],
  ])("%s goes through %s", async (address, host) => {
    expect(await proxyHost(address, "http://me:pw@proxy.test:8080")).toBe(host);
  });

  test("a kind that cannot be used is refused, not skipped", async () => {
    await expect(proxyHost("https://far.test", "socks5://proxy.test")).rejects.toThrow("Set HTTPS_PROXY");
  });
});

test("a server is told not to compress", async () => {
  const { ask, server } = await chat([says("Hi")]);
  await ask();
  expect(server.requests[0].headers["accept-encoding"]).toBe("identity");
});
