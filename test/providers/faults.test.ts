import { describe, expect, onTestFinished, test } from "vitest";
import { setLanguage } from "../../src/common/language.ts";
import type { Protocol } from "../../src/config/profile.ts";
import { backoffMs } from "../../src/providers/retry.ts";
import {
  calls,
  cut,
  events,
  httpError,
  raw,
  reply,
  responds,
  says,
  thinks,
} from "../support/model-server.ts";
import { chat, chunk, KEY, PROTOCOLS, requestOf, scripted, user } from "./harness.ts";

const AT_ONCE = { "retry-after-ms": "0" };

describe.each(PROTOCOLS)("%s", (protocol) => {
  test("a wrong key fails at once, naming the config and the fix but not the key", async () => {
    const { failure, server } = await scripted(protocol, [], { key: "another" });
    const { fault, message } = await failure();
    expect([fault, server.requests.length]).toEqual(["final", 1]);
    expect(message).toMatch(
      /^Config "work": .* did not accept the API key \(HTTP 401: .*\[hidden\].*chatmd login/,
    );
    expect(message).not.toContain(KEY);
  });

  test("an error that is the only event is shown and not retried", async () => {
    const { failure, server } = await scripted(protocol, () =>
      events({ error: { type: "invalid_request_error", message: "bad model" } }),
    );
    expect(await failure()).toMatchObject({ fault: "final", message: expect.stringContaining("bad model") });
    expect(server.requests).toHaveLength(1);
  });

  test.each([says, thinks])("a cut after output is left to the caller (%#)", async (speaks) => {
    const { failure, server } = await scripted(protocol, [reply(speaks("Half"), cut())]);
    expect([(await failure()).fault, server.requests.length]).toEqual(["interrupted", 1]);
  });

  test("a cut after only a call is retried, and that call is forgotten", async () => {
    const { ask } = await scripted(protocol, [reply(calls("first"), cut()), calls("second")]);
    expect((await ask()).calls).toMatchObject([{ name: "second" }]);
  });

  test("refused tools are named as such", async () => {
    expect((await (await scripted(protocol, [], { refusesTools: true })).failure()).fault).toBe(
      "tools-refused",
    );
  });
});

describe("retries", () => {
  test.each([408, 409, 429, 500, 503, 529])("HTTP %i is retried", async (status) => {
    const { ask, retries } = await chat([httpError(status, "Not now", AT_ONCE), says("Hi")]);
    expect((await ask()).text).toBe("Hi");
    expect(retries()).toEqual([{ type: "retry", attempt: 1, waitMs: 0, reason: `HTTP ${status}: Not now` }]);
  });

  test.each<[Protocol, ReturnType<typeof raw>]>([
    ["anthropic", events({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } })],
    [
      "openai-responses",
      events({ type: "response.failed", response: { error: { code: "server_error", message: "Oops" } } }),
    ],
    ["openai-responses", events({ type: "error", code: "rate_limit_exceeded", message: "Slow down" })],
    ["openai-chat", events({ ...chunk({}, "error"), error: { code: 502, message: "Upstream" } })],
    ["openai-chat", events(chunk({}, "network_error"))],
    ["openai-chat", events(chunk({}, "insufficient_system_resource"))],
    ["openai-chat", events('{"choices":[{"del', chunk({}, "stop"))],
    ["openai-chat", raw('error: {"code":500,"message":"Slot failed"}\n\n')],
  ])("a transient fault inside a 200 is retried (%#)", async (protocol, step) => {
    const { ask, retries } = await scripted(protocol, [step, says("Hi")]);
    expect([(await ask()).text, retries().length]).toEqual(["Hi", 1]);
  });

  test("x-should-retry overrides the status", async () => {
    const { failure, server } = await chat([
      httpError(400, "Odd", { "x-should-retry": "true", ...AT_ONCE }),
      httpError(500, "Lasting", { "x-should-retry": "false" }),
    ]);
    expect([(await failure()).fault, server.requests.length]).toEqual(["final", 2]);
  });

  const quota = [
    { error: { code: 429, message: "You exceeded your current quota", details: [{ retryDelay: "17s" }] } },
  ];
  test.each([
    [() => httpError(429, "Wait", { "retry-after-ms": "40000", "retry-after": "1" }), 40_000, 40_000],
    [() => httpError(429, "Wait", { "retry-after": "30" }), 30_000, 30_000],
    [
      () => httpError(503, "Wait", { "retry-after": new Date(Date.now() + 90_000).toUTCString() }),
      60_000,
      90_000,
    ],
    [() => responds(429, quota), 17_000, 17_000],
  ])("waits as long as it is asked to, until aborted (%#)", async (step, least, most) => {
    const { ask, retries } = await chat([step]);
    const stop = new AbortController();
    const asked = ask(requestOf(), stop.signal);
    await expect.poll(retries, { timeout: 20_000 }).toHaveLength(1);
    stop.abort("enough");
    await expect(asked).rejects.toBe("enough");
    expect(retries()[0].waitMs).toSatisfy((ms) => ms >= least && ms <= most);
  });

  test("Qwen's limit on tokens per minute is not taken for an empty account", async () => {
    const message = "You exceeded your current quota. See https://help.example/error-code#token-limit";
    const throttled = responds(429, { error: { code: "insufficient_quota", message } }, AT_ONCE);
    expect((await (await chat([throttled, says("Hi")])).ask()).text).toBe("Hi");
  });

  test("gives up after six", async () => {
    const { failure, server } = await chat(() =>
      responds(502, "<html><title>Bad Gateway</title><body>…", AT_ONCE),
    );
    expect(await failure()).toMatchObject({
      fault: "final",
      message: expect.stringContaining("(HTTP 502: Bad Gateway)"),
    });
    expect(server.requests).toHaveLength(7);
  });

  test("back-off doubles from half a second to eight", () => {
    [500, 1000, 2000, 4000, 8000, 8000].forEach((most, index) => {
      expect(backoffMs(index + 1)).toSatisfy((ms) => ms >= most * 0.75 && ms <= most);
    });
  });
});

describe("faults that are not retried", () => {
  const faultOf = async (step, request = requestOf()) => {
    const { failure, server } = await chat(() => step);
    const error = await failure(request);
    expect(server.requests).toHaveLength(1);
    return error;
  };

  test.each([
    [429, { code: "insufficient_quota", message: "No" }, "out of credit"],
    [
      429,
      { type: "rate_limit_error", message: "No", details: { error_code: "workspace_spend_limit_reached" } },
      "out of credit",
    ],
    [429, { code: "1308", message: "已达到使用上限" }, "out of credit"],
    [429, { message: "余额不足或无可用资源包,请充值。" }, "out of credit"],
    [400, { code: "Arrearage", message: "Access denied" }, "out of credit"],
    [402, { message: "Insufficient Balance" }, "out of credit"],
    [
      413,
      { message: "Request too large on tokens per minute (TPM), please reduce your message size" },
      "tokens per minute",
    ],
    [404, { message: "The model does not exist" }, "Check model_name"],
    [400, { message: "Provider returned error", metadata: { raw: "the real cause" } }, "the real cause"],
    [
      400,
      { message: "Invalid schema for function 'a' in tools[0]: 'if' is not supported" },
      "refused the request",
    ],
    [400, { message: 'Unknown name "const" at tools[0].function_declarations' }, "refused the request"],
  ])("HTTP %i %j", async (status, error, words) => {
    expect(await faultOf(responds(status, { error }))).toMatchObject({
      fault: "final",
      message: expect.stringContaining(words),
    });
  });

  test("Gemini's error in an array", async () => {
    const step = responds(400, [
      { error: { code: 400, message: "API key not valid.", status: "INVALID_ARGUMENT" } },
    ]);
    expect((await faultOf(step)).message).toContain("did not accept the API key");
  });

  test("a wait of an hour", async () => {
    expect(await faultOf(httpError(429, "Later", { "retry-after": "3600" }))).toMatchObject({
      fault: "final",
      message: expect.stringContaining("60 minutes"),
    });
  });

  test("a web page in place of an API", async () => {
    expect((await faultOf(responds(200, "<html>", { "content-type": "text/html" }))).message).toMatch(
      /text\/html.*base_url/,
    );
  });

  test.each([
    [{ code: 401, msg: "令牌已过期" }, "令牌已过期"],
    [{ base_resp: { status_code: 1008, status_msg: "insufficient balance" } }, "insufficient balance"],
    [{ detail: "Not authenticated" }, "Not authenticated"],
    ["upstream quota exhausted", "upstream quota exhausted"],
    ["<html><head><title>Sign in</title></head></html>", "Sign in"],
  ])("a 200 with %j in place of a reply is quoted", async (body, words) => {
    expect((await faultOf(responds(200, body))).message).toContain(words);
  });

  test("an error as the whole body of a 200", async () => {
    expect((await faultOf(responds(200, { error: "Unexpected endpoint or method." }))).message).toContain(
      "Unexpected endpoint",
    );
  });

  test.each([
    [400, "prompt is too long: 213462 tokens > 200000 maximum"],
    [400, "prompt too long; exceeded max context length by 100 tokens"],
    [400, "Your input exceeds the context window of this model."],
    [400, "context_length_exceeded"],
    [400, "This endpoint's maximum context length is 32768 tokens. Lower max_completion_tokens."],
    [400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)"],
    [400, "Please reduce the length of the messages or completion"],
    [400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."],
    [500, "the request exceeds the available context size, try increasing it"],
    [400, "The number of tokens to keep from the initial prompt is greater than the context length"],
    [400, "Your request exceeded model token limit: 262144"],
    [400, "Range of input length should be [1, 129024]"],
    [400, "Prompt exceeds max length"],
    [400, "invalid params, context window exceeds limit"],
    [400, "prompt token count of 140000 exceeds the limit of 128000"],
    [400, "However, the model is loaded with context length of only 4096 tokens, which is not enough."],
    [400, "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)"],
    [500, "Context size has been exceeded."],
    [413, ""],
  ])("overflow: %i %s", async (status, message) => {
    expect((await faultOf(httpError(status, message))).fault).toBe("overflow");
  });

  test.each([
    [400, "registry.ollama.ai/library/gemma3:4b does not support tools"],
    [500, "tools param requires --jinja flag"],
    [500, "Unsupported param: tools"],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [404, "No endpoints found that support tool use."],
    [400, 'Error rendering prompt with jinja template: "Unknown test: sequence".'],
    [400, "deepseek-reasoner does not support Function Calling"],
    [400, "`tool calling` is not supported with this model"],
    [400, "Function calling is not enabled for models/gemma-3-27b-it"],
    [400, "Function call is not supported for this model"],
    [400, "Unsupported parameter: 'tools' is not supported with this model."],
    [400, "Unrecognized request argument supplied: tools"],
  ])("tools refused: %i %s", async (status, message) => {
    expect((await faultOf(httpError(status, message))).fault).toBe("tools-refused");
  });

  test("tools that were not sent cannot be what was refused", async () => {
    const step = httpError(400, "Error rendering prompt with jinja template");
    expect((await faultOf(step, requestOf([user("Hi")], { tools: [] }))).fault).toBe("final");
  });
});

describe("messages", () => {
  test("hold no key, header secret, masked key or control character", async () => {
    const profile = { headers: { "X-Token": "Bearer header-secret-1" } };
    const echo = `${KEY} header-secret-1 sk-abc***wxyz \u001b[2J${"x".repeat(430)}${KEY}`;
    const { failure, retries } = await chat([httpError(500, echo, AT_ONCE), httpError(403, echo)], {
      profile,
    });
    const shown = `${(await failure()).message} ${retries()[0].reason}`;
    expect(shown).toContain("[hidden] [hidden] [hidden]");
    expect(shown).not.toMatch(/secret|wxyz|\p{Cc}/u);
  });

  test("keep words that only contain a short key", async () => {
    const { failure } = await chat([httpError(403, "test-model is closed to test")], {
      profile: { apiKey: "test" },
    });
    expect((await failure()).message).toContain("test-model is closed to [hidden]");
  });

  test("follow the language", async () => {
    setLanguage("zh-CN");
    onTestFinished(() => setLanguage("en"));
    const { failure } = await chat([], { key: "another", profile: { apiKey: undefined } });
    expect((await failure()).message).toMatch(/^配置“work”：.*需要 API 密钥/);
  });
});
