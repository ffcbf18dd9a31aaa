import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Effort } from "../../src/config/profile.ts";
import { splitThinkTags } from "../../src/providers/openai-chat/think-tags.ts";
import { calls, events, httpError, raw, reply, responds, says, thinks } from "../support/model-server.ts";
import { assistant, bodyOf, call, chat, chunk, deltas, requestOf, results, text, user } from "./harness.ts";

const answerTo = async (step) => (await chat([step])).ask();
const replayOf = (turn) => bodyOf("openai-chat", {}, requestOf([user("Go"), ...turn])).messages[2];

describe("reasoning", () => {
  test.each([
    [{ reasoning_content: "Hm" }, "reasoning_content"],
    [{ reasoning: "Hm" }, "reasoning"],
    [{ reasoning_content: "Hm", reasoning: "Hm" }, "reasoning_content"],
    [{ reasoning_content: "", reasoning: "Hm" }, "reasoning"],
  ])("%j is shown once and replayed as %s", async (delta, field) => {
    const { thinking, signatures, turn } = await answerTo(deltas(delta, { content: "Hi" }));
    expect([thinking, signatures]).toEqual(["Hm", [{ kind: "raw", field }]]);
    expect(replayOf(turn)).toEqual({ role: "assistant", content: "Hi", [field]: "Hm" });
  });

  test.each([
    [["<thi", "nk>plan</th", "ink>Answer"], "plan", "Answer"],
    [["\n<thought>\n", "a < b</thought>", "\n\n", "Answer"], "a < b", "Answer"],
    [["<think>\n\n</think>\n\nAnswer"], "", "Answer"],
    [["<think>never closed </thi"], "never closed </thi", ""],
    [["Use <think>x</think>"], "", "Use <think>x</think>"],
    [[" <th", "ead>"], "", " <thead>"],
    [["<thi"], "", "<thi"],
  ])("content %j", async (pieces, thinking, words) => {
    expect(await answerTo(says(...pieces))).toMatchObject({ thinking, text: words });
  });

  test("where content is cut into deltas makes no difference", () => {
    const split = (pieces: string[]) => {
      const found = { text: "", thinking: "" };
      const splitter = splitThinkTags((type, words) => (found[type] += words));
      pieces.forEach(splitter.push);
      splitter.flush();
      return found;
    };
    const token = fc.constantFrom(
      "<think>",
      "</think>",
      "<thought>",
      "</thought>",
      "<",
      "</th",
      " ",
      "\n",
      "a",
    );
    const same = fc.property(fc.array(token), fc.integer({ min: 1, max: 9 }), (tokens, size) => {
      const whole = tokens.join("");
      expect(split(whole.match(new RegExp(`.{1,${size}}`, "gs")) ?? [])).toEqual(split([whole]));
    });
    fc.assert(same, { seed: 1, numRuns: 1000 });
  });

  test("content that comes as a list of parts is read", async () => {
    const thought = { type: "thinking", thinking: [text("Hm")] };
    expect(await answerTo(deltas({ content: [thought, text("Hi")] }))).toMatchObject({
      thinking: "Hm",
      text: "Hi",
    });
  });

  test("a server that demands it back gets it on every reply, empty if need be", async () => {
    const { ask, server, lastBody } = await chat([reply(thinks("Hm"), calls("read_file")), says("Done")], {
      plays: "deepseek",
    });
    const history = [user("Go"), assistant(text("From another model")), user("And?")];
    await ask(requestOf([...history, ...(await ask(requestOf(history))).turn]));
    const replies = lastBody().messages.filter(({ role }) => role === "assistant");
    expect(replies.map((message) => message.reasoning_content)).toEqual(["", "Hm"]);
    expect(server.requests.filter(({ refusal }) => refusal)).toHaveLength(1);
    expect(
      bodyOf("openai-chat", { baseUrl: "https://api.deepseek.com" }, requestOf(history)).messages[2]
        .reasoning_content,
    ).toBe("");
  });

  test("a server that refuses it back gets none", async () => {
    const { ask, lastBody } = await chat([reply(thinks("Hm"), calls("read_file")), says("Done")], {
      plays: "groq",
    });
    await ask(requestOf([user("Go"), ...(await ask()).turn]));
    expect(Object.keys(lastBody().messages[2])).toEqual(["role", "content", "tool_calls"]);
  });

  test("OpenRouter's details are joined by index and all replayed", async () => {
    const piece = (rest: object) => ({ type: "reasoning.text", index: 0, ...rest });
    const secret = (data: string) => ({ type: "reasoning.encrypted", index: 0, data });
    const { thinking, turn } = await answerTo(
      deltas(
        { reasoning: "One ", reasoning_details: [piece({ text: "One ", signature: null })] },
        { reasoning_details: [piece({ text: "two" })] },
        { content: "Hi" },
        { reasoning_details: [piece({ signature: "c2ln" }), secret("a"), secret("b")] },
      ),
    );
    expect(thinking).toBe("One two");
    expect(replayOf(turn).reasoning_details).toEqual([
      piece({ text: "One two", signature: "c2ln" }),
      secret("a"),
      secret("b"),
    ]);
  });
});

describe("calls", () => {
  const part = (index, id, name, words) => ({
    tool_calls: [{ index, id, function: { name, arguments: words } }],
  });
  const none = undefined;

  test.each([
    [
      "no index",
      [part(none, "x", "a", '{"n"'), part(none, none, none, ":1}"), part(none, "y", "a", '{"n":2}')],
    ],
    ["no id", [part(0, none, "a", '{"n":1}'), part(1, none, "a", '{"n":2}')]],
    ["neither", [part(none, "", "a", '{"n":1}'), part(none, "", "a", ""), part(none, "", none, '{"n":2}')]],
    ["a reused index", [part(0, "x", "a", '{"n":1}'), part(0, "y", "a", '{"n"'), part(0, none, none, ":2}")]],
    ["a repeated id", [part(0, "x", "a", '{"n":1}'), part(1, "x", "a", '{"n":2}')]],
    ["both repeated", [part(0, "x", "a", '{"n":1}'), part(0, "x", "a", '{"n":2}')]],
    [
      "interleaving, from 3",
      [part(3, "x", "a", '{"n"'), part(4, "y", "a", '{"n"'), part(3, "", "", ":1}"), part(4, "", "", ":2}")],
    ],
    ["a late name", [part(0, "x", none, '{"n"'), part(0, none, "a", ":1}"), part(1, "y", "a", '{"n":2}')]],
    [
      "the name in each piece",
      [
        part(0, "x", "a", '{"n"'),
        part(0, "x", "a", ":1}"),
        part(0, "x", "a", ""),
        part(1, "y", "a", '{"n":2}'),
      ],
    ],
    [
      "a new id in each piece",
      [part(0, "x", "a", '{"n"'), part(0, "z", none, ":1}"), part(1, "y", "a", '{"n":2}')],
    ],
    ["arguments as objects", [part(0, "x", "a", { n: 1 }), part(1, "y", "a", { n: 2 })]],
    [
      "empty fields between",
      [
        part(0, "x", "a", '{"n":1}'),
        { role: "", tool_calls: [], content: null },
        part(1, "y", "a", '{"n":2}'),
      ],
    ],
  ])("two calls with %s", async (_, pieces) => {
    expect((await answerTo(deltas(...pieces))).calls).toEqual(
      [1, 2].map((n) => ({ name: "a", argumentsText: `{"n":${n}}` })),
    );
  });

  test("a stream that just ends yields no call, even one whose arguments parse", async () => {
    const { ask, retries } = await chat([events(chunk(part(0, "x", "delete_file", "{}"))), says("Hi")]);
    expect((await ask()).calls).toEqual([]);
    expect(retries()).toMatchObject([{ reason: "the stream ended early" }]);
  });

  test("Gemini's calls run after `stop`, get their signatures back, and foreign ones a stand-in", async () => {
    const { ask, lastBody } = await chat(
      [reply(says("So"), calls("read_file"), calls("read_file")), says("Done")],
      { plays: "gemini" },
    );
    const history = [user("Go"), assistant(call("a")), results("a")];
    await ask(requestOf([...history, ...(await ask(requestOf(history))).turn]));
    const sent = lastBody().messages.flatMap((message) => message.tool_calls ?? []);
    expect(sent.map((made) => made.extra_content?.google.thought_signature)).toEqual([
      "skip_thought_signature_validator",
      "Z2VtaW5p",
      undefined,
    ]);
  });

  test("a model that takes tools only without effort gets that, and the user a warning", async () => {
    const message =
      "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions.";
    const { ask, lastBody } = await chat([httpError(400, message), says("Hi")]);
    expect((await ask()).warnings).toEqual([expect.stringContaining('openaiApi to "responses"')]);
    expect(lastBody()).toMatchObject({ reasoning_effort: "none", tools: [{}] });
  });
});

describe("streams", () => {
  const counts = { prompt_tokens: 10, completion_tokens: 3 };

  test.each([
    ["DeepSeek", { usage: { ...counts, prompt_cache_hit_tokens: 4 } }],
    ["Kimi", { choices: [{ delta: {}, usage: { ...counts, cached_tokens: 4 } }] }],
    ["Groq", { x_groq: { usage: { ...counts, prompt_tokens_details: { cached_tokens: 4 } } } }],
    [
      "Gemini",
      {
        usage: {
          ...counts,
          completion_tokens: 1,
          total_tokens: 13,
          prompt_tokens_details: { cached_tokens: 4 },
        },
      },
    ],
  ])("usage from %s", async (_, last) => {
    expect((await answerTo(events(chunk({ content: "Hi" }, "stop"), last))).usage).toMatchObject({
      input: 10,
      cached: 4,
      output: 3,
    });
  });

  test("comments, filter results and CRLF are passed over", async () => {
    const last = `data: ${JSON.stringify(chunk({ content: "Hi" }, "stop"))}\r\n\r\n`;
    const step = reply(
      raw(": OPENROUTER PROCESSING\n\n"),
      events({ choices: [], prompt_filter_results: [] }),
      raw(last),
    );
    expect((await answerTo(step)).text).toBe("Hi");
  });

  test("a refusal is shown", async () => {
    expect(await answerTo(deltas({ refusal: "No." }))).toMatchObject({ text: "No.", stop: "refusal" });
  });

  test("a server that does not stream is understood", async () => {
    const whole = { choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] };
    expect((await answerTo(responds(200, whole))).text).toBe("Hi");
  });

  test.each([
    [4096, 1],
    [11_000, 0],
  ])("Ollama reading %i tokens of 40,000 characters gives %i warnings", async (prompt_tokens, count) => {
    const last = { system_fingerprint: "fp_ollama", usage: { prompt_tokens } };
    const { ask } = await chat([events(chunk({ content: "Hi" }, "stop"), last)]);
    expect((await ask(requestOf([user("word ".repeat(8000))]))).warnings).toHaveLength(count);
  });
});

test.each<[string, string, Effort | undefined, object]>([
  [
    "api.openai.com",
    "o3",
    "high",
    { max_completion_tokens: 8000, reasoning_effort: "high", prompt_cache_key: "chat-1" },
  ],
  [
    "api.deepseek.com",
    "m",
    "high",
    { max_tokens: 8000, thinking: { type: "enabled" }, reasoning_effort: "high" },
  ],
  ["open.bigmodel.cn", "m", "none", { max_tokens: 8000, thinking: { type: "disabled" } }],
  ["api.moonshot.ai", "m", undefined, { max_tokens: 8000 }],
  ["api.together.xyz", "m", "none", { max_tokens: 8000, reasoning: { enabled: false } }],
  ["dashscope.aliyuncs.com", "qwen3", "none", { max_completion_tokens: 8000, enable_thinking: false }],
  [
    "localhost",
    "Qwen3",
    "none",
    {
      max_completion_tokens: 8000,
      reasoning_effort: "none",
      chat_template_kwargs: { enable_thinking: false },
    },
  ],
  [
    "openrouter.ai",
    "anthropic/claude",
    "low",
    { max_completion_tokens: 8000, reasoning: { effort: "low" }, cache_control: { type: "ephemeral" } },
  ],
  ["generativelanguage.googleapis.com", "m", "low", { max_completion_tokens: 8000, reasoning_effort: "low" }],
  ["notdeepseek.com", "m", undefined, { max_completion_tokens: 8000 }],
])("parameters for %s, %s, effort %s", (host, model, reasoningEffort, expected) => {
  const { messages, tools, ...rest } = bodyOf("openai-chat", {
    baseUrl: `https://${host}/v1`,
    model,
    reasoningEffort,
  });
  expect(rest).toEqual({ model, stream: true, stream_options: { include_usage: true }, ...expected });
});
