import { Failure } from "../../common/failure.ts";
import { safeUrl } from "../../config/address.ts";
import type { ServerEntry } from "../../config/schema.ts";
import type { Host } from "../host.ts";
import { flow, type Outcome, required, unusedName } from "./questions.ts";
import { words } from "./setup-strings.ts";
import { fileSource, writeSetting } from "./store.ts";

export function addMcpServer(host: Host): Outcome {
  return flow(host, async (ask, settings) => {
    const server = await ask.valid(words.serverCommand, serverFrom);
    const name = await ask.valid(words.serverName, (answer) => {
      // A tool is written `server.tool`, and split at the first dot.
      if (/[.,\s]/.test(answer)) throw new Failure(words.plainServerName);
      return unusedName(settings.serverEntries)(answer);
    });
    await writeSetting(host, fileSource(), ["mcpServers", name], server);
    return words.serverAdded(name, fileSource().label);
  });
}

/** Quotes group words. A backslash stays as it is, for Windows paths. */
function serverFrom(answer: string): ServerEntry {
  if (/^(https?:\/\/|(localhost|127\.0\.0\.1):\d)/i.test(answer)) return { url: safeUrl(answer, "url").href };
  const quoted = required(answer).match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [command = "", ...args] = quoted.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  if (/^\w+=/.test(command)) throw new Failure(words.variablesGoInEnv);
  return { command, args };
}
