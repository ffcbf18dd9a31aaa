import { describe, expect, test } from "vitest";
import { SettingsFailure } from "../../../src/common/failure.ts";
import { configs, envRef, scratchHost } from "../../support/settings.ts";

test("with no settings, the defaults hold", async () => {
  expect(await scratchHost().load()).toMatchObject({
    ...{ preset: "review", rules: { allow: [], ask: [], deny: [] }, language: "auto", maxTokens: 8000 },
    ...{ assetsPath: "cmdassets", autoSaveAfterStreaming: true, bridgedTools: [], warnings: [] },
  });
});

test("VS Code's settings beat config.json; configs and servers merge by name, and rules add up", async () => {
  const settings = await scratchHost({
    file: {
      ...configs({ a: { type: "openai" }, b: { type: "openai" } }),
      "chatmd.mcpServers": { x: { command: "file-x" }, y: { command: "file-y", args: ["old"] } },
      "chatmd.maxTokens": 1,
      "chatmd.preset": "ask",
      "chatmd.rules": { deny: ["run:rm"] },
    },
    user: {
      ...configs({ b: { type: "anthropic" } }),
      "chatmd.mcpServers": { y: { command: "editor-y" } },
      "chatmd.maxTokens": 2,
      "chatmd.rules": { deny: ["run:dd"], allow: ["run:make"] },
    },
  }).load();
  expect(settings).toMatchObject({
    maxTokens: 2,
    preset: "ask",
    rules: { deny: ["run:rm", "run:dd"], allow: ["run:make"] },
    mcpServers: { x: { command: "file-x" }, y: { command: "editor-y", args: [] } },
  });
  expect([...settings.apiConfigs.values()].map((it) => it.value)).toEqual([
    { type: "openai" },
    { type: "anthropic" },
  ]);
});

describe("config.json as people save it", () => {
  const block = '// 注释\n"editor.tabSize": 2,\n"[go]": {"a": 1},\n"chatmd.assetsPath": "资料", /* x */\n';
  const text = `{\n${block}}\n`;
  test.each([
    ["comments, other extensions' keys, trailing comma", text],
    ["a block with no braces", block],
    ["CRLF", text.replaceAll("\n", "\r\n")],
    ["BOM", `\ufeff${text}`],
    ["UTF-16 LE", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("%s", async (_, file) => {
    expect(await scratchHost({ file }).load()).toMatchObject({ assetsPath: "资料", warnings: [] });
  });

  test.each(["", "\n", "// nothing yet"])("%j sets nothing", async (file) => {
    expect(await scratchHost({ file }).load()).toMatchObject({ preset: "review", warnings: [] });
  });
});

test.each([
  ['{\n"a": "sk-secret"\n"b": 1}', /config\.json, line 3: this is not valid JSON(?!.*sk-secret)/],
  ["[]", /must be an object/],
  [Buffer.from('{"a": "\xe9"}', "latin1"), /Save it as UTF-8/],
  [{ "chatmd.maxTokens": "lots" }, /chatmd\.maxTokens is "lots"/],
  [{ "chatmd.apiConfigs": "sk-secret" }, /chatmd\.apiConfigs must be an object(?!.*sk-secret)/],
  [{ "chatmd.preset": "asks" }, /chatmd\.preset is "asks"\. Use one of: ask, review, autopilot, full/],
  [{ "chatmd.rules": { deny: ["git push"] } }, /config\.json: .*"git push" must start with run:/],
  [{ "chatmd.rules": { denny: ["run:rm"] } }, /chatmd\.rules\.denny is not a setting/],
  [{ "chatmd.rules": { deny: "run:rm" } }, /chatmd\.rules\.deny must be a list/],
  [{ "chatmd.rules": ["run:rm"] }, /chatmd\.rules must be an object/],
  [{ "chatmd.rules.deny": ["run:rm"] }, /chatmd\.rules\.deny is not a setting/],
  [{ preset: "ask" }, /Write chatmd\.preset/],
  [{ chatmd: { preset: "ask" } }, /such as "chatmd\.preset"/],
  [
    '{"chatmd.rules": {"deny": ["run:rm"]},\n"chatmd.rules": {}}',
    /line 2: chatmd\.rules is set a second time/,
  ],
  ['{"chatmd.rules": {"deny": ["run:rm"], "deny": []}}', /deny is set a second time/],
])("a fault stops the run and says where (%#)", async (file, message) => {
  const loading = scratchHost({ file }).load();
  await expect(loading).rejects.toThrow(message);
  await expect(loading).rejects.toBeInstanceOf(SettingsFailure);
});

test("an unknown key warns, but chat.md's own and empty values do not", async () => {
  const file = {
    "chatmd.maxToken": 5,
    "chatmd.cliPath": "x",
    "chatmd.maxTokens": 0,
    "chatmd.reasoningEffort": null,
  };
  const settings = await scratchHost({ file }).load();
  expect(settings.warnings).toEqual([expect.stringContaining("chatmd.maxToken is not a setting")]);
  expect(settings.maxTokens).toBe(8000);
});

test("messages follow the language setting, else the host's locale", async () => {
  const { profile } = scratchHost({ file: { "chatmd.language": "zh-CN", ...configs({}, "x") } });
  await expect(profile()).rejects.toThrow("没有名为“x”的配置");
  const { host, load } = scratchHost({ file: { "chatmd.preset": "x" } });
  Object.assign(host, { locale: "zh-cn" });
  await expect(load()).rejects.toThrow("请改用以下之一");
});

test("a broken server is reported by name and harms no other", async () => {
  const { load, root, home } = scratchHost({
    env: { SET: "value" },
    file: {
      "chatmd.mcpServers": {
        local: {
          command: "~/bin/x",
          args: [`\${workspaceFolder}`, `\${FOR_THE_SHELL}`],
          env: { A: envRef("SET"), N: 1 },
        },
        remote: { url: "https://example.com/mcp", headers: { Authorization: `Bearer ${envRef("SET")}` } },
        off: { command: 5, disabled: true },
        unset: { command: "x", env: { A: envRef("NOT_SET") } },
        plain: { url: "http://example.com/mcp" },
        empty: {},
        text: "npx x",
      },
    },
  });
  const { mcpServers, mcpProblems } = await load();
  expect(mcpServers).toEqual({
    local: {
      transport: "stdio",
      command: `${home}/bin/x`,
      args: [root, `\${FOR_THE_SHELL}`],
      env: { A: "value", N: "1" },
    },
    remote: { transport: "auto", url: "https://example.com/mcp", headers: { Authorization: "Bearer value" } },
  });
  expect(mcpProblems).toEqual({
    unset: expect.stringContaining("NOT_SET is not set"),
    plain: expect.stringContaining("plain HTTP to example.com"),
    empty: expect.stringContaining("needs a command or a url"),
    text: expect.stringContaining("must be an object"),
  });
});
