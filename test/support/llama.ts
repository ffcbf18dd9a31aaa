import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { tinyModel } from "./tiny-model.js";

export type Llama = Awaited<ReturnType<typeof startLlama>>;

/** Starts `llama-server` from PATH on loopback. tiny-model.js tells how its model answers. */
export async function startLlama(flags: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "chatmd-llama-"));
  const file = join(folder, "tiny.gguf");
  writeFileSync(file, tinyModel());
  const port = await freePort();
  const address = ["--host", "127.0.0.1", "--port", String(port)];
  const tuning = ["--alias", "tiny", "--jinja", "-c", "131072", "-np", "1", "-t", "1"];
  const child = spawn("llama-server", ["-m", file, ...address, ...tuning, ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
  child.on("error", (error) => (log = `${error.message}. Install llama.cpp and put it on PATH.`));
  const closed = new Promise((resolve) => child.on("close", resolve));
  const kill = () => void child.kill("SIGKILL");
  process.once("exit", kill);

  async function close() {
    process.off("exit", kill);
    kill();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  }

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null) {
      await close();
      throw new Error(`llama-server did not start: ${log}`);
    }
    await setTimeout(50);
  }
  return { url: `${origin}/v1`, model: "tiny", close };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
