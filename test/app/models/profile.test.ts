import { join } from "node:path";
import { expect, test } from "vitest";
import { createLinter } from "../../../src/app/lint/lint.ts";
import { describeModel } from "../../../src/app/models/profile.ts";
import { modelList, NoModelFailure } from "../../../src/app/models/select-config.ts";
import { setupOf } from "../../../src/app/transcript/setup.ts";
import { parseChat } from "../../../src/chat/parse.ts";
import { SettingsFailure } from "../../../src/common/failure.ts";
import { httpError, responds } from "../../support/model-server.ts";
import { configs, envRef, modelServer, scratchHost } from "../../support/settings.ts";

const remote = { type: "openai", base_url: "https://example.com/v1", apiKey: "key", model_name: "m" };

test("the chat beats the named config, which beats the global settings", async () => {
  const { profile } = scratchHost({
    file: {
      ...configs({ a: { ...remote, maxTokens: 2, reasoningEffort: "low" }, b: remote }, "a"),
      ...{ "chatmd.maxTokens": 1, "chatmd.reasoningEffort": "high", "chatmd.openaiApi": "responses" },
    },
  });
  expect(await profile({ chat: { selectedConfig: "b" } })).toEqual({
    ...{
      name: "b",
      type: "openai",
      baseUrl: "https://example.com/v1",
      apiKey: "key",
      headers: {},
      model: "m",
    },
    ...{ protocol: "openai-responses", maxTokens: 1, reasoningEffort: "high", toolProtocol: "auto" },
  });
  expect(await profile()).toMatchObject({ name: "a", maxTokens: 2, reasoningEffort: "low" });
  const chat = { maxTokens: 3, maxThinkingTokens: 0, reasoningEffort: "none", model: "other" } as const;
  expect(await profile({ chat: { ...chat, openaiApi: "chat" } })).toMatchObject({
    ...chat,
    protocol: "openai-chat",
  });
  expect(await profile({ chat, profile: "a" })).toMatchObject({ name: "a", model: "other" });
  expect(await profile({ chat, profile: "b" })).toMatchObject({ name: "b", model: "m" });
});

test.each([
  [{ type: "anthropic", base_url: "" }, "claude-sonnet-5-6", "anthropic"],
  [{ type: "openai", base_url: " ", model_name: "" }, "gpt-5.6-terra", "openai-responses"],
  [{ type: "openai", model_name: "o4-mini" }, "o4-mini", "openai-responses"],
  [{ type: "openai", model_name: "chatgpt-4o-latest" }, "chatgpt-4o-latest", "openai-chat"],
  [{ ...remote, model_name: "gpt-5" }, "gpt-5", "openai-chat"],
  [{ ...remote, model_name: undefined, claudeCode: {} }, "gpt-5.6-terra", "openai-chat"],
  [{ ...remote, base_url: "https://example.com/v1/responses" }, "m", "openai-responses"],
  [
    { type: "openai", base_url: "https://x.openai.azure.com/openai/deployments/d?api-version=1" },
    "d",
    "openai-chat",
  ],
])("the only config, %j, needs no selecting", async (config, model, protocol) => {
  const { profile } = scratchHost({ user: configs({ mine: { apiKey: "key", ...config } }, "") });
  expect(await profile()).toMatchObject({ name: "mine", model, protocol });
});

test.each([
  [{ type: "claude-code" }, /"claude-code".*Set type to "anthropic"/],
  [{ type: "codex" }, /"codex".*Set type to "openai"/],
  [{ type: "gemini" }, /type is "gemini". Use one of: anthropic, openai/],
  [{ apiKey: "sk-secret" }, /type is missing/],
  ["sk-secret", /must be an object/],
  [{ ...remote, base_url: "http://10.0.0.2:11434" }, /plain HTTP/],
  [
    { type: "openai", apiKey: "sk-secret", baseUrl: "https://example.com" },
    /baseUrl is not a setting. Write base_url/,
  ],
  [{ type: "openai", apiKey: "sk-secret", model: "small" }, /model is not a setting. Write model_name/],
  [{ ...remote, apiKey: envRef("NOT_SET") }, /NOT_SET is not set/],
  [{ ...remote, apiKey: "sk-secret\nx" }, /apiKey holds a line break/],
  [{ ...remote, apiKey: ["sk-secret"] }, /apiKey must be text/],
  [{ ...remote, apiKey: "" }, /no API key for example.com. Run: chatmd login bad/],
  [{ type: "openai", base_url: "api.groq.com", apiKey: "sk-secret" }, /Set model_name/],
])("%j fails only when it is used", async (bad, message) => {
  const { profile } = scratchHost({ file: configs({ good: remote, bad }, "good") });
  expect((await profile()).name).toBe("good");
  const failure = await profile({ profile: "bad" }).catch((error) => error);
  expect(failure).toBeInstanceOf(SettingsFailure);
  expect(failure.message).toMatch(message);
  expect(failure.message).toContain("bad");
  expect(failure.message).not.toContain("sk-secret");
});

test("an unknown or open choice lists the configs; a person is asked once", async () => {
  const file = configs({ a: remote, b: remote });
  await expect(scratchHost({ file }).profile({ profile: "constructor" })).rejects.toThrow(
    /"constructor".*a, b/,
  );
  await expect(scratchHost({ file }).profile()).rejects.toThrow(/No config is selected.*a, b/);
  const { profile } = scratchHost({ file, answers: ["b"] });
  expect([(await profile()).name, (await profile()).name]).toEqual(["b", "b"]);
});

test("a name is found however its accents are encoded", async () => {
  const { profile } = scratchHost({ file: configs({ "caf\u00e9": remote }, "cafe\u0301") });
  expect((await profile()).name).toBe("caf\u00e9");
});

test("variables fill keys and headers; loopback, a header or offline needs no key", async () => {
  const { profile } = scratchHost({
    env: { KEY: " value\n" },
    file: configs({
      filled: { ...remote, apiKey: envRef("KEY") },
      header: { ...remote, apiKey: "", headers: { "api-key": envRef("KEY") } },
      local: { ...remote, apiKey: "", base_url: "localhost:9" },
      unset: { ...remote, apiKey: envRef("NOT_SET") },
    }),
  });
  expect((await profile({ profile: "filled" })).apiKey).toBe("value");
  expect(await profile({ profile: "header" })).toMatchObject({
    apiKey: undefined,
    headers: { "api-key": "value" },
  });
  expect((await profile({ profile: "local" })).apiKey).toBeUndefined();
  expect((await profile({ profile: "unset", offline: true })).model).toBe("m");
});

test("a provider's variable goes to that provider alone", async () => {
  const file = configs({ own: { type: "openai" }, other: { ...remote, apiKey: "" } });
  const { profile } = scratchHost({ file, env: { OPENAI_API_KEY: "key" } });
  expect((await profile({ profile: "own" })).apiKey).toBe("key");
  await expect(profile({ profile: "other" })).rejects.toThrow("no API key");
  const gateway = scratchHost({
    file,
    env: { OPENAI_API_KEY: "key", OPENAI_BASE_URL: "https://example.com" },
  });
  await expect(gateway.profile({ profile: "own" })).rejects.toThrow("no API key");
});

test("with nothing configured, the terminal uses a key in the environment and says which", async () => {
  const { profile, notices, configText } = scratchHost({ env: { DEEPSEEK_API_KEY: "sk-found" } });
  expect(await profile()).toMatchObject({ apiKey: "sk-found", model: "deepseek-flash" });
  expect(notices).toEqual([expect.stringMatching(/deepseek-flash.*DEEPSEEK_API_KEY/)]);
  expect(configText()).toBeUndefined();
  const gateway = scratchHost({
    env: { ANTHROPIC_API_KEY: "key", ANTHROPIC_BASE_URL: "https://example.com" },
  });
  expect((await gateway.profile()).baseUrl).toBe("https://example.com/v1");
  await expect(scratchHost().profile({ offline: true })).rejects.toBeInstanceOf(NoModelFailure);
});

test("the editor offers it once, and saves a reference to the variable", async () => {
  const env = { GEMINI_API_KEY: "sk-found", OPENROUTER_API_KEY: "sk-other" };
  const yes = scratchHost({ env, user: {}, answers: [true] });
  expect([(await yes.profile()).apiKey, (await yes.profile()).apiKey]).toEqual(["sk-found", "sk-found"]);
  expect(yes.configText()).toContain(envRef("GEMINI_API_KEY"));
  expect(yes.configText() + yes.asked.join()).not.toContain("sk-found");
  const no = scratchHost({ env, user: {}, answers: [false] });
  await expect(no.profile()).rejects.toBeInstanceOf(NoModelFailure);
  await expect(no.profile()).rejects.toBeInstanceOf(NoModelFailure);
});

test("a local server's first chat model answers when none is named", async () => {
  const { url } = await modelServer([], { models: [{ id: "nomic-embed-text" }, { id: "qwen3" }] });
  const { profile, load } = scratchHost({ file: configs({ local: { type: "openai", base_url: url } }) });
  expect(describeModel(await load(), {})).toEqual({ config: "local" });
  expect((await profile()).model).toBe("qwen3");
  expect(describeModel(await load(), { reasoningEffort: "low" })).toMatchObject({
    model: "qwen3",
    effort: "low",
  });
});

test("the list is kept, and supplies the limits and prices that the config lacks", async () => {
  const models = [
    {
      id: "m",
      context_length: 9000,
      max_output_tokens: 4096,
      pricing: { prompt: "0.000001", completion: "0.000002" },
    },
  ];
  const { url } = await modelServer([], { models });
  const config = { ...remote, base_url: url };
  const { host, load, profile } = scratchHost({
    file: configs({ a: config, b: { ...config, contextWindow: 5 } }),
  });
  const ids = async (name: string, refresh?: boolean) =>
    (await modelList(host, await load(), name, { refresh })).map(({ id }) => id);
  expect([await ids("a"), await ids("b")]).toEqual([["m"], ["m"]]);
  expect(await profile({ profile: "a" })).toMatchObject({
    contextWindow: 9000,
    maxTokens: 4096,
    prices: { input: 1, output: 2 },
  });
  expect((await profile({ profile: "b" })).contextWindow).toBe(5);
  models.push({ ...models[0], id: "new" });
  expect([await ids("a"), await ids("a", true)]).toEqual([["m"], ["m", "new"]]);
});

test.each([
  [undefined, 4096],
  [32_768, 4096],
  [2048, 2048],
])(
  "with Ollama and a contextWindow of %s, a run, the gauge and the lint use %i",
  async (contextWindow, used) => {
    let served: number | undefined;
    let owner = "library";
    const answers = () => ({
      "/v1/models": { data: [{ id: "m", owned_by: owner }] },
      "/api/show": { model_info: { "general.architecture": "q", "q.context_length": 131_072 } },
      "/api/ps": { models: served ? [{ name: "m", context_length: served }] : [] },
    });
    const { url } = await modelServer([], {
      models: ({ pathname }) => responds(200, answers()[pathname] ?? {}),
    });
    const { host, root, load, profile } = scratchHost({
      file: configs({ a: { ...remote, base_url: url, contextWindow } }),
    });
    const chat = parseChat(`# %% user\n${"word ".repeat(10_000)}\n`);
    const refresh = async () =>
      (await modelList(host, await load(), "a", { refresh: true }))[0].contextWindow;
    const shown = async () => [
      setupOf(host, chat).contextWindow,
      createLinter(join(root, "a.chat.md"), await load())(chat).map(({ code }) => code),
    ];
    expect(await refresh()).toBe(131_072);
    served = 4096;
    expect([(await profile()).contextWindow, await shown()]).toEqual([used, [used, ["too-large"]]]);

    served = undefined;
    expect([await refresh(), await shown()]).toEqual([4096, [used, ["too-large"]]]);
    served = 65_536;
    expect((await profile()).contextWindow).toBe(contextWindow ?? 65_536);
    expect(setupOf(host, chat).contextWindow).toBe(contextWindow ?? 65_536);
    owner = "another server";
    await refresh();
    expect(setupOf(host, chat).contextWindow).toBe(contextWindow);
  },
);

test("a list that cannot be fetched is a failure that says why", async () => {
  const { url } = await modelServer([], { models: () => httpError(403, "No listing here.") });
  const { host, load } = scratchHost({ file: configs({ a: { ...remote, base_url: url } }) });
  await expect(modelList(host, await load(), undefined)).rejects.toThrow("No listing here.");
});

test("before its first refresh, DeepSeek offers its two models", async () => {
  const { host, load } = scratchHost({
    file: configs({ d: { type: "openai", base_url: "https://api.deepseek.com" } }),
  });
  const models = await modelList(host, await load(), "d", { offline: true });
  expect(models.map(({ id }) => id)).toEqual(["deepseek-flash", "deepseek-v4-pro"]);
});
