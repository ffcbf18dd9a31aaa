import type { RunOutcome } from "../agent/events.ts";
import { splitQueue } from "../chat/queue.ts";
import type { QueueChange } from "../chat/queue-edits.ts";
import { lastTurn } from "../chat/turns.ts";
import { Failure } from "../common/failure.ts";
import { requestBody } from "../providers/client.ts";
import { type ChatFile, checkChatSize } from "../storage/chat-file.ts";
import { realPath } from "../storage/real-path.ts";
import type { McpPool } from "../tools/mcp/pool.ts";
import { readChat } from "./chat-settings.ts";
import type { Host } from "./host.ts";
import { meansFor } from "./means.ts";
import { changeQueue, type Running } from "./queue.ts";
import { runChat } from "./run-chat.ts";
import type { Overrides, RunOptions } from "./run-options.ts";
import { createServices } from "./services.ts";
import { loadSettings } from "./settings/load.ts";
import { assess, type Shared } from "./situation.ts";
import { strings } from "./strings.ts";

export type { Overrides, RunOptions };

export interface Engine {
  /** Holds the chat's lock until the model is done. An expected fault rejects with a `Failure`. */
  run(file: ChatFile, options: RunOptions): Promise<RunOutcome>;
  /**
   * Changes the messages that wait in a chat, through its run if it has one. The links of a new message are
   * absolute paths. `paused`: nothing will take the queue up until a run is started.
   */
  changeQueue(file: ChatFile, change: QueueChange): Promise<"running" | "paused">;
  /** The body of the request that this chat would send next. */
  nextRequest(path: string, text: string, overrides: Overrides): Promise<string>;
  /** With the servers of the current settings. */
  mcp(): Promise<McpPool>;
  /** Ends MCP servers and background commands. */
  dispose(): Promise<void>;
}

export function createEngine(host: Host): Engine {
  const services = createServices(host);
  const running = new Map<string, Running>();
  const shared: Shared = {
    host,
    services,
    runChat: (file, options) => runChat(shared, running, file, options),
  };

  async function nextRequest(path: string, text: string, overrides: Overrides): Promise<string> {
    checkChatSize(path, text.length);
    const chat = splitQueue(readChat(text)).active;
    if (!lastTurn(chat)) throw new Failure(strings.nothingToAsk);
    const { onEvent = (): void => {} } = overrides;
    const options = { ...overrides, onEvent, dry: true, signal: new AbortController().signal };
    const means = await meansFor(await assess(shared, realPath(path), chat, options));
    return requestBody(means.profile, (await means.prompt(chat)).request, means.quirks);
  }

  return {
    run: shared.runChat,
    changeQueue: (file, change) => changeQueue(running, file, change),
    nextRequest,
    mcp: async () => services.mcp(await loadSettings(host)),
    dispose: services.dispose,
  };
}
