import { SettingsFailure } from "../../common/failure.ts";
import type { Entry } from "../../config/layer.ts";
import { configuredModel, readConfig } from "../../config/named-config.ts";
import { PROVIDERS, type Provider } from "../../config/providers.ts";
import type { Host } from "../host.ts";
import { askProvider, setUp } from "./add-config.ts";
import { createConfig } from "./configs.ts";
import { askKey, cleanKey, storeKey } from "./keys.ts";
import { configChoices, flow, type Outcome, type Questions } from "./questions.ts";
import { namedEntry } from "./selection.ts";
import { words } from "./setup-strings.ts";
import { fileSource } from "./store.ts";

/** `config` names a config or a ready-made provider. Given a `key`, it asks nothing and contacts nobody. */
export function login(host: Host, { config: name, key }: { config?: string; key?: string } = {}): Outcome {
  return flow(host, async (ask, settings) => {
    if (key === undefined ? !host.person : !key.trim()) throw new SettingsFailure(words.noKeyGiven);
    if (name === undefined && key === undefined) {
      const choices = [...configChoices(settings), { label: words.newConfig, entry: undefined }];
      const entry = choices.length > 1 ? (await ask.choose(words.loginWhich, choices)).entry : undefined;
      return entry ? keyFor(host, ask, entry) : setUp(host, ask, settings, await askProvider(ask));
    }

    const entry =
      name === undefined
        ? namedEntry(settings)
        : (settings.apiConfigs.get(name) ?? settings.apiConfigs.get(name.toLowerCase()));
    if (entry) return keyFor(host, ask, entry, key);
    const providers = PROVIDERS.filter(({ baseUrl }) => baseUrl || key === undefined);
    const provider = providers.find((it) => it.name === name?.toLowerCase());
    if (provider)
      return key === undefined ? setUp(host, ask, settings, provider) : create(host, provider, key);
    // The name is not repeated: it may be a key, typed in the wrong place.
    const names = new Set([...settings.apiConfigs.keys(), ...providers.map((it) => it.name)]);
    throw new SettingsFailure(words.loginNeedsName([...names].join(", ")));
  });
}

async function keyFor(host: Host, ask: Questions, entry: Entry, key?: string): Outcome {
  const config = readConfig(entry);
  await storeKey(host, config, key === undefined ? await askKey(ask, config) : cleanKey(key, config));
  return config.apiKey ? words.keyShadowed(entry.name, entry.source.label) : words.keySaved(entry.name);
}

async function create(host: Host, { name, type, baseUrl, models }: Provider, key: string): Outcome {
  const entry = { name, source: fileSource(), value: { type, base_url: baseUrl, model_name: models?.[0] } };
  const config = readConfig(entry);
  await createConfig(host, entry, cleanKey(key, config));
  return configuredModel(config) ? words.added(name) : words.addedWithoutModel(name, entry.source.label);
}
