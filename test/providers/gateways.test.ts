import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { listModels } from "../../src/providers/models/list.ts";
import { cut, events, httpError, raw, reply, responds, says } from "../support/model-server.ts";
import {
  assistant,
  call,
  chunk,
  deltas,
  IMAGE,
  PROTOCOLS,
  profileOf,
  requestOf,
  scripted,
  serve,
  text,
  user,
} from "./harness.ts";

const answerTo = async (protocol, ...script) => (await scripted(protocol, script)).ask();
const failureOf = async (protocol, ...script) => (await scripted(protocol, script)).failure();
const piece = (json: string) => ({
  tool_calls: [{ index: 0, id: "x", function: { name: "a", arguments: json } }],
});
const completed = (...output: object[]) => ({ type: "response.completed", response: { output } });
const ONE_CALL = [{ name: "a", argumentsText: '{"n":1}' }];

describe("what a gateway repeats counts once", () => {
  test.each(['{"n":1}', '{ "n": 1 }', "\n"])("a call followed by %j", async (echo) => {
    expect((await answerTo("openai-chat", deltas(piece('{"n":1}'), piece(echo)))).calls).toEqual(ONE_CALL);
  });

  test("a whole message after its deltas", async () => {
    const whole = { choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] };
    expect((await answerTo("openai-chat", events(chunk({ content: "Hi" }), whole))).text).toBe("Hi");
  });
});

describe("what a gateway does not stream is kept", () => {
  const item = { type: "message", content: [{ type: "output_text", text: "Hi" }] };
  const done = { type: "response.output_item.done", item };

  test.each([
    ["its item", [done, completed()]],
    ["the last event", [completed(item)]],
    ["both", [done, completed(item)]],
  ])("text that is only in %s", async (_, stream) => {
    expect((await answerTo("openai-responses", events(...stream))).text).toBe("Hi");
  });

  test("arguments that are only in the last event", async () => {
    const begun = { type: "function_call", call_id: "x", name: "a", arguments: "" };
    const added = { type: "response.output_item.added", output_index: 0, item: begun };
    const stream = events(added, completed({ ...begun, arguments: '{"n":1}' }));
    expect((await answerTo("openai-responses", stream)).calls).toEqual(ONE_CALL);
  });

  test("calls that share an index", async () => {
    const blocks = ["a", "b"].flatMap((name) => [
      { type: "content_block_start", index: 0, content_block: { type: "tool_use", name, input: {} } },
      {
        type: "content_block_delta",
        index: 0,
        delta: { type: "input_json_delta", partial_json: `{"${name}":1}` },
      },
    ]);
    expect((await answerTo("anthropic", events(...blocks, { type: "message_stop" }))).calls).toEqual(
      ["a", "b"].map((name) => ({ name, argumentsText: `{"${name}":1}` })),
    );
  });

  test("a last event with no blank line after it", async () => {
    const stream = raw(`data: ${JSON.stringify(chunk({ content: "Hi" }, "stop"))}`);
    expect(await answerTo("openai-chat", stream)).toMatchObject({ text: "Hi", stop: "done" });
  });
});

describe("a reply that broke off behind a gateway is not taken as whole", () => {
  test.each([
    ["openai-responses", [{ type: "response.output_text.delta", delta: "Ha" }]],
    ["anthropic", [{ type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Ha" } }]],
    ["openai-chat", [chunk({ content: "Ha" }, "abort")]],
    ["openai-chat", [chunk({ content: "Ha", ...piece("") })]],
  ])("%s: %j", async (protocol, stream) => {
    expect((await failureOf(protocol, events(...stream, "[DONE]"))).fault).toBe("interrupted");
  });

  test("a cap under Anthropic's name", async () => {
    expect((await answerTo("openai-chat", events(chunk({ content: "Ha" }, "max_tokens")))).stop).toBe(
      "length",
    );
  });
});

test.each([
  ["another protocol", "anthropic", deltas({ content: "Hi" }), 'openaiApi to "chat"'],
  ["an event of the wrong shape", "openai-chat", deltas({ content: { a: 1 } }), "protocol does not allow"],
  ["a remark with status 200", "anthropic", responds(200, { code: 500, msg: "no route" }), '"no route"'],
  ["a long wait", "openai-chat", httpError(429, "Slow", { "retry-after": "3600" }), "60 minutes"],
])("%s is named", async (_, protocol, step, words) => {
  expect(await failureOf(protocol, step)).toMatchObject({
    fault: "final",
    message: expect.stringContaining(words),
  });
});

test("a server is told not to compress", async () => {
  const { ask, server } = await scripted("openai-chat", [says("Hi")]);
  await ask();
  expect(server.requests[0].headers["accept-encoding"]).toBe("identity");
});

describe.each(PROTOCOLS)("a model that takes only text, over %s", (protocol) => {
  const screenshot = requestOf([
    user("Look"),
    assistant(call("c1")),
    { role: "results", results: [{ callId: "c1", content: [IMAGE], isError: false }] },
  ]);

  test.each([
    [400, "messages[3]: unknown variant `image_url`, expected `text`"],
    [400, "Invalid content type. image_url is only supported by certain models."],
    [400, "messages.content.type 参数非法，取值范围 ['text']"],
    [404, "No endpoints found that support image input"],
    [500, "image input is not supported - hint: you may need to provide the mmproj"],
  ])("goes on after %i %s", async (status, message) => {
    const { ask, server, lastBody } = await scripted(protocol, [
      httpError(status, message),
      says("A"),
      says("B"),
    ]);
    expect((await ask(screenshot)).warnings).toEqual([expect.stringContaining("takes no images")]);
    await ask(screenshot);
    expect(server.requests).toHaveLength(3);
    expect(JSON.stringify(lastBody())).toContain("An image is left out");
    expect(JSON.stringify(lastBody())).not.toContain(IMAGE.base64);
  });

  test("loses a PDF and keeps an image", async () => {
    const pdf = { type: "pdf", name: "a.pdf", base64: "cGRm" } as const;
    const { ask, lastBody } = await scripted(protocol, [httpError(400, "unknown variant `file`"), says("A")]);
    await ask(requestOf([{ role: "user", parts: [text("Look"), pdf, IMAGE] }]));
    expect(JSON.stringify(lastBody())).toContain(IMAGE.base64);
    expect(JSON.stringify(lastBody())).not.toContain(pdf.base64);
  });

  test.each([
    "Animated images are not supported",
    "image exceeds 5 MB maximum",
    "At least one of the image dimensions exceed max allowed size: 8000 pixels",
    "Could not process image",
  ])("is not inferred from %s: a tool's image is left out, and an attached one fails", async (message) => {
    const refusal = httpError(400, message);
    const { ask, failure, quirks, server } = await scripted(protocol, [
      refusal,
      refusal,
      says("A"),
      says("B"),
    ]);
    expect((await failure(requestOf([{ role: "user", parts: [IMAGE] }]))).message).toContain(message);

    const shot = (id, base64) => [
      assistant(call(id)),
      { role: "results", results: [{ callId: id, content: [{ ...IMAGE, base64 }], isError: false }] },
    ];
    const history = [user("Look"), ...shot("call_a", "SFVHRQ==")];
    await ask(requestOf(history));
    await ask(requestOf([...history, ...shot("call_b", "dGlueQ==")]));
    const { raw } = server.requests.at(-1);
    expect([raw.includes("SFVHRQ=="), raw.includes("get a smaller copy"), raw.includes("dGlueQ==")]).toEqual([
      false,
      true,
      true,
    ]);
    expect([...quirks]).toEqual([]);
  });
});

describe("an address that goes dead is waited for", () => {
  async function comeBack({ server, retries }, seen: number) {
    await expect.poll(() => retries().length, { timeout: 20_000 }).toBeGreaterThan(seen);
    await serve([says("Back")], { port: Number(new URL(server.url).port) });
  }

  test("after a reply broke off", async () => {
    const client = await scripted("openai-chat", [reply(says("Ha"), cut())]);
    expect((await client.failure()).fault).toBe("interrupted");
    await client.server.close();
    const [answer] = await Promise.all([client.ask(), comeBack(client, 0)]);
    expect(answer.text).toBe("Back");
  });

  test("during other retries", async () => {
    const client = await scripted("openai-chat", [httpError(503, "Restarting", { "retry-after": "1" })]);
    const asked = client.ask();
    await expect.poll(() => client.retries().length, { timeout: 20_000 }).toBe(1);
    await client.server.close();
    await comeBack(client, 1);
    expect((await asked).text).toBe("Back");
  });
});

describe("a cap that the model cannot give", () => {
  const overflow = (window: number) =>
    httpError(400, `This model's maximum context length is ${window} tokens.`);

  test("is left out when it takes most of the window", async () => {
    const { ask, lastBody } = await scripted("openai-chat", [overflow(8192), says("Hi")]);
    await ask();
    expect(Object.keys(lastBody()).filter((key) => key.startsWith("max_"))).toEqual([]);
  });

  test.each(["Range of max_tokens should be [1, 4096]", "max_tokens参数非法：限制数值范围[1,4096]"])(
    "is left out after %s",
    async (message) => {
      const { ask, lastBody } = await scripted("openai-chat", [httpError(400, message), says("Hi")]);
      await ask();
      expect(Object.keys(lastBody()).filter((key) => key.startsWith("max_"))).toEqual([]);
    },
  );

  test("is not blamed for a long chat", async () => {
    expect((await failureOf("openai-chat", overflow(128_000))).fault).toBe("overflow");
  });

  test("is not remembered when the chat overflows without it too", async () => {
    const { failure, server, quirks } = await scripted("openai-chat", () => overflow(8192));
    expect([(await failure()).fault, server.requests.length, quirks.size]).toEqual(["overflow", 2, 0]);
  });

  test("is lowered to Anthropic's limit, with the thinking inside it", async () => {
    const profile = { maxTokens: 64_000, maxThinkingTokens: 64_000 };
    const refusal = httpError(400, "max_tokens: 128000 > 64000, which is the maximum allowed");
    const { ask, lastBody } = await scripted("anthropic", [refusal, says("Hi")], { profile });
    await ask();
    expect(lastBody()).toMatchObject({ max_tokens: 64_000, thinking: { budget_tokens: 32_000 } });
  });
});

test("instructions become a user turn where there is no system role", async () => {
  const { ask, lastBody } = await scripted("openai-chat", [
    httpError(400, "System role not supported"),
    says("Hi"),
  ]);
  await ask();
  expect(lastBody().messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(lastBody().messages[0].content).toBe("Be brief.");
});

test("an address with no model list does not advise listing the models", async () => {
  const server = createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const endpoint = profileOf("openai-chat", { baseUrl: `http://127.0.0.1:${server.address().port}/v1` });
  await expect(listModels(endpoint, new AbortController().signal)).rejects.toThrow("has no list of models");
});
