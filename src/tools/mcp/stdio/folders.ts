import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { expandHome } from "../../../common/paths.ts";
import type { McpServerConfig } from "../../../config/mcp-server.ts";

export type StdioConfig = Extract<McpServerConfig, { transport: "stdio" }>;

/** Where a server runs, and the folders that its arguments name. */
export function serverFolders(
  config: StdioConfig,
  roots: readonly string[],
): { cwd: string; given: string[] } {
  const cwd = resolve(roots[0] ?? homedir(), config.cwd ?? ".");
  return { cwd, given: config.args.map((arg) => resolve(cwd, expandHome(arg, homedir()))).filter(isFolder) };
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
