import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject } from "../support/cli.ts";
import { says } from "../support/model-server.ts";
import { npmServer } from "../support/project.ts";

const RUN = ["run", "a.chat.md"];

test.each(["check", "config"])("%s names a mistyped selection and a broken config", async (command) => {
  const apiConfigs = { old: { type: "claude-code" } };
  const project = await cliProject({ settings: { apiConfigs, selectedConfig: "odl" } });
  expect((await project.chatmd([command])).stderr).toMatch(/no config named "odl".*\n.*claude-code/);
});

test("login keeps a piped key out of the settings, and run uses it", async () => {
  const project = await cliProject({ script: [says("Hi")], server: { key: "piped-key" } });
  project.configure({
    apiConfigs: { chat: { type: "openai", base_url: project.server.url, model_name: "m" } },
  });
  expect((await project.chatmd(["login", "chat"], { input: "piped-key\n" })).code).toBe(0);
  expect((await project.chatmd([...RUN, "-m", "Go"])).stdout).toBe("Hi\n");
  expect(readFileSync(join(project.home, ".config/chatmd/config.json"), "utf8")).not.toContain("piped-key");
});

test("with nothing configured, run uses a key from the environment and says which", async () => {
  const project = await cliProject({ script: [says("Hi")], server: { key: "from-env" } });
  writeFileSync(join(project.home, ".config/chatmd/config.json"), "{}");
  const env = { ANTHROPIC_API_KEY: "from-env", ANTHROPIC_BASE_URL: project.server.url };
  const { stdout, stderr } = await project.chatmd([...RUN, "-m", "Go"], { env });
  expect([stdout, stderr]).toEqual(["Hi\n", expect.stringContaining("ANTHROPIC_API_KEY")]);
});

test("models, mcp, explain and permissions report what is set up", async () => {
  const settings = { mcpServers: { all: npmServer("everything") }, rules: { deny: ["run:git clean"] } };
  const project = await cliProject({ settings });
  const printed = async (...args) => (await project.chatmd(args)).stdout;
  expect(await printed("models")).toContain("test-model");
  expect(await printed("mcp")).toMatch(/all.*stdio.*echo/s);
  expect(await printed("mcp", "prompt", "all", "args-prompt", "city=Oslo")).toContain("Oslo");
  expect(JSON.parse(await printed("explain", "--json", "git", "push", "-f"))).toMatchObject({
    class: "dangerous",
    verdict: "ask",
  });
  expect(JSON.parse(await printed("explain", "git clean -fd", "--json"))).toMatchObject({ verdict: "deny" });
  expect(await printed("permissions")).toMatch(/\[review\].*deny run:git clean/s);
});

test.each(["explain ls", "permissions"])("%s says that an unknown setting has no effect", async (line) => {
  const { chatmd } = await cliProject({ settings: { permissions: { deny: ["run:ls"] } } });
  expect((await chatmd(line.split(" "))).stderr).toContain("chatmd.permissions is not a setting");
});

test("models --cached contacts nobody, even before the first list", async () => {
  const { chatmd } = await cliProject();
  const ids = async (...flags) =>
    JSON.parse((await chatmd(["models", "--json", ...flags])).stdout).models.map(({ id }) => id);
  expect(await ids("--cached")).toEqual(["local-model"]);
  await ids();
  expect(await ids("--cached")).toContain("test-model");
});
