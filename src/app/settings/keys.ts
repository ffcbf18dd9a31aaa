import { Failure, SettingsFailure } from "../../common/failure.ts";
import { isLoopback } from "../../config/address.ts";
import type { Entry } from "../../config/layer.ts";
import { type NamedConfig, readConfig } from "../../config/named-config.ts";
import { hasVariable, headerValue } from "../../config/variables.ts";
import type { Host } from "../host.ts";
import { providerKey, secretName } from "./endpoint.ts";
import { userLayers } from "./files.ts";
import { flow, type Outcome, type Questions, required } from "./questions.ts";
import { words } from "./setup-strings.ts";
import { writeSetting } from "./store.ts";

export function cleanKey(pasted: string, { name }: NamedConfig): string {
  return headerValue(
    "apiKey",
    pasted
      .trim()
      .replace(/^(["'])(.*)\1$/, "$2")
      .replace(/^Bearer /, ""),
    name,
  );
}

/** Empty where the endpoint needs no key, or the environment holds one. */
export function askKey(ask: Questions, config: NamedConfig): Promise<string> {
  const { host } = new URL(config.baseUrl);
  const fromEnvironment = providerKey(config.baseUrl) && words.keyOrEnvironment(host);
  const optional = isLoopback(config.baseUrl) ? words.keyOrNone(host) : fromEnvironment;
  const read = (answer: string): string => cleanKey(optional ? answer : required(answer), config);
  return ask.valid(optional || words.key(host), read, { secret: true });
}

export function storeKey(host: Host, config: NamedConfig, key: string): Promise<void> {
  return key ? host.secrets.set(secretName(config), key) : host.secrets.delete(secretName(config));
}

export function configIfReadable(entry: Entry): NamedConfig | undefined {
  try {
    return readConfig(entry);
  } catch (error) {
    if (error instanceof SettingsFailure) return undefined;
    throw error;
  }
}

/** The user's configs whose key is written out, for a host that offers to move them. */
export function keysInSettings(host: Host): { entry: Entry; config: NamedConfig; key: string }[] {
  const inEffect = new Map(userLayers(host).flatMap((layer) => layer.apiConfigs.map((it) => [it.name, it])));
  return [...inEffect.values()].flatMap((entry) => {
    const config = configIfReadable(entry);
    return config?.apiKey && !hasVariable(config.apiKey) ? [{ entry, config, key: config.apiKey }] : [];
  });
}

/** Moves every such key to the host's secret store. It asks nothing. */
export function moveKeysToSecrets(host: Host): Outcome {
  return flow(host, async () => {
    const found = keysInSettings(host);
    for (const { entry, config, key } of found) {
      await storeKey(host, config, key);
      if ((await host.secrets.get(secretName(config))) !== key) throw new Failure(words.keyNotKept);
      await writeSetting(host, entry.source, ["apiConfigs", entry.name, "apiKey"], undefined);
    }
    return found.length
      ? words.keysMoved(found.map(({ entry }) => entry.name).join(", "))
      : words.noKeysToMove;
  });
}
