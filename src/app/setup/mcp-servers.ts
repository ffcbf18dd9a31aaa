import { Failure, SettingsFailure } from "../../common/failure.ts";
import { safeUrl } from "../../config/address.ts";
import type { ServerEntry } from "../../config/schema.ts";
import type { Host } from "../host.ts";
import { fileSource, userLayers } from "../settings/config-file.ts";
import { peekSettings } from "../settings/load.ts";
import { strings as settingsStrings } from "../settings/strings.ts";
import { writeSetting } from "../settings/write.ts";
import { strings } from "./strings.ts";
import { required, unusedName } from "./validation.ts";

/** `line` is a command or an address. Resolves to what to tell the person. */
export async function createServer(host: Host, name: string, line: string): Promise<string> {
  await writeSetting(host, fileSource(), ["mcpServers", serverName(host, name)], serverFrom(line));
  return strings.serverAdded(name, fileSource().label);
}

/** Asks first. */
export async function deleteServer(host: Host, name: string): Promise<void> {
  const source = peekSettings(host).serverEntries.get(name)?.source;
  if (source?.root) throw new SettingsFailure(settingsStrings.editItThere(name, source.label));
  if (!(await host.person?.confirm(strings.confirmRemove(name), strings.removeServerDetail))) return;
  for (const layer of userLayers(host))
    if (layer.mcpServers.some((it) => it.name === name))
      await writeSetting(host, layer.source, ["mcpServers", name], undefined);
}

export function serverName(host: Host, answer: string): string {
  // A tool is written `server.tool`, and split at the first dot.
  if (/[.,\s]/.test(answer)) throw new Failure(strings.plainServerName);
  return unusedName(peekSettings(host).serverEntries, answer);
}

/** Quotes group words. A backslash stays as it is, for Windows paths. */
export function serverFrom(answer: string): ServerEntry {
  if (/^(https?:\/\/|(localhost|127\.0\.0\.1):\d)/i.test(answer)) return { url: safeUrl(answer, "url").href };
  const quoted = required(answer).match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const [command = "", ...args] = quoted.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  if (/^\w+=/.test(command)) throw new Failure(strings.variablesGoInEnv);
  return { command, args };
}
