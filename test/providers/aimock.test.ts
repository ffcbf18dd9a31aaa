import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listModels } from "../../src/providers/models/list.ts";
import { clientOf, PROTOCOLS, profileOf, requestOf, user } from "./harness.ts";

const mock = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 3 });

beforeAll(async () => {
  mock.on({ toolResultContains: "alpha" }, { content: "It holds 你好🙂." });
  mock.on(
    { userMessage: "Read a" },
    {
      reasoning: "I need it.",
      content: "Reading.",
      toolCalls: [{ name: "read_file", arguments: '{"path":"a"}' }],
    },
  );
  await mock.start();
});
afterAll(() => mock.stop());

test.each(PROTOCOLS)("%s: a call's round trip against an independent mock", async (protocol) => {
  const { ask } = clientOf(profileOf(protocol, { baseUrl: `${mock.url}/v1`, reasoningEffort: "high" }));
  const first = await ask(requestOf([user("Read a")]));
  expect(first).toMatchObject({
    thinking: "I need it.",
    text: "Reading.",
    calls: [{ name: "read_file", argumentsText: '{"path":"a"}' }],
  });
  expect(await ask(requestOf([user("Read a"), ...first.turn]))).toMatchObject({
    text: "It holds 你好🙂.",
    stop: "done",
    calls: [],
  });
});

test("lists the mock's models", async () => {
  const models = await listModels(
    profileOf("openai-chat", { baseUrl: `${mock.url}/v1` }),
    new AbortController().signal,
  );
  expect(models.map(({ id }) => id)).toContain("gpt-4o");
});
