import type { Host } from "../../host.ts";
import { forgetConsents } from "../../settings/consent.ts";
import { strings } from "../strings.ts";
import { type DialogResult, runDialog } from "./dialog.ts";

/** Forgets every answer about this workspace's settings and servers, and asks again. */
export function reviewWorkspace(host: Host): DialogResult {
  forgetConsents(host);
  return runDialog(host, async () => strings.workspaceReviewed);
}
