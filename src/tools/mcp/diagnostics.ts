import type { McpServerConfig } from "../../config/mcp-server.ts";
import { plainText } from "../command/clean.ts";
import type { McpServer, ServerState } from "./server.ts";
import { strings } from "./strings.ts";

/** It holds no address, argument or header, since any of them may carry a key. */
export interface McpStatus {
  readonly name: string;
  readonly state: ServerState;
  /** `auto` until the server has answered. */
  readonly transport: McpServerConfig["transport"];
  readonly revision?: string;
  readonly tools: readonly { readonly name: string; readonly readOnly: boolean }[];
  readonly lastError?: string;
  readonly stderr: readonly string[];
}

export function statusOf(server: McpServer): McpStatus {
  const { target, state, catalog, revision, lastError, log } = server;
  return {
    name: target.name,
    state,
    transport: catalog?.dialect.transport ?? target.config.transport,
    revision,
    tools: catalog?.tools.map(({ name, readOnly }) => ({ name, readOnly })) ?? [],
    lastError,
    stderr: log.tail(),
  };
}

/** Plain text, for the terminal and the editor alike. */
export function renderDiagnostics(servers: readonly McpStatus[]): string {
  return plainText(`${servers.map(renderServer).join("\n\n") || strings.noServers}\n`);
}

function renderServer({ name, state, transport, revision, tools, lastError, stderr }: McpStatus): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`  ${title}`, ...lines.map((line) => `    ${line}`)] : [];
  return [
    `${name}: ${strings[state]} (${[transport, revision].filter(Boolean).join(", ")})`,
    ...section(
      strings.toolsTitle(tools.length),
      tools.map((tool) => (tool.readOnly ? strings.readOnlyTool(tool.name) : tool.name)),
    ),
    ...section(strings.lastErrorTitle, lastError?.split("\n") ?? []),
    ...section(strings.stderrTitle, stderr),
  ].join("\n");
}
