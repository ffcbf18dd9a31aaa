import * as v from "valibot";
import type { ResultContent } from "../../common/content.ts";
import type { JsonObject } from "../../common/json.ts";
import { defineTool } from "../define-tool.ts";
import { type PreparedCall, type Tool, textOutput } from "../tool.ts";
import { resourceContent } from "./content.ts";
import { mcpEffect } from "./effect.ts";
import { type McpServer, serverNamed, type UseOptions } from "./server.ts";
import { UNTIL_CANCELLED } from "./waiting.ts";

export interface McpResource {
  readonly server: string;
  /** For a template, such as `notes://{id}`, the parts in braces are still to be filled in. */
  readonly uri: string;
  readonly isTemplate: boolean;
  readonly name: string;
  readonly description?: string;
}

export function listResources(server: McpServer, options: UseOptions): Promise<McpResource[]> {
  return server.use(async (client) => {
    if (!server.catalog?.hasResources) return [];
    const { signal } = options;
    const [{ resources }, templates] = await Promise.all([
      client.listResources(undefined, { signal }),
      // Many servers that have resources do not know this method.
      client.listResourceTemplates(undefined, { signal }).catch(() => undefined),
    ]);
    return [...resources, ...(templates?.resourceTemplates ?? [])].map((resource) => ({
      server: server.target.name,
      uri: "uri" in resource ? resource.uri : resource.uriTemplate,
      isTemplate: !("uri" in resource),
      name: resource.title ?? resource.name,
      description: resource.description,
    }));
  }, options);
}

export async function readResource(
  server: McpServer,
  uri: string,
  signal?: AbortSignal,
): Promise<ResultContent[]> {
  const { contents } = await server.use(
    (client) => client.readResource({ uri }, { signal, timeout: signal && UNTIL_CANCELLED }),
    { signal, interactive: true },
  );
  return contents.map((content) => server.log.redactContent(resourceContent(content)));
}

/** The model's way to the resources of these servers. */
export function resourceTools(servers: readonly McpServer[]): Tool[] {
  if (servers.length === 0) return [];
  const serverId = v.picklist(servers.map(({ target }) => target.name));
  return [
    defineTool({
      name: "system.fetch_mcp_resource",
      description: "Read a resource of an MCP server.",
      readOnly: true,
      schema: v.object({ serverId, uri: v.string() }),
      prepare: ({ serverId, uri }) => ({
        effects: reads(serverNamed(servers, serverId), "fetch_mcp_resource", { uri }),
        summary: `fetch_mcp_resource ${serverId} ${uri}`,
        async run({ signal }) {
          const content = await readResource(serverNamed(servers, serverId), uri, signal);
          return content.length > 0 ? { content } : textOutput("(empty)");
        },
      }),
    }),
    defineTool({
      name: "system.list_mcp_resources",
      description: "List the resources and URI templates of an MCP server.",
      readOnly: true,
      schema: v.object({ serverId }),
      prepare: ({ serverId }) => ({
        effects: reads(serverNamed(servers, serverId), "list_mcp_resources", {}),
        summary: `list_mcp_resources ${serverId}`,
        async run({ signal }) {
          const server = serverNamed(servers, serverId);
          const resources = await listResources(server, { signal, interactive: true });
          const lines = resources.map(({ uri, name, description }) =>
            [uri, name, description].filter(Boolean).join(" | "),
          );
          return {
            content: [server.log.redactContent({ type: "text", text: lines.join("\n") || "(none)" })],
          };
        },
      }),
    }),
  ];
}

function reads({ target }: McpServer, name: string, input: JsonObject): PreparedCall["effects"] {
  return [mcpEffect(target, { name, readOnly: true, inputSchema: {} }, input)];
}
