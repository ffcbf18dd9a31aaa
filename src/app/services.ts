import { version } from "../../package.json";
import type { Settings } from "../config/settings.ts";
import { createCommands } from "../tools/command/commands.ts";
import type { McpPool } from "../tools/mcp/pool.ts";
import type { Tool } from "../tools/tool.ts";
import type { Workspace } from "../tools/workspace.ts";
import type { Host } from "./host.ts";

/** What outlives a run, and ends with its host: MCP servers and background commands. */
export interface Services {
  commandTools(workspace: Workspace): Tool[];
  /** Set to these settings' servers. */
  mcp(settings: Settings): Promise<McpPool>;
  /** As `mcp`, but undefined when no server is, or ever was, configured. */
  mcpIfUsed(settings: Settings): Promise<McpPool> | undefined;
  dispose(): Promise<void>;
}

export function createServices(host: Host): Services {
  const commands = createCommands();
  let created: Promise<McpPool> | undefined;

  async function mcp({ mcpServers }: Settings): Promise<McpPool> {
    const { secrets, person } = host;
    // A server that starts in an untrusted folder would pick up its `.npmrc` or its `npx.cmd`.
    created ??= import("../tools/mcp/pool.ts").then(({ createMcpPool }) =>
      createMcpPool({ roots: () => (host.trusted() ? host.roots() : []), secrets, person, version }),
    );
    const pool = await created;
    pool.configure(mcpServers);
    return pool;
  }

  return {
    commandTools: (workspace) => commands.tools(workspace),
    mcp,
    mcpIfUsed: (settings) =>
      created || Object.keys(settings.mcpServers).length > 0 ? mcp(settings) : undefined,
    async dispose(): Promise<void> {
      await Promise.all([commands.dispose(), created?.then((pool) => pool.dispose())]);
    },
  };
}
