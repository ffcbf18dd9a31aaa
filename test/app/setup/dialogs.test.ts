import {
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addConfig } from "../../../src/app/setup/dialogs/add-config.ts";
import { addServer } from "../../../src/app/setup/dialogs/add-mcp-server.ts";
import { editConfig, removeConfig, selectConfig } from "../../../src/app/setup/dialogs/edit-config.ts";
import { login } from "../../../src/app/setup/dialogs/login.ts";
import { keysInSettings, moveKeysToSecrets } from "../../../src/app/setup/keys.ts";
import { dataFolder } from "../../../src/storage/folders.ts";
import { hangs, httpError, reply, says } from "../../support/model-server.ts";
import { configs, envRef, modelServer, scratchHost } from "../../support/settings.ts";

const keyless = { type: "openai", base_url: "https://example.com/v1", model_name: "m" };
const remote = { ...keyless, apiKey: "sk-old" };
const storedSecrets = () => readdirSync(join(dataFolder(), "secrets"));

describe("adding a config", () => {
  test("tests it, keeps the file's comments, and stores the key elsewhere", async () => {
    const server = await modelServer([reply(says("OK"), hangs())], { key: "sk-right" });
    const { host, profile, configText } = scratchHost({
      file: '{\n  // mine\n  "chatmd.maxTokens":5 // why\n}\n',
      answers: ["Another OpenAI", "work", "http://example.com", server.url, " sk-right\n", "test-model"],
    });
    expect(await addConfig(host)).toBe('test-model answered. "work" is saved and selected.');
    expect(await profile()).toMatchObject({ name: "work", apiKey: "sk-right", model: "test-model" });
    expect(configText()).toContain('{\n  // mine\n  "chatmd.maxTokens":5, // why\n');
    expect(configText()).not.toContain("sk-right");
    expect(await server.requests[0].ended).toBe("closed");
  });

  test("a wrong key or a failed test can be tried again, and no message shows the key", async () => {
    const { url } = await modelServer([httpError(503, "Overloaded."), says("OK")], {
      key: "sk-right-0123456789",
    });
    const attempt = [url, "sk-right-0123456789", "test-model"];
    const { host, asked } = scratchHost({
      answers: [
        "Another Anthropic",
        "a",
        url,
        "sk-wrong-0123456789",
        "Try again",
        ...attempt,
        "Try again",
        ...attempt,
      ],
    });
    expect(await addConfig(host)).toContain("answered");
    expect(asked.join()).toMatch(/Incorrect API key.*Overloaded/s);
    expect(asked.join()).not.toContain("sk-wrong-0123456789");
  });

  test("backing out saves nothing", async () => {
    const { host, configText } = scratchHost({ answers: ["Anthropic", undefined] });
    expect(await addConfig(host)).toBeUndefined();
    expect(configText()).toBeUndefined();
  });

  test("a file that does not parse is left alone, before any question", async () => {
    const { host, configText } = scratchHost({ file: "{oops", answers: [] });
    await expect(addConfig(host)).rejects.toThrow("not valid JSON");
    expect(configText()).toBe("{oops");
  });
});

describe("login", () => {
  test("with a piped key, it makes a ready-made config and keeps the key private", async () => {
    const { host, profile, configText } = scratchHost();
    await login(host, { config: "DeepSeek", key: "sk-piped\r\n" });
    expect(await profile()).toMatchObject({ name: "deepseek", apiKey: "sk-piped", model: "deepseek-flash" });
    expect(configText()).not.toContain("sk-piped");
    const modes = ["", ...storedSecrets()].map(
      (name) => statSync(join(dataFolder(), "secrets", name)).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600]);
  });

  test("a stored key does not follow its config to another origin", async () => {
    const { host, profile, configPath } = scratchHost({
      file: configs({ a: keyless }),
      answers: ["a", "sk-typed"],
    });
    await login(host);
    const at = (base_url: string) => {
      writeFileSync(configPath, JSON.stringify(configs({ a: { ...keyless, base_url } })));
      return profile();
    };
    expect((await at("https://example.com/v2")).apiKey).toBe("sk-typed");
    await expect(at("https://example.org/v1")).rejects.toThrow("no API key");
    await expect(at("https://example.com:8443/v1")).rejects.toThrow("no API key");
  });

  test("says what is missing, and when a key in the settings comes first", async () => {
    const { host } = scratchHost({ file: configs({ a: remote }) });
    await expect(login(host)).rejects.toThrow("No key was given");
    await expect(login(host, { key: "\n" })).rejects.toThrow("No key was given");
    await expect(login(host, { config: "sk-misplaced", key: "k" })).rejects.toThrow(
      /^(?!.*sk-mis).*a, anthropic/,
    );
    expect(await login(host, { key: "sk-new" })).toContain("comes first");
  });
});

describe("editing a config", () => {
  test("a new key replaces the one in the settings", async () => {
    const { host, user, profile } = scratchHost({
      user: configs({ a: remote }),
      answers: ["a", "Change the key", "sk-new"],
    });
    await editConfig(host);
    expect(user).toEqual(configs({ a: keyless }));
    expect((await profile()).apiKey).toBe("sk-new");
  });

  test("a new origin needs a new key, and mends a refused address", async () => {
    const { host, profile, configText } = scratchHost({
      file: configs({ a: { ...remote, base_url: "http://example.com" } }),
      answers: [
        "a",
        "Change the address",
        "example.org",
        "sk-new",
        "a",
        "Change the address",
        "example.org/v2",
      ],
    });
    await editConfig(host);
    await editConfig(host);
    expect(await profile()).toMatchObject({ baseUrl: "https://example.org/v2", apiKey: "sk-new" });
    expect(configText()).not.toContain("sk-");
  });
});

test("removing a config takes it from every layer, with its key and its selection", async () => {
  const { host, load } = scratchHost({
    file: configs({ a: { type: "codex" }, b: remote }, "a"),
    user: configs({ a: keyless }, "a"),
    answers: ["a", false, "a", true],
  });
  await login(host, { config: "a", key: "sk-stored" });
  expect(await removeConfig(host)).toBeUndefined();
  expect(storedSecrets()).toHaveLength(1);
  await removeConfig(host);
  const { apiConfigs, selectedConfig } = await load();
  expect([[...apiConfigs.keys()], selectedConfig, storedSecrets()]).toEqual([["b"], undefined, []]);
});

describe("selecting a config", () => {
  test("by index writes where it takes effect", async () => {
    const { host, load, configText } = scratchHost({
      file: configs({ a: remote }),
      user: configs({ b: remote }),
    });
    await selectConfig(host, { index: 1 });
    expect((await load()).selectedConfig).toBe("b");
    expect(configText()).not.toContain("selectedConfig");
    await selectConfig(host, { index: 0 });
    expect((await load()).selectedConfig).toBe("a");
    await expect(selectConfig(host, { index: 4 })).rejects.toThrow("no config number 5: you have 2");
  });

  test("for one chat drops the old config's model", async () => {
    const { host, load } = scratchHost({ file: configs({ a: remote, b: remote }, "a"), answers: ["b"] });
    const preamble: Record<string, string> = {};
    const set = async (key: string, value: string) => void Object.assign(preamble, { [key]: value });
    await selectConfig(host, { chat: { settings: { model: "of-a" }, set } });
    expect([preamble, (await load()).selectedConfig]).toEqual([{ model: "", selectedConfig: "b" }, "a"]);
  });

  test.each([
    ["UTF-8", (text: string) => Buffer.from(text)],
    ["UTF-16 LE", (text: string) => Buffer.from(text, "utf16le")],
    ["UTF-16 BE", (text: string) => Buffer.from(text, "utf16le").swap16()],
  ])("changes one word of a linked %s file", async (_, encode) => {
    const text = (name: string) =>
      `\ufeff{\r\n// 注\r\n"chatmd.selectedConfig":"${name}","chatmd.apiConfigs":{"a":{},"b":{}},}`;
    const { host, configPath } = scratchHost({ file: encode(text("a")) });
    renameSync(configPath, `${configPath}.real`);
    symlinkSync(`${configPath}.real`, configPath);
    await selectConfig(host, { index: 1 });
    expect(readFileSync(configPath)).toEqual(encode(text("b")));
    expect(lstatSync(configPath).isSymbolicLink()).toBe(true);
  });
});

describe("moving keys out of the settings", () => {
  test("takes written keys from both layers, and leaves variables", async () => {
    const viaEnv = { ...remote, apiKey: envRef("KEY") };
    const { host, user, profile, configText } = scratchHost({
      file: configs({ a: remote, viaEnv }),
      user: configs({ b: { ...remote, apiKey: "sk-b" } }),
    });
    await moveKeysToSecrets(host);
    expect(JSON.parse(configText() ?? "")).toEqual(configs({ a: keyless, viaEnv }));
    expect([user, keysInSettings(host)]).toEqual([configs({ b: keyless }), []]);
    expect((await profile({ profile: "a" })).apiKey).toBe("sk-old");
    expect((await profile({ profile: "b" })).apiKey).toBe("sk-b");
  });

  test("leaves a key that the store did not keep", async () => {
    const { host, configText } = scratchHost({ file: configs({ a: remote }) });
    const secrets = { ...host.secrets, set: async () => {} };
    await expect(moveKeysToSecrets({ ...host, secrets })).rejects.toThrow("did not keep");
    expect(configText()).toContain("sk-old");
  });
});

test("a server is added from a command line or an address", async () => {
  const { host, load } = scratchHost({
    answers: [
      '"C:\\My Tools\\x.exe" --dir="a b" -y',
      "my.tool",
      "tool",
      "https://example.com/mcp",
      "tool",
      "web",
    ],
  });
  await addServer(host);
  await addServer(host);
  expect((await load()).mcpServers).toMatchObject({
    tool: { command: "C:\\My Tools\\x.exe", args: ["--dir=a b", "-y"] },
    web: { transport: "auto", url: "https://example.com/mcp" },
  });
});
