// The flows that both hosts call. Each resolves to a message for the person, or undefined if they backed out.
import type { Host } from "../host.ts";
import { forgetConsents } from "./consent.ts";
import { flow, type Outcome } from "./questions.ts";
import { words } from "./setup-strings.ts";

export { addConfig } from "./add-config.ts";
export { addMcpServer } from "./add-server.ts";
export { editConfig, removeConfig, selectConfig } from "./edit-config.ts";
export { keysInSettings, moveKeysToSecrets } from "./keys.ts";
export { login } from "./login.ts";
export { chooseModel, chooseThinkingDepth, excludeModels, type OpenChat } from "./model-setup.ts";

/** Forgets every answer about this workspace's settings and servers, and asks again. */
export function reviewWorkspaceSettings(host: Host): Outcome {
  forgetConsents(host);
  return flow(host, async () => words.workspaceReviewed);
}
