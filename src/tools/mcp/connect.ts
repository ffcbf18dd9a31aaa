import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { Client } from "@modelcontextprotocol/client";
import type { McpServerConfig } from "../../config/mcp-server.ts";
import type { Dialect } from "./catalog.ts";
import { type Channel, Connection } from "./connection.ts";
import { answerElicitation } from "./elicitation.ts";
import { Refused } from "./faults.ts";
import { httpChannel } from "./http/channel.ts";
import { LenientClient } from "./lenient-client.ts";
import type { ServerLog } from "./log.ts";
import type { Target } from "./server.ts";
import { stdioChannel } from "./stdio/channel.ts";

interface ConnectOptions {
  readonly log: ServerLog;
  /** What worked last time. */
  readonly dialect: Dialect | undefined;
  /** Gives up on a start. */
  readonly signal: AbortSignal;
  onToolsChanged(): void;
}

/** After this long, a server is taken for an older one that ignores what it does not know. */
const HTTP_DISCOVER_MS = 10_000;

const HTTP: readonly Dialect[] = [
  { transport: "streamable-http", greeting: "discover" },
  { transport: "streamable-http", greeting: "initialize" },
];
const SSE: Dialect = { transport: "sse", greeting: "initialize" };

/** Each is tried when the server has refused the one before. */
const DIALECTS: Record<McpServerConfig["transport"], readonly Dialect[]> = {
  // Older programs meet `discover` with silence or a crash, while newer ones refuse `initialize` at once.
  stdio: [
    { transport: "stdio", greeting: "initialize" },
    { transport: "stdio", greeting: "discover" },
  ],
  "streamable-http": HTTP,
  sse: [SSE],
  auto: [...HTTP, SSE],
};

export async function connect(target: Target, options: ConnectOptions): Promise<Connection> {
  const { config } = target;
  const known = ({ transport, greeting }: Dialect): number =>
    Number(transport === options.dialect?.transport && greeting === options.dialect.greeting);
  let refusal: unknown;
  for (const dialect of DIALECTS[config.transport].toSorted((a, b) => known(b) - known(a))) {
    options.signal.throwIfAborted();
    const channel =
      config.transport === "stdio"
        ? stdioChannel(config, target.roots, options.log)
        : httpChannel(target, config, dialect.transport);
    const client = createClient(target, dialect, channel, options);
    const connection = new Connection(target, client, channel);
    try {
      await connection.open(options.signal);
      return connection;
    } catch (error) {
      await connection.close();
      if (!(error instanceof Refused)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

function createClient(
  target: Target,
  dialect: Dialect,
  { takesRoots }: Channel,
  options: ConnectOptions,
): Client {
  const client = new LenientClient(
    { name: "chatmd-agent", title: "ChatMD Agent", version: target.version },
    {
      capabilities: { elicitation: { form: {}, url: {} }, ...(takesRoots && { roots: {} }) },
      versionNegotiation: {
        mode: dialect.greeting === "discover" ? "auto" : "legacy",
        probe: dialect.transport === "stdio" ? {} : { timeoutMs: HTTP_DISCOVER_MS },
      },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: options.onToolsChanged } },
      logger: { warn: (message) => options.log.add(`${message}\n`) },
    },
  );
  client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
    answerElicitation(target, params, mcpReq.signal),
  );
  if (takesRoots) {
    client.setRequestHandler("roots/list", () => ({
      roots: target.roots.map((root) => ({ uri: pathToFileURL(root).href, name: basename(root) })),
    }));
  }
  return client;
}
