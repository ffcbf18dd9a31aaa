import { spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, cliEnvironment } from "../support/cli.ts";
import { scratchHost } from "../support/settings.ts";

const chatmd = ({ root, home }, args, stdout = "pipe") =>
  spawnSync(process.execPath, [CLI, ...args], {
    cwd: root,
    env: cliEnvironment(home),
    stdio: ["ignore", stdout, "pipe"],
    encoding: "utf8",
  });

test("mcp names a declined server, and how to be asked again", async () => {
  const files = { ".mcp.json": JSON.stringify({ mcpServers: { s: { command: "x" } } }) };
  const scratch = scratchHost({ files, answers: [false] });
  await scratch.load();
  const { stdout, stderr } = chatmd(scratch, ["mcp"]);
  expect([stdout, stderr]).toEqual(["", expect.stringMatching(/mcpServers\.s.*declined.*config workspace/)]);
});

test.skipIf(!existsSync("/dev/full"))("output to a full disk fails in one line", () => {
  const full = openSync("/dev/full", "w");
  const { status, stderr } = chatmd(scratchHost(), ["explain", "ls"], full);
  closeSync(full);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^chatmd: Cannot write the output: ENOSPC.*\n$/),
  ]);
});
