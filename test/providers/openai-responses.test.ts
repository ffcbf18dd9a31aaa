import { expect, test } from "vitest";
import { calls, events, reply, says, thinks } from "../support/model-server.ts";
import { bodyOf, READ, requestOf, scripted, user } from "./harness.ts";

const event = (name: string, rest: object) => ({ type: `response.${name}`, ...rest });
const completed = (output: object[] = []) => event("completed", { response: { output } });
const answerTo = async (...stream: object[]) =>
  (await scripted("openai-responses", [events(...stream)])).ask();
const replayOf = (turn) => bodyOf("openai-responses", {}, requestOf([user("Go"), ...turn])).input.slice(1);

test("stores nothing, and counts thinking within the cap", () => {
  const { input, ...rest } = bodyOf("openai-responses", {
    model: "gpt-5.6",
    reasoningEffort: "high",
    maxThinkingTokens: 5000,
  });
  expect(rest).toEqual({
    model: "gpt-5.6",
    stream: true,
    store: false,
    max_output_tokens: 8000,
    prompt_cache_key: "chat-1",
    reasoning: { effort: "high", summary: "auto" },
    include: ["reasoning.encrypted_content"],
    instructions: "Be brief.",
    tools: [
      {
        type: "function",
        name: READ.name,
        description: READ.description,
        parameters: READ.inputSchema,
        strict: false,
      },
    ],
  });
});

test("asks no reasoning of a model that has none", () => {
  expect(JSON.stringify(bodyOf("openai-responses", { model: "gpt-4.1" }))).not.toContain("reasoning");
});

test("replays finished reasoning, phases and calls in order", async () => {
  const script = [reply(thinks("Hm"), says("Reading"), calls("read_file")), says("Done"), says("Bye")];
  const { ask, server, lastBody } = await scripted("openai-responses", script);
  const first = await ask();
  const second = await ask(requestOf([user("Go"), ...first.turn]));
  await ask(requestOf([user("Go"), ...first.turn, ...second.turn, user("Thanks")]));
  expect(first.signatures).toEqual([
    { kind: "openai_encrypted", itemId: "rs_0", encryptedContent: expect.any(String) },
  ]);
  expect(server.requests).toHaveLength(3);
  expect(lastBody().input.slice(1, -1)).toMatchObject([
    { type: "reasoning", summary: [{ text: "Hm" }] },
    { content: "Reading", phase: "commentary" },
    { type: "function_call", status: "completed" },
    { type: "function_call_output", output: "alpha" },
    { content: "Done", phase: "final_answer" },
  ]);
});

test("sets the parts of a summary apart", async () => {
  const part = (summary_index: number, delta: string) =>
    event("reasoning_summary_text.delta", { output_index: 0, summary_index, delta });
  expect((await answerTo(part(0, "O"), part(0, "ne"), part(1, "Two"), completed())).thinking).toBe(
    "One\n\nTwo",
  );
});

test("reasoning that is encrypted only at the end, as on Azure, is replayed before the text", async () => {
  const item = { type: "reasoning", id: "rs_1", summary: [] };
  const { turn } = await answerTo(
    event("output_item.done", { item }),
    event("output_text.delta", { delta: "Hi" }),
    completed([{ ...item, encrypted_content: "late" }]),
  );
  expect(replayOf(turn)).toMatchObject([{ encrypted_content: "late" }, { content: "Hi" }]);
});

test("plain reasoning is shown and replayed", async () => {
  const { turn } = await answerTo(
    event("reasoning_text.delta", { delta: "Hm" }),
    event("output_text.delta", { delta: "Hi" }),
    completed(),
  );
  expect(replayOf(turn)[0]).toEqual({
    type: "reasoning",
    summary: [],
    content: [{ type: "reasoning_text", text: "Hm" }],
  });
});

test.each(["id", "call_id"])("with no output_index, arguments find their call by its %s", async (key) => {
  const added = (name: string) =>
    event("output_item.added", { item: { type: "function_call", name, call_id: `c${name}`, [key]: name } });
  const add = (item_id: string, delta: string) => event("function_call_arguments.delta", { item_id, delta });
  const done = event("output_item.done", { item: { ...added("b").item, arguments: '{"b":2}' } });
  const { calls: made } = await answerTo(
    added("a"),
    added("b"),
    add("a", '{"a":1}'),
    add("b", '{"b":2}'),
    done,
    completed(),
  );
  expect(made).toEqual([
    { name: "a", argumentsText: '{"a":1}' },
    { name: "b", argumentsText: '{"b":2}' },
  ]);
});

test("a refusal is shown", async () => {
  expect(await answerTo(event("refusal.delta", { delta: "No." }), completed())).toMatchObject({
    text: "No.",
    stop: "refusal",
  });
});
