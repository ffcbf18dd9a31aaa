import { unlessAborted } from "../../common/abort.ts";
import type { ResultContent } from "../../common/content.ts";
import type { McpServerConfig } from "../../config/mcp-server.ts";
import type { Tool } from "../tool.ts";
import type { Catalog } from "./catalog.ts";
import { type McpStatus, statusOf } from "./diagnostics.ts";
import { getPrompt, listPrompts, type McpPrompt, type PromptMessage } from "./prompts.ts";
import { Readiness, type Reporter } from "./readiness.ts";
import { listResources, type McpResource, readResource, resourceTools } from "./resources.ts";
import { identityOf, McpServer, serverNamed, type Target } from "./server.ts";
import { serverTool } from "./server-tools.ts";
import { waitAtMost } from "./waiting.ts";

const LISTING_WAIT_MS = 5000;
const REFRESH_WAIT_MS = 30_000;

interface McpPoolOptions extends Pick<Target, "secrets" | "person" | "version"> {
  roots(): readonly string[];
}

interface ToolsOptions extends Reporter {
  /** Servers and `server.tool` names that the chat has switched off. Such a server is not started. */
  readonly off?: readonly string[];
}

/** The MCP servers of one host. An expected fault rejects with a `Failure`. */
export interface McpPool {
  /** Starts nothing, and stops the servers that were removed or changed. */
  configure(servers: Readonly<Record<string, McpServerConfig>>): void;
  /** For the next request, sorted by name. The same array for as long as nothing changes. */
  tools(options: ToolsOptions): Promise<readonly Tool[]>;
  status(): McpStatus[];
  /** Starts every server anew, signing in where needed. What went wrong is in `status`. */
  refresh(): Promise<void>;
  /** Of the servers that answer in time. */
  prompts(): Promise<McpPrompt[]>;
  getPrompt(server: string, name: string, values: Readonly<Record<string, string>>): Promise<PromptMessage[]>;
  /** Of the servers that answer in time. */
  resources(): Promise<McpResource[]>;
  readResource(server: string, uri: string): Promise<ResultContent[]>;
  dispose(): Promise<void>;
}

/** The tools that these catalogs gave. */
interface Offer {
  readonly catalogs: readonly (Catalog | undefined)[];
  readonly tools: readonly Tool[];
}

export function createMcpPool({ roots, secrets, person, version }: McpPoolOptions): McpPool {
  let members = new Map<string, Readiness>();
  /** By what is switched off. */
  const offers = new Map<string, Offer>();
  let stopping: Promise<unknown> = Promise.resolve();
  const servers = (): McpServer[] => [...members.values()].map(({ server }) => server);

  function configure(configs: Readonly<Record<string, McpServerConfig>>): void {
    const next = new Map<string, Readiness>();
    for (const [name, config] of Object.entries(configs).sort(([a], [b]) => (a < b ? -1 : 1))) {
      const target = { name, config, roots: roots(), secrets, person, version };
      const kept = members.get(name);
      next.set(
        name,
        kept?.server.identity === identityOf(target) ? kept : new Readiness(new McpServer(target)),
      );
    }
    const dropped = [...members].filter(([name, member]) => next.get(name) !== member);
    if (dropped.length === 0 && next.size === members.size) return;
    stopping = Promise.all([stopping, ...dropped.map(([, { server }]) => server.stop())]);
    members = next;
    offers.clear();
  }

  function offer(off: readonly string[]): readonly Tool[] {
    const active = servers().filter(({ target }) => !off.includes(target.name));
    const key = off.join("\n");
    const last = offers.get(key);
    if (last && active.every(({ catalog }, index) => catalog === last.catalogs[index])) return last.tools;
    const all = [
      ...active.flatMap((server) => server.catalog?.tools.map((tool) => serverTool(server, tool)) ?? []),
      ...resourceTools(active.filter(({ catalog }) => catalog?.hasResources)),
    ];
    // Providers refuse a request that names a tool twice.
    const tools = [...new Map(all.map((tool) => [tool.name, tool])).values()].filter(
      ({ name }) => !off.includes(name),
    );
    offers.set(key, { catalogs: active.map(({ catalog }) => catalog), tools });
    return tools;
  }

  async function gather<T>(
    feature: "hasPrompts" | "hasResources",
    list: (server: McpServer) => Promise<T[]>,
  ): Promise<T[]> {
    const likely = servers().filter(({ catalog }) => catalog?.[feature] !== false);
    const lists = await Promise.all(likely.map((server) => waitAtMost(LISTING_WAIT_MS, list(server))));
    return lists.flatMap((items) => items ?? []);
  }

  return {
    configure,
    async tools(options): Promise<readonly Tool[]> {
      const { off = [], signal } = options;
      const active = [...members].flatMap(([name, readiness]) => (off.includes(name) ? [] : readiness));
      const waits = active.flatMap((readiness) => readiness.prepare(options) ?? []);
      if (waits.length > 0) await unlessAborted(Promise.all(waits), signal);
      for (const readiness of active) readiness.warn(options);
      return offer(off);
    },
    status: () => servers().map(statusOf),
    async refresh(): Promise<void> {
      const configs = Object.fromEntries(servers().map(({ target }) => [target.name, target.config]));
      configure({});
      configure(configs);
      await stopping;
      await Promise.all(
        servers().map(async (server) => {
          await waitAtMost(REFRESH_WAIT_MS, server.sync());
          if (server.state === "signed-out") await server.signIn();
        }),
      );
    },
    prompts: () => gather("hasPrompts", listPrompts),
    getPrompt: async (server, name, values) => getPrompt(serverNamed(servers(), server), name, values),
    resources: () => gather("hasResources", (server) => listResources(server, { interactive: false })),
    readResource: async (server, uri) => readResource(serverNamed(servers(), server), uri),
    async dispose(): Promise<void> {
      configure({});
      await stopping;
    },
  };
}
