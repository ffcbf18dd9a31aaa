import { expect, test } from "vitest";
import { listModels } from "../../src/providers/models/list.ts";
import { httpError, type ModelServerOptions, responds } from "../support/model-server.ts";
import { KEY, profileOf, serve } from "./harness.ts";

async function listOf(models: ModelServerOptions["models"], { path = "/v1", key = KEY } = {}) {
  const { url } = await serve([], { models, key });
  return listModels(
    profileOf("openai-chat", { baseUrl: url.replace("/v1", path) }),
    new AbortController().signal,
  );
}

const routes = (bodies: Record<string, object>) => (url: URL) => {
  const body = bodies[url.pathname + url.search];
  return body ? responds(200, body) : httpError(404, "Not found");
};
const idsOf = async (models: ModelServerOptions["models"]) => (await listOf(models)).map(({ id }) => id);
const levels = (...names: string[]) => ({ kind: "levels", levels: names });
const [yes, no] = [{ supported: true }, { supported: false }];

test.each([
  ["OpenAI", {}, { thinking: { kind: "unknown" } }],
  [
    "Anthropic",
    {
      display_name: "Opus",
      max_input_tokens: 1e6,
      max_tokens: 128_000,
      capabilities: {
        thinking: { ...yes, types: { disabled: yes } },
        effort: { low: yes, high: yes, xhigh: null, max: no },
      },
    },
    { displayName: "Opus", contextWindow: 1e6, maxOutput: 128_000, thinking: levels("none", "low", "high") },
  ],
  [
    "Anthropic, with nulls",
    { max_input_tokens: null, capabilities: null },
    { thinking: { kind: "unknown" } },
  ],
  [
    "Anthropic, with no levels",
    { capabilities: { thinking: yes, effort: no } },
    { thinking: { kind: "fixed" } },
  ],
  ["Anthropic, with no thinking", { capabilities: { thinking: no } }, { thinking: { kind: "unsupported" } }],
  [
    "OpenRouter",
    {
      name: "Routed",
      context_length: 200_000,
      top_provider: { max_completion_tokens: 64_000 },
      pricing: { prompt: "0.000003", completion: "0.000015", input_cache_read: "0.0000003" },
      reasoning: { supported_efforts: ["high", "low", "none", "odd"], mandatory: true },
    },
    {
      displayName: "Routed",
      contextWindow: 200_000,
      maxOutput: 64_000,
      prices: { input: 3, output: 15, cachedInput: 0.3 },
      thinking: levels("low", "high"),
    },
  ],
  [
    "OpenRouter, varying prices",
    { pricing: { prompt: "-1", completion: "-1" }, reasoning: { mandatory: true } },
    { thinking: { kind: "fixed" } },
  ],
  ["OpenRouter, no reasoning", { supported_parameters: ["tools"] }, { thinking: { kind: "unsupported" } }],
  [
    "DeepSeek",
    { context_window: 1e6, max_output_tokens: 384_000, effort: { supported_levels: ["high", "max"] } },
    { contextWindow: 1e6, maxOutput: 384_000, thinking: levels("high", "max") },
  ],
])("reads an entry of %s", async (_, entry, info) => {
  expect(await listOf([{ id: "m", ...entry }])).toEqual([{ id: "m", ...info }]);
});

test("leaves out models that cannot be used", async () => {
  const gone = [
    { disabled: true },
    { active: false },
    { available: false },
    { status: "Unavailable" },
    { lifecycle: "retired" },
    { shutdown_date: "2020-01-01" },
    { expiration_date: "2020-01-01" },
    { expires_at: 1_600_000_000 },
  ];
  const kept = [
    { shutdown_date: "2999-01-01" },
    { expiration_date: null },
    { lifecycle: "deprecated", retires_at: "2020-01-01T00:00:00Z" },
  ];
  expect(await idsOf([...kept, ...gone].map((entry, at) => ({ id: `m${at}`, ...entry })))).toEqual([
    "m0",
    "m1",
    "m2",
  ]);
});

test("follows both kinds of paging, and stops at a page with nothing new", async () => {
  const pages = routes({
    "/v1/models": { data: [{ id: "a" }], has_more: true, last_id: "a" },
    "/v1/models?after_id=a": { data: [{ id: "b" }], links: { next: "/v1/models?offset=2" } },
    "/v1/models?offset=2": { data: [{ id: "c" }], links: { next: "/v1/models?offset=2" } },
  });
  expect(await idsOf(pages)).toEqual(["a", "b", "c"]);
});

test("takes the key to no next page at another origin", async () => {
  const other = await serve([]);
  expect(
    await idsOf(routes({ "/v1/models": { data: [{ id: "a" }], links: { next: `${other.url}/models` } } })),
  ).toEqual(["a"]);
  expect(other.connections()).toBe(0);
});

test("reads a bare array, and an empty list given as null", async () => {
  expect(await idsOf(routes({ "/v1/models": [{ id: "a" }, null, {}] }))).toEqual(["a"]);
  expect(await idsOf(routes({ "/v1/models": { data: null } }))).toEqual([]);
});

test.each([
  ["", "other", 131_072],
  ["stop x\nnum_ctx 8192", "other", 8192],
  ["", "q", 4096],
])("asks Ollama about each model (parameters %j, %s loaded)", async (parameters, name, contextWindow) => {
  const model_info = { "general.architecture": "qwen3", "qwen3.context_length": 131_072 };
  const ollama = routes({
    "/v1/models": { data: [{ id: "q", owned_by: "library" }] },
    "/api/ps": { models: [{ name, context_length: 4096 }] },
    "/api/show": { model_info, parameters, capabilities: ["thinking"] },
  });
  expect(await listOf(ollama)).toEqual([
    { id: "q", server: "ollama", contextWindow, thinking: { kind: "fixed" } },
  ]);
});

test("asks LM Studio for the window in use", async () => {
  const entry = {
    key: "q",
    max_context_length: 131_072,
    loaded_instances: [{ config: { context_length: 4096 } }],
    capabilities: { reasoning: { allowed_options: ["off", "low", "high"] } },
  };
  const studio = routes({
    "/v1/models": { data: [{ id: "q", owned_by: "organization_owner" }] },
    "/api/v1/models": { models: [entry] },
  });
  expect(await listOf(studio)).toEqual([
    { id: "q", contextWindow: 4096, thinking: levels("none", "low", "high") },
  ]);
});

test("strips Gemini's prefix and asks for its limits", async () => {
  const gemini = routes({
    "/v1beta/openai/models": { data: [{ id: "models/g", owned_by: "google" }] },
    "/v1beta/models?pageSize=1000": {
      models: [{ name: "models/g", inputTokenLimit: 1e6, outputTokenLimit: 65_536 }],
    },
  });
  expect(await listOf(gemini, { path: "/v1beta/openai" })).toMatchObject([
    { id: "g", contextWindow: 1e6, maxOutput: 65_536 },
  ]);
});

test("keeps the list when the server's own API is closed", async () => {
  expect(await idsOf([{ id: "q", owned_by: "library" }])).toEqual(["q"]);
});

test("names a wrong key and a wrong address", async () => {
  await expect(listOf([], { key: "another" })).rejects.toThrow(/did not accept the API key.*\[hidden\]/);
  await expect(listOf(() => responds(200, "<html>"))).rejects.toThrow("Check base_url");
});

test.each([
  [{ code: 1001, msg: "Token expired", success: false }, "Token expired"],
  [{ code: 1001, msg: "Token expired", data: null }, "Token expired"],
  [{ message: "Token expired", data: {} }, "Token expired"],
  [{ error: { message: "Token expired" } }, "Token expired"],
  ["<html><title>Please sign in</title><body>…", "It said: Please sign in"],
  [{ detail: `No such key: ${KEY}` }, "No such key: [hidden]"],
])("quotes %j, sent with 200 in place of a list", async (body, quote) => {
  await expect(listOf(() => responds(200, body))).rejects.toThrow(quote);
});

test("an address with no model list does not advise listing the models", async () => {
  await expect(listOf(routes({}))).rejects.toThrow("has no list of models");
});
