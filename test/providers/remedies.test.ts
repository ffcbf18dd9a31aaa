import { describe, expect, test } from "vitest";
import type { Protocol } from "../../src/config/profile.ts";
import { httpError, responds, says } from "../support/model-server.ts";
import { assistant, call, chat, IMAGE, PROTOCOLS, requestOf, scripted, text, user } from "./harness.ts";

describe("a rejected parameter", () => {
  test.each<[Protocol, string, object]>([
    ["openai-chat", "stream_options", { message: "Unsupported parameter: 'stream_options'" }],
    ["openai-chat", "stream_options", { message: 'Unknown name "stream_options": Cannot find field.' }],
    [
      "openai-chat",
      "stream_options",
      { detail: [{ loc: ["body", "stream_options"], msg: "Extra inputs are not permitted" }] },
    ],
    ["openai-chat", "reasoning_effort", { message: "property 'reasoning_effort' is unsupported" }],
    ["openai-chat", "reasoning_effort", { message: '"llama3" does not support thinking' }],
    [
      "openai-chat",
      "max_completion_tokens",
      { message: "max_tokens is too large: 8000. This model supports at most 4096." },
    ],
    [
      "openai-responses",
      "summary",
      { message: "Your organization must be verified.", param: "reasoning.summary" },
    ],
    ["openai-responses", "effort", { message: "Unsupported value: 'high'.", param: "reasoning.effort" }],
    [
      "openai-responses",
      "include",
      { message: "Encrypted content is not supported with this model.", param: "include" },
    ],
    ["anthropic", "cache_control", { message: "cache_control: Extra inputs are not permitted" }],
    ["anthropic", "display", { message: "thinking.adaptive.display: Extra inputs are not permitted" }],
    ["anthropic", "effort", { message: "This model does not support effort level 'high'." }],
  ])("%s drops %s after %j, and remembers", async (protocol, name, error) => {
    const sends = ({ raw: body }) => body.includes(`"${name}":`);
    const profile = { model: "claude-opus-4-6", reasoningEffort: "high" } as const;
    const { ask, server } = await scripted(
      protocol,
      (seen) => (sends(seen) ? responds(400, { error }) : says("Hi")),
      { profile },
    );
    const { warnings } = await ask();
    await ask();
    expect(server.requests.map(sends)).toEqual([true, false, false]);
    expect(warnings).toHaveLength(name.includes("effort") ? 1 : 0);
  });

  test("the cap is renamed", async () => {
    const { ask, lastBody } = await chat([
      httpError(422, "max_completion_tokens: Extra inputs are not permitted"),
      says("Hi"),
    ]);
    await ask();
    expect([lastBody().max_tokens, lastBody().max_completion_tokens]).toEqual([8000, undefined]);
  });

  test("is not remembered when dropping it did not help", async () => {
    const { failure, server, quirks } = await chat(() => httpError(400, "Bad request: stream_options"));
    await failure();
    expect([server.requests.length, quirks.size]).toEqual([2, 0]);
  });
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

describe("a cap that the model cannot give", () => {
  const overflow = (window: number) =>
    httpError(400, `This model's maximum context length is ${window} tokens.`);

  test.each([
    "This model's maximum context length is 8192 tokens.",
    "Range of max_tokens should be [1, 4096]",
    "max_tokens参数非法：限制数值范围[1,4096]",
  ])("is left out after %s", async (message) => {
    const { ask, lastBody } = await chat([httpError(400, message), says("Hi")]);
    await ask();
    expect(Object.keys(lastBody()).filter((key) => key.startsWith("max_"))).toEqual([]);
  });

  test("is not blamed for a long chat", async () => {
    expect((await (await chat([overflow(128_000)])).failure()).fault).toBe("overflow");
  });

  test("is not remembered when the chat overflows without it too", async () => {
    const { failure, server, quirks } = await chat(() => overflow(8192));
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
  const { ask, lastBody } = await chat([httpError(400, "System role not supported"), says("Hi")]);
  await ask();
  expect(lastBody().messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(lastBody().messages[0].content).toBe("Be brief.");
});
