import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Message } from "../../src/prompt/request.ts";
import { requestBody } from "../../src/providers/client.ts";
import { costOf } from "../../src/providers/cost.ts";
import { calls, finishes, hangs, pause, reply, says, thinks, uses } from "../support/model-server.ts";
import {
  assistant,
  bodyOf,
  call,
  IMAGE,
  KEY,
  PROTOCOLS,
  READ,
  requestOf,
  results,
  scripted,
  text,
  user,
} from "./harness.ts";

describe.each(PROTOCOLS)("%s", (protocol) => {
  test("streams thinking, text, calls and usage", async () => {
    const usage = { input: 100, cached: 60, cacheWrite: 30, output: 20, reasoning: 7 };
    const step = reply(
      thinks("Two ", "files."),
      says("Reading", " both."),
      calls("read_file", { path: "a" }),
      calls("list", ""),
      uses(usage),
    );
    const { ask, seen } = await scripted(protocol, [step], { key: KEY });
    expect(await ask()).toMatchObject({
      thinking: "Two files.",
      text: "Reading both.",
      stop: "done",
      usage,
      calls: [
        { name: "read_file", argumentsText: '{"path":"a"}' },
        { name: "list", argumentsText: "{}" },
      ],
    });
    const order = seen.map(({ type }) => type).filter((type) => type !== "usage");
    expect(order).toEqual([
      "thinking",
      "thinking",
      "signature",
      "text",
      "text",
      "callStarted",
      "callStarted",
    ]);
  });

  test("passes a word on before the next has come", async () => {
    const heard = () =>
      expect.poll(() => model.seen.some(({ type }) => type === "text"), { timeout: 20_000 }).toBe(true);
    const model = await scripted(protocol, [reply(says("One"), pause(heard), says(" two"))]);
    expect((await model.ask()).text).toBe("One two");
  });

  test("keeps characters whole when they come a byte at a time", async () => {
    const step = reply(thinks("想🙂"), says("你好🙂"), calls("write_file", { content: "你好🙂" }));
    const { ask } = await scripted(protocol, [step], { byteByByte: true });
    expect(await ask()).toMatchObject({
      thinking: "想🙂",
      text: "你好🙂",
      calls: [{ argumentsText: '{"content":"你好🙂"}' }],
    });
  });

  test("joins a character whose halves come in two deltas", async () => {
    const { ask, seen } = await scripted(protocol, [says("a\ud83d", "\ude42b")]);
    await ask();
    expect(seen.filter(({ type }) => type === "text")).toMatchObject([{ text: "a" }, { text: "🙂b" }]);
  });

  test.each(["length", "refusal"] as const)(
    "reports a stop for %s, and no call that had not begun",
    async (stop) => {
      const { ask } = await scripted(protocol, [reply(says("So"), calls("delete_all", ""), finishes(stop))]);
      expect(await ask()).toMatchObject({ text: "So", stop, calls: [] });
    },
  );

  test("hands over cut arguments as they are, never repaired", async () => {
    const { ask } = await scripted(protocol, [
      reply(calls("run", '{"command":"echo hi'), finishes("length")),
    ]);
    expect((await ask()).calls).toEqual([{ name: "run", argumentsText: '{"command":"echo hi' }]);
  });

  test("over 50 steps each request extends the one before, on one connection", async () => {
    const step = reply(thinks("Next."), says("Reading."), calls("read_file", { path: "a" }));
    const { ask, server } = await scripted(protocol, () => step, { bindsSignatures: true });
    const messages = [user("Go")];
    for (let turn = 0; turn < 50; turn++) messages.push(...(await ask(requestOf([...messages]))).turn);
    const bodies = server.requests.map(({ raw }) => raw);
    expect(bodies).toHaveLength(50);
    for (let turn = 1; turn < 50; turn++)
      expect(bodies[turn].startsWith(bodies[turn - 1].slice(0, -2))).toBe(true);
    expect(bodies[49].split("Next.")).toHaveLength(50);
    expect(server.connections()).toBe(1);
  });

  test("encodes a message once", () => {
    let reads = 0;
    const watched = {
      role: "user" as const,
      get parts() {
        reads++;
        return [text("Hi")];
      },
    };
    bodyOf(protocol, {}, requestOf([watched]));
    const first = reads;
    bodyOf(protocol, {}, requestOf([watched, assistant(text("Hello")), user("More")]));
    expect([first > 0, reads]).toEqual([true, first]);
  });

  test("sends exactly the body that it shows, even 10 MB of it", async () => {
    const { ask, server, profile, quirks } = await scripted(protocol, [says(...Array(50_000).fill("好"))]);
    const request = requestOf([user('行 "x"\n'.repeat(1_000_000))]);
    expect((await ask(request)).text).toHaveLength(50_000);
    expect(server.requests[0].raw === requestBody(profile, request, quirks)).toBe(true);
  });

  test("an abort closes the connection and rejects with its reason", async () => {
    const { ask, server, seen } = await scripted(protocol, [reply(says("One"), hangs())]);
    const stop = new AbortController();
    const asked = ask(requestOf(), stop.signal);
    await expect.poll(() => seen.some(({ type }) => type === "text"), { timeout: 20_000 }).toBe(true);
    stop.abort("enough");
    await expect(asked).rejects.toBe("enough");
    expect(await server.requests[0].ended).toBe("closed");
  });

  test("any history, with any signatures, ends up accepted", async () => {
    const signature = fc.constantFrom(
      undefined,
      { kind: "raw" },
      { kind: "raw", field: "reasoning" },
      { kind: "anthropic_signature", signature: "stale" },
      { kind: "openai_encrypted", itemId: "rs_1", encryptedContent: "stale" },
      { kind: "reasoning_details", reasoningDetails: "damaged" },
      { kind: "unknown" },
    );
    const words = fc.string({ unit: "binary" }).map((some) => text(`.${some}`));
    const thinking = fc.record({ type: fc.constant("thinking" as const), text: fc.string(), signature });
    const result = fc.record({
      content: fc.array(fc.oneof(words, fc.constant(IMAGE)), { minLength: 1, maxLength: 2 }),
      isError: fc.boolean(),
    });
    const turn = fc.record({
      parts: fc.array(fc.oneof(words, thinking), { maxLength: 3 }),
      answers: fc.array(result, { maxLength: 2 }),
      speaks: fc.boolean(),
    });
    const { ask } = await scripted(protocol, () => says("Fine"), { plays: "deepseek" });
    const accepted = fc.asyncProperty(fc.array(turn, { maxLength: 4 }), async (turns) => {
      const history = turns.flatMap(({ parts, answers, speaks }, at): Message[] => {
        if (answers.length === 0) return [assistant(text("So"), ...parts), user("And?")];
        const done = answers.map((answer, index) => ({ ...answer, callId: `call_${at}_${index}` }));
        const made = assistant(...parts, ...done.map(({ callId }) => call(callId)));
        return [made, { role: "results", results: done }, ...(speaks ? [user("Wait")] : [])];
      });
      expect((await ask(requestOf([user("Go"), ...history]))).text).toBe("Fine");
    });
    await fc.assert(accepted, { seed: 1, numRuns: 60 });
  });

  test("leaves out an empty system prompt and an empty tool list", () => {
    const body = JSON.stringify(bodyOf(protocol, {}, requestOf([user("Hi")], { system: "", tools: [] })));
    expect(body).not.toMatch(/system|instructions|tools/);
  });

  test("sends no half of a character", () => {
    expect(JSON.stringify(bodyOf(protocol, {}, requestOf([user("cut \ud83d")])))).toContain("cut \ufffd");
  });

  test("merges alternatives at the root of a tool's schema", () => {
    const choice = (name: string) => ({
      properties: { kind: { const: name }, [name]: { type: "string" } },
      required: [name],
    });
    const inputSchema = { oneOf: [choice("url"), choice("file")], allOf: [{ required: ["kind"] }] };
    const [tool] = bodyOf(protocol, {}, requestOf([user("Hi")], { tools: [{ ...READ, inputSchema }] })).tools;
    expect(tool.input_schema ?? tool.parameters ?? tool.function.parameters).toEqual({
      type: "object",
      properties: {
        kind: { anyOf: [{ const: "url" }, { const: "file" }] },
        url: { type: "string" },
        file: { type: "string" },
      },
      required: ["kind"],
    });
  });

  test.each<[string, Message[]]>([
    ["a call with no result", [assistant(call("a")), user("Next")]],
    ["a result with no call", [assistant(text("So")), results("a")]],
    ["a repeated id", [assistant(call("a")), results("a"), assistant(call("a")), results("a")]],
    ["an illegal id", [assistant(call("a.b:".repeat(20))), results("a.b:".repeat(20))]],
    ["a final reply", [assistant(text("So"))]],
  ])("the scripted server refuses %s", async (_, history) => {
    const { failure } = await scripted(protocol, [says("Fine")]);
    expect((await failure(requestOf([user("Go"), ...history]))).message).toContain("HTTP 400");
  });
});

describe("media", () => {
  const pdf = { type: "pdf", name: "a.pdf", base64: "cGRm" } as const;
  const request = requestOf([
    { role: "user", parts: [text("See"), IMAGE, pdf] },
    assistant(call("a"), call("b")),
    {
      role: "results",
      results: [
        { callId: "a", content: [IMAGE], isError: false },
        { callId: "b", content: [text("Failed"), IMAGE], isError: true },
      ],
    },
  ]);
  const [imageUrl, pdfUrl] = ["data:image/png;base64,aW1n", "data:application/pdf;base64,cGRm"];

  test("Anthropic takes an image in a result, but after an error", () => {
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "aW1n" } };
    const source = { type: "base64", media_type: "application/pdf", data: "cGRm" };
    const { messages } = bodyOf("anthropic", {}, request);
    expect(messages[0].content).toEqual([text("See"), image, { type: "document", title: "a.pdf", source }]);
    expect(messages[2].content).toEqual([
      { type: "tool_result", tool_use_id: "a", content: [image] },
      { type: "tool_result", tool_use_id: "b", content: [text("Failed")], is_error: true },
      image,
    ]);
  });

  test("Chat Completions takes images in a user message after all results", () => {
    const image = { type: "image_url", image_url: { url: imageUrl } };
    const { messages } = bodyOf("openai-chat", {}, request);
    expect(messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "tool", "user"]);
    expect(messages[1].content).toEqual([
      text("See"),
      image,
      { type: "file", file: { filename: "a.pdf", file_data: pdfUrl } },
    ]);
    expect(messages[5].content).toEqual([
      text("From the result of a:"),
      image,
      text("From the result of b:"),
      image,
    ]);
  });

  test("Responses takes images in a call's output", () => {
    const image = { type: "input_image", image_url: imageUrl, detail: "auto" };
    const { input } = bodyOf("openai-responses", {}, request);
    expect(input[0].content.slice(1)).toEqual([
      image,
      { type: "input_file", filename: "a.pdf", file_data: pdfUrl },
    ]);
    expect(input[3]).toEqual({ type: "function_call_output", call_id: "a", output: [image] });
  });
});

test("cost counts each kind of token at its own price, or else as input", () => {
  const usage = {
    input: 1_000_000,
    cached: 500_000,
    cacheWrite: 250_000,
    output: 100_000,
    reasoning: 50_000,
  };
  expect(costOf(usage, { input: 4, output: 20, cachedInput: 0.5, cacheWrite: 5 })).toBe(4.5);
  expect(costOf(usage, { input: 4, output: 20 })).toBe(6);
});
