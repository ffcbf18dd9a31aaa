import type { McpPool } from "../../../tools/mcp/pool.ts";
import type { Host } from "../../host.ts";
import { peekSettings } from "../../settings/load.ts";
import type { ServerView } from "./views.ts";

/** It starts none of them. */
export async function serverViews(host: Host, mcp: () => Promise<McpPool>): Promise<ServerView[]> {
  if (peekSettings(host).serverEntries.size === 0) return [];
  const statuses = (await mcp()).status();
  const { serverEntries, mcpProblems } = peekSettings(host);
  return [...serverEntries.values()].map(({ name, source }) => {
    const status = statuses.find((it) => it.name === name);
    const problem = status?.lastError ?? mcpProblems[name];
    return {
      name,
      state: status?.state ?? (problem ? "failed" : "disabled"),
      transport: status?.transport === "auto" ? undefined : status?.transport,
      tools: status?.tools.map((tool) => tool.name) ?? [],
      problem,
      removable: source.kind === "file" || source.kind === "editor",
    };
  });
}
