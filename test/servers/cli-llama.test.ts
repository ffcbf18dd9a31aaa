import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CLI, cliEnvironment, cliProject } from "../support/cli.ts";
import { type Llama, startLlama } from "../support/llama.ts";
import { configsFor, npmServer, PROTOCOLS } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";

const SENTENCE = "Hello, 你好世界 🌍";

let llama: Llama;
beforeAll(async () => {
  llama = await startLlama();
});
afterAll(() => llama.close());

test("one chat calls a tool and gets its answer from llama-server on each protocol in turn", async () => {
  const project = await cliProject({ settings: { apiConfigs: configsFor(llama.url), preset: "full" } });
  // The tiny model calls the tool whose name sorts first.
  project.configure({ mcpServers: { a: npmServer("filesystem", project.root) } });
  for (const profile of PROTOCOLS) {
    const { code, stdout } = await project.chatmd([
      "run",
      "a.chat.md",
      "-m",
      "CALL_TOOL",
      "--profile",
      profile,
    ]);
    expect([code, stdout]).toEqual([0, `${SENTENCE}\n`]);
    expect(project.blocks().slice(-4)).toMatchObject([
      { role: "assistant", calls: [{ name: "a.create_directory", arguments: { path: "你好🌍" } }] },
      { role: "tool_execute", text: expect.stringContaining("Successfully created directory") },
      { role: "assistant", text: SENTENCE },
      { role: "user", text: "" },
    ]);
  }
  expect(project.text().match(/ in=\d+ /g)).toHaveLength(6);
});

test("the first start, with no model anywhere, plays the replay", async () => {
  const home = scratchFolder();
  const isolated = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, CLI, "demo"];
  const env = { ...cliEnvironment(home), TMPDIR: scratchFolder() };
  const { stdout, stderr } = await promisify(execFile)("unshare", isolated, { env });
  expect(stderr).toMatch(/This is a replay.*FAIL.*\nok\n.*To add a model/s);
  expect(stdout).toContain("the check passes");
});
