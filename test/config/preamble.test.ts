import { expect, test } from "vitest";
import { SettingsFailure } from "../../src/common/failure.ts";
import { readPreamble } from "../../src/config/preamble.ts";

const read = (...pairs: [string, string][]) =>
  readPreamble(pairs.map(([key, value], index) => ({ key, value, line: index + 1 })));

test("every key gets its type", () => {
  const written = {
    ...{ selectedConfig: "Work", model: "Qwen3:8B", reasoningEffort: "High", openaiApi: "chat" },
    ...{ maxTokens: "4096", maxThinkingTokens: "0", mode: "plan", title: "42", pinned: "True" },
    ...{ archived: "false", skills: "a, b，c,", mcpOff: "git,fs.write" },
  };
  expect(read(...Object.entries(written))).toEqual({
    ...{ selectedConfig: "Work", model: "Qwen3:8B", reasoningEffort: "high", openaiApi: "chat" },
    ...{ maxTokens: 4096, maxThinkingTokens: 0, mode: "plan", title: "42", pinned: true },
    ...{ archived: false, skills: ["a", "b", "c"], mcpOff: ["git", "fs.write"] },
  });
});

test("permissions, unknown keys and empty values have no effect", () => {
  const keys = ["preset", "rules", "headers", "mcpServers", "assetsPath", "__proto__", "constructor"];
  expect(read(...keys.map((key): [string, string] => [key, "full"]), ["model", ""])).toEqual({});
});

test.each(["type", "apiKey", "base_url", "model_name", "apiConfigs"])("%s is refused, unquoted", (key) => {
  expect(() => read([key, "sk-secret"])).toThrow(SettingsFailure);
  expect(() => read([key, "sk-secret"])).toThrow(new RegExp(`^Line 1 of the chat: ${key} (?!.*sk-secret)`));
});

test.each([
  ["maxTokens", "8k", 'maxTokens is "8k". Write a plain number'],
  ["maxTokens", "8,000", 'maxTokens is "8,000". Write a plain number'],
  ["maxTokens", "0", "maxTokens is 0. Use 1 or more."],
  ["mode", "plna", 'mode is "plna". Use one of: chat, plan, agent.'],
  ["pinned", "yes", 'pinned is "yes". Use one of: true, false.'],
])("%s = %s names the line, the value and the fix", (key, value, message) => {
  expect(() => read(["title", "x"], [key, value])).toThrow(`Line 2 of the chat: ${message}`);
});
