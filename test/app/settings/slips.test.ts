// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the settings' own variables.
import { lstatSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeUserSetting } from "../../../src/app/settings/write.ts";
import { settingsProblems } from "../../../src/config/problems.ts";
import { configs, scratchHost } from "../../support/settings.ts";

const problemsOf = async (options) => settingsProblems(await scratchHost(options).load());

test.each([
  configs({ a: { type: "openai", apiKey: "${MY_KEY}" } }),
  configs({ a: { type: "openai", apiKey: "$MY_KEY" } }),
  configs({ a: { type: "openai", headers: { Authorization: "Bearer ${MY_KEY}" } } }),
  { "chatmd.mcpServers": { s: { url: "https://example.com", headers: { Key: "${MY_KEY}" } } } },
])("a variable with no env: is pointed out in %j", async (file) => {
  expect(await problemsOf({ file })).toEqual([expect.stringContaining("write ${env:MY_KEY}")]);
});

test.each([{ servers: {} }, { mcp: { servers: {} } }, { "mcp.servers": {} }])(
  "%j is pointed out in config.json, and left to VS Code in its own settings",
  async (block) => {
    expect(await problemsOf({ file: block })).toEqual([expect.stringContaining("Write chatmd.mcpServers")]);
    expect(await problemsOf({ user: block })).toEqual([]);
  },
);

test("a config.json that links to nothing yet stays a link", async () => {
  const { host, home, configPath } = scratchHost({ file: {} });
  rmSync(configPath);
  symlinkSync("../../dotfiles/chatmd.json", configPath);
  await writeUserSetting(host, "preset", "ask");
  expect(lstatSync(configPath).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(home, "dotfiles/chatmd.json"), "utf8")).toContain('"ask"');
});
