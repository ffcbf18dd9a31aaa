import { describe, expect, test } from "vitest";
import { events, raw, responds } from "../support/model-server.ts";
import { chunk, deltas, scripted } from "./harness.ts";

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
])("%s is named", async (_, protocol, step, words) => {
  expect(await failureOf(protocol, step)).toMatchObject({
    fault: "final",
    message: expect.stringContaining(words),
  });
});
