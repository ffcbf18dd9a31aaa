import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.ts";

async function discoverAmong(servers: Record<number, string[] | "silent">) {
  const isolate = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const script = [process.execPath, "--import", "tsx", join(import.meta.dirname, "settings-isolated.ts")];
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const { stdout } = await promisify(execFile)("unshare", [...isolate, ...script, JSON.stringify(servers)], {
    env,
  });
  return JSON.parse(stdout);
}

test.each([
  ["Ollama", 11434],
  ["LM Studio", 1234],
  ["llama.cpp", 8080],
])("%s is found on its default port, and named", async (label, port) => {
  expect(await discoverAmong({ [port]: ["nomic-embed-text", "qwen3"] })).toEqual({
    baseUrl: `http://127.0.0.1:${port}/v1`,
    model: "qwen3",
    notices: [expect.stringContaining(`qwen3 from ${label}`)],
  });
});

test("a port that never answers, or a server with no model, is passed over", async () => {
  expect(await discoverAmong({ 11434: "silent", 1234: [], 8080: ["tiny"] })).toMatchObject({ model: "tiny" });
});

test("with nothing to find, the failure says how to add a model", async () => {
  expect(await discoverAmong({})).toEqual({
    noModel: true,
    message: expect.stringContaining("chatmd login"),
  });
});
