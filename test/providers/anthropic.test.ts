import { expect, test } from "vitest";
import type { Profile } from "../../src/config/profile.ts";
import { calls, events, finishes, httpError, reply, says, thinks } from "../support/model-server.ts";
import { assistant, bodyOf, call, requestOf, results, scripted, text, user } from "./harness.ts";

const adaptive = { type: "adaptive", display: "summarized" };
const budget = (budget_tokens: number) => ({ type: "enabled", budget_tokens });
const start = (index: number, content_block: object) => ({
  type: "content_block_start",
  index,
  content_block,
});
const stop = (stop_reason: string) => ({ type: "message_delta", delta: { stop_reason } });

test.each<[string, Partial<Profile>, object | undefined, number, string?]>([
  ["claude-haiku-4-5", {}, undefined, 8000],
  ["claude-opus-4-7", {}, undefined, 8000],
  ["claude-opus-5-6", {}, adaptive, 24_000],
  ["claude-haiku-4-5-20251001", { maxThinkingTokens: 5000, reasoningEffort: "high" }, budget(5000), 13_000],
  ["claude-sonnet-4-20250514", { reasoningEffort: "medium" }, budget(4000), 12_000],
  ["claude-3-7-sonnet-latest", { reasoningEffort: "minimal" }, budget(1024), 9024],
  ["claude-opus-4-5", { reasoningEffort: "none", maxThinkingTokens: 5000 }, undefined, 8000],
  ["claude-sonnet-4-6", { reasoningEffort: "minimal" }, adaptive, 24_000, "low"],
  ["us.anthropic.claude-opus-4-8-v1", { reasoningEffort: "max" }, adaptive, 40_000, "max"],
  ["claude-fable-5-1", { maxThinkingTokens: 2000 }, adaptive, 10_000],
  ["claude-sonnet-5", { reasoningEffort: "none" }, { type: "disabled" }, 8000],
  ["glm-5", { reasoningEffort: "high" }, budget(6400), 14_400],
])("thinking for %s with %j", (model, settings, thinking, cap, effort) => {
  const body = bodyOf("anthropic", { model, ...settings });
  expect([body.thinking, body.max_tokens, body.output_config?.effort]).toEqual([thinking, cap, effort]);
});

test("marks the system prompt and the end of the history for the cache", () => {
  const cache_control = { type: "ephemeral" };
  expect(bodyOf("anthropic")).toMatchObject({
    cache_control,
    system: [{ text: "Be brief.", cache_control }],
  });
});

test("a model that cannot stop thinking thinks as little as it can", async () => {
  const profile = { model: "claude-opus-5-5", reasoningEffort: "none" } as const;
  const { ask, lastBody } = await scripted("anthropic", [says("Hi")], { profile });
  expect((await ask()).warnings).toEqual(["claude-opus-5-5 does not let its thinking be turned off."]);
  expect(lastBody()).toMatchObject({ thinking: adaptive, output_config: { effort: "low" } });
});

test("a model of unknown generation falls back from a budget to adaptive, then to nothing", async () => {
  const script = [
    httpError(
      400,
      '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".',
    ),
    httpError(400, "adaptive thinking is not supported on this model"),
    says("Hi"),
    says("Again"),
  ];
  const { ask, server } = await scripted("anthropic", script, { profile: { reasoningEffort: "high" } });
  await ask();
  await ask();
  expect(server.requests.map(({ body }) => body.thinking?.type)).toEqual([
    "enabled",
    "adaptive",
    undefined,
    undefined,
  ]);
});

test("asks for no budget amid calls that began without thinking", () => {
  const profile = { model: "claude-haiku-4-5", reasoningEffort: "medium" } as const;
  const signed = {
    type: "thinking",
    text: "Hm",
    signature: { kind: "anthropic_signature", signature: "c2ln" },
  } as const;
  const thinkingAfter = (...turn) => bodyOf("anthropic", profile, requestOf([user("Go"), ...turn])).thinking;
  expect(thinkingAfter(assistant(call("a")), results("a"))).toBeUndefined();
  expect(
    thinkingAfter(assistant(signed, call("a")), results("a"), assistant(call("b")), results("b")),
  ).toEqual(budget(4000));
});

test("replays empty and redacted thinking unchanged and in order, and unsigned thinking not at all", async () => {
  const blocks = [
    { type: "thinking", thinking: "", signature: "c2ln" },
    { type: "redacted_thinking", data: "ZGF0YQ" },
    { type: "text", text: "Done" },
  ];
  const { ask } = await scripted("anthropic", [
    events(...blocks.map((block, at) => start(at, block)), stop("end_turn")),
  ]);
  const { turn, signatures } = await ask();
  expect(signatures).toEqual([
    { kind: "anthropic_signature", signature: "c2ln" },
    { kind: "anthropic_redacted", data: "ZGF0YQ" },
  ]);
  const edited = assistant({ type: "thinking", text: "Edited" }, text("So"));
  const { messages } = bodyOf(
    "anthropic",
    {},
    requestOf([user("Go"), ...turn, user("And?"), edited, user("And?")]),
  );
  expect([messages[1].content, messages[3].content]).toEqual([blocks, [text("So")]]);
});

test("after an edit, asks the service to drop thinking that was bound to the old history", async () => {
  const profile = { model: "claude-fable-5-1", headers: { "Anthropic-Beta": "mine" } };
  const script = [reply(thinks("Hm"), says("One")), says("Two")];
  const { ask, server, lastBody } = await scripted("anthropic", script, { profile, bindsSignatures: true });
  const { turn } = await ask(requestOf([user("Go")]));
  expect((await ask(requestOf([user("Edited"), ...turn, user("And?")]))).text).toBe("Two");
  expect(lastBody().thinking.block_binding).toEqual({ prefix_mismatch_behavior: "drop_block" });
  expect(server.requests[2].headers["anthropic-beta"]).toBe("mine,thinking-binding-controls-2026-08-01");
});

test("thinking with a refused signature is left out, while new thinking is still sent", async () => {
  const { ask, server, quirks } = await scripted("anthropic", [
    reply(thinks("Fresh"), calls("read_file")),
    says("Done"),
  ]);
  const stale = assistant(
    { type: "thinking", text: "Stale", signature: { kind: "anthropic_signature", signature: "x" } },
    text("So"),
  );
  const history = [user("Go"), stale, user("And?")];
  await ask(requestOf([...history, ...(await ask(requestOf(history))).turn]));
  expect(server.requests.map(({ raw }) => raw.match(/Stale|Fresh/g))).toEqual([["Stale"], null, ["Fresh"]]);
  expect(quirks.size).toBe(0);
});

test("reports a pause, and a full window as a cut", async () => {
  const { ask } = await scripted("anthropic", [
    reply(says("So"), finishes("pause")),
    events(stop("model_context_window_exceeded")),
  ]);
  expect([(await ask()).stop, (await ask()).stop]).toEqual(["pause", "length"]);
});

test("discards a call that failed schema enforcement, and asks again", async () => {
  const block = (path: string) => start(0, { type: "tool_use", name: "read_file", input: { path } });
  const script = [
    events(block("bad"), stop("schema_enforcement_failed")),
    events(block("good"), stop("tool_use")),
  ];
  const { ask } = await scripted("anthropic", script);
  expect((await ask()).calls).toEqual([{ name: "read_file", argumentsText: '{"path":"good"}' }]);
});
