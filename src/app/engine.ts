import type { RunEvent, RunOutcome } from "../agent/events.ts";
import type { Model } from "../agent/run.ts";
import { lastTurn } from "../chat/turns.ts";
import { Failure } from "../common/failure.ts";
import type { Mode, Preset } from "../common/modes.ts";
import { requestBody } from "../providers/client.ts";
import { type ChatFile, checkChatSize } from "../storage/chat-file.ts";
import { realPath } from "../storage/real-path.ts";
import type { McpPool } from "../tools/mcp/pool.ts";
import { readChat } from "./chat-settings.ts";
import type { Host } from "./host.ts";
import { meansFor } from "./means.ts";
import { runChat } from "./run-chat.ts";
import { createServices } from "./services.ts";
import { loadSettings } from "./settings/load.ts";
import { assess } from "./situation.ts";
import { strings } from "./strings.ts";

/** Choices for one run, above the preamble and the settings. */
export interface Overrides {
  readonly mode?: Mode;
  readonly preset?: Preset;
  readonly profile?: string;
  readonly onEvent?: (event: RunEvent) => void;
}

export interface RunOptions extends Overrides {
  readonly signal: AbortSignal;
  readonly onEvent: (event: RunEvent) => void;
  /** Added as a user turn first. The text is literal; only `attachments` (absolute paths) bring files. */
  readonly message?: { readonly text: string; readonly attachments: readonly string[] };
  /** Go on with the last reply even if it looks finished. */
  readonly resume?: boolean;
  /** Switches the chat to Agent mode, and asks for its plan to be carried out. */
  readonly executePlan?: boolean;
  /** Answers in place of the configured model. */
  readonly model?: Model;
}

export interface Engine {
  /** Holds the chat's lock until the model is done. An expected fault rejects with a `Failure`. */
  run(file: ChatFile, options: RunOptions): Promise<RunOutcome>;
  /** The body of the request that this chat would send next. */
  nextRequest(path: string, text: string, overrides: Overrides): Promise<string>;
  /** With the servers of the current settings. */
  mcp(): Promise<McpPool>;
  /** Ends MCP servers and background commands. */
  dispose(): Promise<void>;
}

export function createEngine(host: Host): Engine {
  const services = createServices(host);

  async function nextRequest(path: string, text: string, overrides: Overrides): Promise<string> {
    checkChatSize(path, text.length);
    const chat = readChat(text);
    if (!lastTurn(chat)) throw new Failure(strings.nothingToAsk);
    const { onEvent = (): void => {} } = overrides;
    const options = { ...overrides, onEvent, dry: true, signal: new AbortController().signal };
    const means = await meansFor(await assess(host, services, realPath(path), chat, options));
    return requestBody(means.profile, (await means.prompt(chat)).request, means.quirks);
  }

  return {
    run: (file, options) => runChat(host, services, file, options),
    nextRequest,
    mcp: async () => services.mcp(await loadSettings(host)),
    dispose: services.dispose,
  };
}
