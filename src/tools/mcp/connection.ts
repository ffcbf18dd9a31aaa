import type { Client, Tool as ServerTool, Transport } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../common/abort.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import type { JsonObject } from "../../common/json.ts";
import type { ToolLists } from "../../config/mcp-server.ts";
import { matchesName } from "../../policy/path-matching.ts";
import type { Catalog, Dialect, ListedTool } from "./catalog.ts";
import { answerElicitation } from "./elicitation.ts";
import { ConnectionLost, Refused } from "./faults.ts";
import { SdkHttpError, SseError, UrlElicitationRequiredError } from "./sdk.ts";
import type { Target } from "./server.ts";
import { strings } from "./strings.ts";
import { failAfter } from "./waiting.ts";

/** A first `npx` or `uvx` start downloads the server. */
const START_LIMIT_S = 120;

/** A transport of the library's, and what we know about it beyond that. */
export interface Channel {
  readonly kind: Dialect["transport"];
  readonly transport: Transport;
  /** Whether the server is told the workspace's folders. */
  readonly takesRoots?: boolean;
  /** Why the other end is gone, where that is known. */
  closeReason?(): string | undefined;
  endSession?(): Promise<void>;
  /** A better error than the library's, where the transport knows one. */
  explain?(error: unknown): Failure | undefined;
}

/** One conversation with a server, whose every fault is a `Failure`. */
export class Connection {
  /** Undefined while it is open. */
  closeReason: string | undefined;
  readonly #target: Target;
  readonly #client: Client;
  readonly #channel: Channel;

  constructor(target: Target, client: Client, channel: Channel) {
    this.#target = target;
    this.#client = client;
    this.#channel = channel;
    client.onclose = () => {
      this.closeReason ??= channel.closeReason?.() ?? strings.connectionLost;
    };
  }

  get revision(): string | undefined {
    return this.#client.getNegotiatedProtocolVersion();
  }

  async open(signal: AbortSignal): Promise<void> {
    const timeout = START_LIMIT_S * 1000;
    const opening = this.request((client) => client.connect(this.#channel.transport, { timeout }));
    await failAfter(timeout, unlessAborted(opening, signal), strings.noAnswer(START_LIMIT_S));
    // The library would reopen a broken event stream as a new session, and leave its calls waiting for ever.
    this.#client.onerror = (error) => void (error instanceof SseError && this.#drop());
  }

  async request<T>(send: (client: Client) => Promise<T>): Promise<T> {
    try {
      return await send(this.#client);
    } catch (error) {
      if (!(error instanceof UrlElicitationRequiredError)) throw this.#explain(error);
      const outcomes: string[] = [];
      for (const visit of error.elicitations) {
        const { action } = await answerElicitation(this.#target, visit);
        outcomes.push(`${visit.message} (${action === "accept" ? "opened for the user" : "not opened"})`);
      }
      throw new Failure(`The user must first finish a step in the browser: ${outcomes.join("; ")}`);
    }
  }

  async catalog(): Promise<Catalog> {
    const { tools } = await this.request((client) => client.listTools(undefined, { cacheMode: "bypass" }));
    const { prompts, resources } = this.#client.getServerCapabilities() ?? {};
    return {
      dialect: {
        transport: this.#channel.kind,
        greeting: this.#client.getProtocolEra() === "modern" ? "discover" : "initialize",
      },
      tools: tools
        // A tool that runs only as a task cannot be called.
        .filter((tool) => tool.execution?.taskSupport !== "required")
        .filter(({ name }) => isSwitchedOn(name, this.#target.config.toolLists))
        .map(listedTool)
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
      hasPrompts: prompts !== undefined,
      hasResources: resources !== undefined,
    };
  }

  async close(): Promise<void> {
    if (this.closeReason === undefined) {
      this.closeReason = strings.stopped;
      await this.#channel.endSession?.();
    }
    await this.#channel.transport.close();
  }

  #drop(): void {
    this.closeReason ??= strings.connectionLost;
    void this.close();
  }

  #explain(error: unknown): Failure {
    const sessionExpired = this.#channel.transport.sessionId !== undefined && isUnknownSession(error);
    if (sessionExpired) this.#drop();
    const known = causes(error).find((cause) => cause instanceof Failure) ?? this.#channel.explain?.(error);
    if (known && !sessionExpired) return known;
    // A refused greeting closes the connection too, but the refusal says more.
    const closeReason = this.revision === undefined ? this.#channel.closeReason?.() : this.closeReason;
    if (closeReason) return new ConnectionLost(closeReason);
    return new Refused(isSchemaError(error) ? strings.unreadableAnswer : messageOf(error));
  }
}

/** The library's words for this are pages of schema paths, and do not say that the server did answer. */
function isSchemaError(error: unknown): boolean {
  return (
    error instanceof Error && (error.name === "ZodError" || error.message.startsWith("Invalid result for"))
  );
}

function causes(error: unknown): unknown[] {
  return error instanceof Error ? [error, ...causes(error.cause)] : [];
}

/** The specification says 404, and the reference servers answer 400. */
function isUnknownSession(error: unknown): boolean {
  return error instanceof SdkHttpError && [400, 404].includes(error.status);
}

function isSwitchedOn(name: string, lists: ToolLists | undefined): boolean {
  const isIn = (list: readonly string[]): boolean => list.some((pattern) => matchesName(pattern, name));
  return !lists || (lists.only.every(isIn) && !isIn(lists.except));
}

function listedTool(tool: ServerTool): ListedTool {
  return {
    name: tool.name,
    description: tool.description ?? tool.title ?? "",
    // OpenAI refuses an object schema with no `properties`.
    inputSchema: { ...tool.inputSchema, properties: tool.inputSchema.properties ?? {} } as JsonObject,
    readOnly: tool.annotations?.readOnlyHint === true,
  };
}
