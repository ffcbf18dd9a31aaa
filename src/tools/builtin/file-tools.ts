import type { Tool } from "../tool.ts";
import type { Workspace } from "../workspace.ts";

export function fileTools(_workspace: Workspace): Tool[] {
  return [];
}
