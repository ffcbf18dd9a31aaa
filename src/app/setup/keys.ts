import { Failure } from "../../common/failure.ts";
import type { Entry } from "../../config/layer.ts";
import { configIfReadable, type NamedConfig } from "../../config/named-config.ts";
import { hasVariable } from "../../config/variables.ts";
import type { Host } from "../host.ts";
import { secretName } from "../models/endpoint.ts";
import { userLayers } from "../settings/config-file.ts";
import { loadSettings } from "../settings/load.ts";
import { writeSetting } from "../settings/write.ts";
import { strings } from "./strings.ts";

export function storeKey(host: Host, config: NamedConfig, key: string): Promise<void> {
  return key ? host.secrets.set(secretName(config), key) : host.secrets.delete(secretName(config));
}

/** The user's configs whose key is written out, for a host that offers to move them. */
export function keysInSettings(host: Host): { entry: Entry; config: NamedConfig; key: string }[] {
  const inEffect = new Map(userLayers(host).flatMap((layer) => layer.apiConfigs.map((it) => [it.name, it])));
  return [...inEffect.values()].flatMap((entry) => {
    const config = configIfReadable(entry);
    return config?.apiKey && !hasVariable(config.apiKey) ? [{ entry, config, key: config.apiKey }] : [];
  });
}

/** Moves every such key to the host's secret store. Resolves to what to tell the person. */
export async function moveKeysToSecrets(host: Host): Promise<string> {
  await loadSettings(host);
  const found = keysInSettings(host);
  for (const { entry, config, key } of found) {
    await storeKey(host, config, key);
    if ((await host.secrets.get(secretName(config))) !== key) throw new Failure(strings.keyNotKept);
    await writeSetting(host, entry.source, ["apiConfigs", entry.name, "apiKey"], undefined);
  }
  const names = found.map(({ entry }) => entry.name);
  return names.length > 0 ? strings.keysMoved(names.join(", ")) : strings.noKeysToMove;
}
