import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Readable } from "node:stream";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { codeOf, Failure } from "../../../common/failure.ts";
import { scrubEnvironment } from "../../../policy/environment.ts";
import type { Channel } from "../connection.ts";
import type { ServerLog } from "../log.ts";
import { serializeMessage, spawn } from "../sdk.ts";
import { strings } from "../strings.ts";
import { isFolder, type StdioConfig, serverFolders } from "./folders.ts";
import { stopTree } from "./process-tree.ts";
import { readMessage } from "./read-message.ts";
import { type Launch, windowsLaunch } from "./windows-launch.ts";

const LONGEST_MESSAGE_MB = 100;

export function stdioChannel(config: StdioConfig, roots: readonly string[], log: ServerLog): Channel {
  log.clear();
  const { cwd, given } = serverFolders(config, roots);
  const transport = new StdioTransport(config, cwd, log);
  // A file server that is told the workspace's roots drops the folders that it was given, in their favour.
  const takesRoots = given.length === 0;
  return { kind: "stdio", transport, takesRoots, closeReason: () => transport.closeReason };
}

/** The library's own transport ends only the child, and so leaves running what `npx` or `uvx` started. */
class StdioTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  closeReason: string | undefined;
  readonly #config: StdioConfig;
  readonly #folder: string;
  readonly #log: ServerLog;
  #running: { readonly child: ChildProcessWithoutNullStreams; readonly closed: Promise<unknown> } | undefined;
  #partialLine = "";
  #stopping: Promise<void> | undefined;

  constructor(config: StdioConfig, folder: string, log: ServerLog) {
    this.#config = config;
    this.#folder = folder;
    this.#log = log;
  }

  async start(): Promise<void> {
    const { command, args } = this.#config;
    if (!isFolder(this.#folder)) throw new Failure(strings.noFolder(this.#folder));
    const { program, env } = launchOf(this.#config);
    if (program === undefined) throw new Failure(strings.noCommand(command));
    const child = spawn(program, args, {
      cwd: this.#folder,
      env,
      detached: process.platform !== "win32",
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    this.#running = { child, closed: new Promise((done) => child.once("close", done)) };
    child.on("exit", (code, signal) => this.#end(strings.exited(String(code ?? signal))));
    child.on("error", (error) =>
      this.#end(codeOf(error) === "ENOENT" ? strings.noCommand(command) : error.message),
    );
    // A broken pipe means that the server has exited, which is reported by itself.
    child.stdin.on("error", () => {});
    // A server that has closed its output can never answer. Its exit, if that follows, says more.
    child.stdout.on("end", () => void this.close());
    readYielding(child.stderr, (text) => this.#log.add(text));
    readYielding(child.stdout, (text) => this.#receive(text));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#running?.child.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    if (!this.#running) return;
    this.#stopping ??= stopTree(this.#running.child, this.#running.closed).then(() => this.onclose?.());
    return this.#stopping;
  }

  #end(reason: string): void {
    this.closeReason ??= reason;
    void this.close();
  }

  #receive(text: string): void {
    const [first, ...others] = text.split("\n");
    const lines = [this.#partialLine + first, ...others];
    this.#partialLine = lines.pop() ?? "";
    if (this.#partialLine.length > LONGEST_MESSAGE_MB * 1e6) {
      this.#partialLine = "";
      this.#end(strings.messageTooLong(LONGEST_MESSAGE_MB));
    }
    let noise = "";
    for (const line of lines) {
      const message = readMessage(line);
      if (message) this.onmessage?.(message);
      else noise += `${line}\n`;
    }
    this.#log.add(noise);
  }
}

function launchOf({ command, env }: StdioConfig): Launch {
  // Desktop VS Code sets this, and it would turn an Electron app that the server starts into Node.
  const { ELECTRON_RUN_AS_NODE, ...inherited } = scrubEnvironment(process.env);
  if (process.platform === "win32") return windowsLaunch(command, inherited, env);
  return { program: command, env: { ...inherited, ...env } };
}

/** One chunk for each turn of the event loop, so that a flood holds up nothing else. */
function readYielding(stream: Readable, read: (text: string) => void): void {
  stream.setEncoding("utf8").on("data", (text: string) => {
    read(text);
    stream.pause();
    setImmediate(() => stream.resume());
  });
}
