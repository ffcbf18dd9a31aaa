import { Failure, SettingsFailure } from "../../common/failure.ts";
import { safeUrl } from "../../config/address.ts";
import type { ServerEntry } from "../../config/schema.ts";
import type { Host } from "../host.ts";
import { userLayers } from "./files.ts";
import { peekSettings } from "./load.ts";
import { flow, type Outcome, required, unusedName } from "./questions.ts";
import { words } from "./setup-strings.ts";
import { fileSource, writeSetting } from "./store.ts";
import { strings } from "./strings.ts";

export function addMcpServer(host: Host): Outcome {
  return flow(host, async (ask) => {
    const line = await ask.valid(words.serverCommand, (answer) => serverFrom(answer) && answer);
    return createServer(host, await ask.valid(words.serverName, (answer) => serverName(host, answer)), line);
  });
}

/** `line` is a command or an address. Resolves to what to tell the person. */
export async function createServer(host: Host, name: string, line: string): Promise<string> {
  await writeSetting(host, fileSource(), ["mcpServers", serverName(host, name)], serverFrom(line));
  return words.serverAdded(name, fileSource().label);
}

/** Asks first. */
export async function deleteServer(host: Host, name: string): Promise<void> {
  const source = peekSettings(host).serverEntries.get(name)?.source;
  if (source?.root) throw new SettingsFailure(strings.editItThere(name, source.label));
  if (!(await host.person?.confirm(words.confirmRemove(name), words.removeServerDetail))) return;
  for (const layer of userLayers(host))
    if (layer.mcpServers.some((it) => it.name === name))
      await writeSetting(host, layer.source, ["mcpServers", name], undefined);
}

function serverName(host: Host, answer: string): string {
  // A tool is written `server.tool`, and split at the first dot.
  if (/[.,\s]/.test(answer)) throw new Failure(words.plainServerName);
  return unusedName(peekSettings(host).serverEntries)(answer);
}

/** Quotes group words. A backslash stays as it is, for Windows paths. */
function serverFrom(answer: string): ServerEntry {
  if (/^(https?:\/\/|(localhost|127\.0\.0\.1):\d)/i.test(answer)) return { url: safeUrl(answer, "url").href };
  const quoted = required(answer).match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [command = "", ...args] = quoted.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  if (/^\w+=/.test(command)) throw new Failure(words.variablesGoInEnv);
  return { command, args };
}
