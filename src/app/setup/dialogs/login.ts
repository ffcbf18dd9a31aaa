import { SettingsFailure } from "../../../common/failure.ts";
import type { Entry } from "../../../config/layer.ts";
import { configuredModel, readConfig } from "../../../config/named-config.ts";
import { PROVIDERS, type Provider } from "../../../config/providers.ts";
import { selectedEntry } from "../../../config/selection.ts";
import type { Host } from "../../host.ts";
import { fileSource } from "../../settings/config-file.ts";
import { createConfig } from "../configs.ts";
import { storeKey } from "../keys.ts";
import { strings } from "../strings.ts";
import { cleanKey } from "../validation.ts";
import { addProviderConfig, askProvider } from "./add-config.ts";
import { type DialogResult, type Questions, runDialog } from "./dialog.ts";
import { askKey, configChoices } from "./questions.ts";

/** `config` names a config or a ready-made provider. Given a `key`, it asks nothing and contacts nobody. */
export function login(
  host: Host,
  { config: name, key }: { config?: string; key?: string } = {},
): DialogResult {
  return runDialog(host, async (ask, settings) => {
    if (key === undefined ? !host.person : !key.trim()) throw new SettingsFailure(strings.noKeyGiven);
    if (name === undefined && key === undefined) {
      const choices = [...configChoices(settings), { label: strings.newConfig, entry: undefined }];
      const entry = choices.length > 1 ? (await ask.choose(strings.loginWhich, choices)).entry : undefined;
      return entry
        ? keyFor(host, ask, entry)
        : addProviderConfig(host, ask, settings, await askProvider(ask));
    }

    const entry =
      name === undefined
        ? selectedEntry(settings)
        : (settings.apiConfigs.get(name) ?? settings.apiConfigs.get(name.toLowerCase()));
    if (entry) return keyFor(host, ask, entry, key);
    const providers = PROVIDERS.filter(({ baseUrl }) => baseUrl || key === undefined);
    const provider = providers.find((it) => it.name === name?.toLowerCase());
    if (provider)
      return key === undefined
        ? addProviderConfig(host, ask, settings, provider)
        : create(host, provider, key);
    // The name is not repeated: it may be a key, typed in the wrong place.
    const names = new Set([...settings.apiConfigs.keys(), ...providers.map((it) => it.name)]);
    throw new SettingsFailure(strings.loginNeedsName([...names].join(", ")));
  });
}

async function keyFor(host: Host, ask: Questions, entry: Entry, key?: string): DialogResult {
  const config = readConfig(entry);
  await storeKey(host, config, key === undefined ? await askKey(ask, config) : cleanKey(key, config));
  return config.apiKey ? strings.keyShadowed(entry.name, entry.source.label) : strings.keySaved(entry.name);
}

async function create(host: Host, { name, type, baseUrl, models }: Provider, key: string): DialogResult {
  const entry = { name, source: fileSource(), value: { type, base_url: baseUrl, model_name: models?.[0] } };
  const config = readConfig(entry);
  await createConfig(host, entry, cleanKey(key, config));
  return configuredModel(config) ? strings.added(name) : strings.addedWithoutModel(name, entry.source.label);
}
