import type { RunOutcome } from "../agent/events.ts";
import type { RunDependencies } from "../agent/run.ts";
import type { Chat } from "../chat/parse.ts";
import { splitQueue } from "../chat/queue.ts";
import type { QueueChange } from "../chat/queue-edits.ts";
import { lastTurn } from "../chat/turns.ts";
import type { ToolSpec } from "../common/content.ts";
import { Failure } from "../common/failure.ts";
import { requestBody } from "../providers/client.ts";
import { type ChatFile, checkChatSize } from "../storage/chat-file.ts";
import { realPath } from "../storage/real-path.ts";
import type { McpPool } from "../tools/mcp/pool.ts";
import { readChat } from "./chat-settings.ts";
import type { Host } from "./host.ts";
import type { LockHolders } from "./lock-holders.ts";
import { changeQueue } from "./queue.ts";
import { runChat } from "./run-chat.ts";
import { type EngineContext, loadRunContext } from "./run-context.ts";
import { wireDependencies } from "./run-dependencies.ts";
import type { Overrides, RunOptions } from "./run-options.ts";
import { createServices } from "./services.ts";
import { loadSettings } from "./settings/load.ts";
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
  /** The tools that this chat would be offered. */
  tools(path: string, chat: Chat): Promise<readonly ToolSpec[]>;
  /** With the servers of the current settings. */
  mcp(): Promise<McpPool>;
  /** Ends MCP servers and background commands. */
  dispose(): Promise<void>;
}

export function createEngine(host: Host): Engine {
  const services = createServices(host);
  const holders: LockHolders = new Map();
  const engine: EngineContext = {
    host,
    services,
    runChat: (file, options) => runChat(engine, holders, file, options),
  };

  async function dryDependencies(path: string, chat: Chat, overrides: Overrides): Promise<RunDependencies> {
    const { onEvent = (): void => {} } = overrides;
    const options = { ...overrides, onEvent, dry: true, signal: new AbortController().signal };
    return wireDependencies(await loadRunContext(engine, realPath(path), chat, options));
  }

  async function nextRequest(path: string, text: string, overrides: Overrides): Promise<string> {
    checkChatSize(path, text.length);
    const chat = splitQueue(readChat(text)).active;
    if (!lastTurn(chat)) throw new Failure(strings.nothingToAsk);
    const dependencies = await dryDependencies(path, chat, overrides);
    return requestBody(dependencies.profile, (await dependencies.prompt(chat)).request, dependencies.quirks);
  }

  return {
    run: engine.runChat,
    changeQueue: (file, change) => changeQueue(holders, file, change),
    nextRequest,
    tools: async (path, chat) => (await (await dryDependencies(path, chat, {})).tools(chat)).offered,
    mcp: async () => services.mcp(await loadSettings(host)),
    dispose: services.dispose,
  };
}
