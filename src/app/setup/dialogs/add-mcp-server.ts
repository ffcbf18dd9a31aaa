import type { Host } from "../../host.ts";
import { createServer, serverFrom, serverName } from "../mcp-servers.ts";
import { strings } from "../strings.ts";
import { type DialogResult, runDialog } from "./dialog.ts";

export function addServer(host: Host): DialogResult {
  return runDialog(host, async (ask) => {
    const line = await ask.input(strings.serverCommand, (answer) => serverFrom(answer) && answer);
    return createServer(
      host,
      await ask.input(strings.serverName, (answer) => serverName(host, answer)),
      line,
    );
  });
}
