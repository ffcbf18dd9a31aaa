import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { codeOf, Failure } from "../../common/failure.ts";
import { expandHome } from "../../common/paths.ts";
import type { McpServerConfig } from "../../config/mcp-server.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import type { ServerLog } from "./log.ts";
import { deserializeMessage, serializeMessage, spawn } from "./sdk.ts";
import { strings } from "./strings.ts";
import { within } from "./waiting.ts";

type StdioConfig = Extract<McpServerConfig, { transport: "stdio" }>;

const GRACE_MS = 300;
const LONGEST_MESSAGE_MB = 100;

/** The library's own transport ends only the child, and so leaves running what `npx` or `uvx` started. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone. */
  ending: string | undefined;
  readonly #config: StdioConfig;
  readonly #folder: string;
  readonly #log: ServerLog;
  #stop = async (): Promise<void> => {};
  #child: ChildProcessWithoutNullStreams | undefined;

  constructor(config: StdioConfig, roots: readonly string[], log: ServerLog) {
    this.#config = config;
    this.#folder = resolve(roots[0] ?? homedir(), expandHome(config.cwd ?? ".", homedir()));
    this.#log = log;
  }

  /** A file server that is told the workspace's roots drops the folders that it was given, in their favour. */
  get takesRoots(): boolean {
    return !this.#config.args.some((arg) => isFolder(resolve(this.#folder, expandHome(arg, homedir()))));
  }

  async start(): Promise<void> {
    const { command, args, env } = this.#config;
    if (!isFolder(this.#folder)) throw new Failure(strings.noFolder(this.#folder));
    const child = spawn(expandHome(command, homedir()), args, {
      cwd: this.#folder,
      env: { ...scrubEnvironment(process.env), ...env },
      detached: process.platform !== "win32",
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    this.#child = child;
    this.#supervise(child);
    // A broken pipe means that the server has exited, which is reported by itself.
    child.stdin.on("error", () => {});
    readInTurn(child.stderr, (text) => this.#log.add(text));
    let partial = "";
    readInTurn(child.stdout, (text) => {
      const [first = "", ...others] = text.split("\n");
      const lines = [partial + first, ...others];
      partial = lines.pop() ?? "";
      this.#receive(lines);
      if (partial.length <= LONGEST_MESSAGE_MB * 1e6) return;
      partial = "";
      this.ending ??= strings.messageTooLong(LONGEST_MESSAGE_MB);
      void this.close();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    return this.#stop();
  }

  #supervise(child: ChildProcessWithoutNullStreams): void {
    const drained = new Promise((done) => child.once("close", done));
    this.#stop = once(async () => {
      child.stdin.end();
      await stopTree(child, drained);
      child.stdout.destroy();
      child.stderr.destroy();
      this.onclose?.();
    });
    const ended = (reason: string): void => {
      this.ending ??= reason;
      void this.close();
    };
    child.on("exit", (code, signal) => ended(strings.exited(String(code ?? signal))));
    child.on("error", (error) =>
      ended(codeOf(error) === "ENOENT" ? strings.noCommand(this.#config.command) : error.message),
    );
  }

  #receive(lines: readonly string[]): void {
    const noise: string[] = [];
    for (const line of lines) {
      const message = readMessage(line);
      if (message) this.onmessage?.(message);
      else noise.push(`${line}\n`);
    }
    this.#log.add(noise.join(""));
  }
}

function readMessage(line: string): JSONRPCMessage | undefined {
  try {
    return line.includes('"jsonrpc"') ? deserializeMessage(line) : undefined;
  } catch {
    return undefined;
  }
}

/** One chunk for each turn of the event loop, so that a flood holds up nothing else. */
function readInTurn(stream: Readable, read: (text: string) => void): void {
  stream.setEncoding("utf8").on("data", (text: string) => {
    read(text);
    stream.pause();
    setImmediate(() => stream.resume());
  });
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function once(work: () => Promise<void>): () => Promise<void> {
  let outcome: Promise<void> | undefined;
  return () => (outcome ??= work());
}

async function stopTree(child: ChildProcessWithoutNullStreams, drained: Promise<unknown>): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    try {
      if (child.pid && process.platform === "win32") spawn("taskkill", ["/pid", `${child.pid}`, "/t", "/f"]);
      else if (child.pid) process.kill(-child.pid, signal);
    } catch {}
    await within(GRACE_MS, drained);
  }
}
