import type { Entry } from "../../config/layer.ts";
import { LOCAL_PROVIDERS, PROVIDERS, type Provider } from "../../config/providers.ts";
import type { ApiConfig } from "../../config/schema.ts";
import { chatModels, fetchModels } from "./model-list.ts";
import { strings } from "./strings.ts";

/** A model that can be used with no set-up. */
export interface DiscoveredConfig extends Entry {
  readonly value: ApiConfig;
  /** Says what was found, and where. */
  readonly description: string;
}

const PROBE_TIMEOUT_MS = 4000;

export function keysInEnvironment(): DiscoveredConfig[] {
  return PROVIDERS.flatMap((provider) => {
    const { keyVariable, addressVariable, label, models } = provider;
    if (!keyVariable || !process.env[keyVariable]?.trim()) return [];
    // A key that comes with an address of its own is a gateway's, and must not go to the provider.
    const gateway = addressVariable && process.env[addressVariable];
    const config = {
      base_url: gateway || provider.baseUrl,
      apiKey: `\${env:${keyVariable}}`,
      model_name: models?.[0],
    };
    return [found(provider, config, strings.foundKey(gateway ? addressVariable : label, keyVariable))];
  });
}

/** The keys in the environment, or with none, a local server. */
export async function discoverConfigs(signal: AbortSignal): Promise<DiscoveredConfig[]> {
  const keys = keysInEnvironment();
  return keys.length > 0 ? keys : localServer(signal);
}

/** All are asked at once. The first in order that has a model ends the wait for the rest. */
async function localServer(signal: AbortSignal): Promise<DiscoveredConfig[]> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PROBE_TIMEOUT_MS);
  const deadline = AbortSignal.any([signal, stop.signal]);
  try {
    for (const answer of LOCAL_PROVIDERS.map((provider) => probe(provider, deadline).catch(() => []))) {
      const servers = await answer;
      signal.throwIfAborted();
      if (servers.length > 0) return servers;
    }
    return [];
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

async function probe(provider: Provider, signal: AbortSignal): Promise<DiscoveredConfig[]> {
  const { name, type, label, baseUrl = "" } = provider;
  const [model] = chatModels(await fetchModels({ name, type, baseUrl, headers: {} }, signal));
  const description = strings.foundServer(label, new URL(baseUrl).host);
  return model ? [found(provider, { base_url: baseUrl, model_name: model.id }, description)] : [];
}

function found(
  { name, type }: Provider,
  config: Omit<ApiConfig, "type">,
  description: string,
): DiscoveredConfig {
  return { name, source: { kind: "file", label: description }, value: { type, ...config }, description };
}
