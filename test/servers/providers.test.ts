import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { listModels } from "../../src/providers/models/list.ts";
import {
  assistant,
  clientOf,
  KEY,
  PROTOCOLS,
  profileOf,
  requestOf,
  text,
  user,
} from "../providers/harness.ts";
import { type Llama, startLlama } from "../support/llama.ts";

const SENTENCE = "Hello, 你好世界 🌍";
let llama: Llama;
let toolless: Llama;

beforeAll(async () => {
  llama = await startLlama(["-c", "4096", "--api-key", KEY]);
  toolless = await startLlama(["--no-jinja"]);
});
afterAll(() => Promise.all([llama?.close(), toolless?.close()]));

describe.each(PROTOCOLS)("llama-server over %s", (protocol) => {
  const client = (rest = {}) =>
    clientOf(profileOf(protocol, { baseUrl: llama.url, model: llama.model, ...rest }));

  test("calls a tool, then answers its result from the cache", async () => {
    const { ask } = client();
    const question = user("CALL_TOOL");
    const first = await ask(requestOf([question]));
    expect(first.calls.map(({ name, argumentsText }) => [name, JSON.parse(argumentsText)])).toEqual([
      ["read_file", { path: "你好🌍" }],
    ]);
    const second = await ask(requestOf([question, ...first.turn]));
    expect(second).toMatchObject({ text: SENTENCE, stop: "done", calls: [] });
    expect(second.usage?.input).toBeGreaterThan(first.usage?.input ?? Number.NaN);
    expect(second.usage?.cached).toBeGreaterThan(0);
  });

  test("takes earlier text and reasoning back, with an effort", async () => {
    const field = {
      anthropic: "thinking",
      "openai-chat": "reasoning_content",
      "openai-responses": "reasoning_text",
    }[protocol];
    const earlier = assistant(
      { type: "thinking", text: "Hm", signature: { kind: "raw", field } },
      text("Hello"),
    );
    const { ask, quirks } = client({ reasoningEffort: "low" });
    expect((await ask(requestOf([user("Hi"), earlier, user("Again")]))).text).toBe(SENTENCE);
    expect([...quirks]).toEqual([]);
  });

  test("stops at the cap", async () => {
    expect(await client({ maxTokens: 2 }).ask()).toMatchObject({ text: "Hello, ", stop: "length" });
  });

  test("names an overflow, refused tools and a wrong key", async () => {
    expect((await client().failure(requestOf([user("word ".repeat(2000))]))).fault).toBe("overflow");
    expect((await client({ baseUrl: toolless.url }).failure()).fault).toBe("tools-refused");
    expect((await client({ apiKey: "wrong-key" }).failure()).message).toContain("did not accept the API key");
  });
});

test("lists llama-server's model", async () => {
  const models = await listModels(
    profileOf("openai-chat", { baseUrl: llama.url }),
    new AbortController().signal,
  );
  expect(models).toMatchObject([{ id: "tiny", contextWindow: 4096 }]);
});
