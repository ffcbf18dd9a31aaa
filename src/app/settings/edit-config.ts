import { SettingsFailure } from "../../common/failure.ts";
import { asObject, type Entry } from "../../config/layer.ts";
import { readConfig } from "../../config/named-config.ts";
import type { Host } from "../host.ts";
import { askAddress } from "./add-config.ts";
import { testConnection } from "./connection.ts";
import { secretName } from "./endpoint.ts";
import { userLayers } from "./files.ts";
import { askKey, configIfReadable, storeKey } from "./keys.ts";
import { peekSettings } from "./load.ts";
import { changeModel, type OpenChat } from "./model-setup.ts";
import { askConfig, flow, type Outcome, type Questions } from "./questions.ts";
import { words } from "./setup-strings.ts";
import { writeSelection, writeSetting } from "./store.ts";
import { strings } from "./strings.ts";

export function editConfig(host: Host): Outcome {
  return flow(host, async (ask, settings) => {
    const entry = await askConfig(ask, settings, words.editWhich);
    const test = (): Outcome => testConnection(host, settings, entry).then(() => words.connected(entry.name));
    const { run } = await ask.choose(entry.name, [
      { label: words.changeKey, run: () => changeKey(host, ask, entry) },
      { label: words.changeModel, run: () => changeModel(host, ask, entry) },
      { label: words.changeAddress, run: () => changeAddress(host, ask, entry) },
      { label: words.testConnection, run: test },
    ]);
    return run();
  });
}

async function changeKey(host: Host, ask: Questions, entry: Entry): Outcome {
  const config = readConfig(entry);
  await storeKey(host, config, await askKey(ask, config));
  if (config.apiKey) await writeSetting(host, entry.source, ["apiConfigs", entry.name, "apiKey"], undefined);
  return words.keySaved(entry.name);
}

/** On another origin the old key is dropped first, so that it is never sent there. */
async function changeAddress(host: Host, ask: Questions, entry: Entry): Outcome {
  const before = configIfReadable(entry);
  const base_url = await askAddress(ask, before?.baseUrl);
  const moved = { ...entry, value: { ...asObject(entry.value, entry.source, entry.name), base_url } };
  const sameOrigin = before && secretName(before) === secretName(readConfig(moved));
  if (!sameOrigin) await changeKey(host, ask, moved);
  await writeSetting(host, entry.source, ["apiConfigs", entry.name, "base_url"], base_url);
  if (before && !sameOrigin) await host.secrets.delete(secretName(before));
  return words.addressSaved(entry.name);
}

export function removeConfig(host: Host): Outcome {
  return flow(host, async (ask, settings) => {
    const { name, source } = await askConfig(ask, settings, words.removeWhich);
    if (source.kind === "workspace") throw new SettingsFailure(strings.editItThere(name, source.label));
    await ask.confirm(words.confirmRemove(name), words.removeDetail);
    // From every layer, or the one below would come to light under the same name.
    for (const layer of userLayers(host)) {
      if (layer.values.selectedConfig === name)
        await writeSetting(host, layer.source, ["selectedConfig"], undefined);
      const entry = layer.apiConfigs.find((it) => it.name === name);
      if (!entry) continue;
      await writeSetting(host, layer.source, ["apiConfigs", name], undefined);
      const config = configIfReadable(entry);
      if (config) await host.secrets.delete(secretName(config));
    }
    return words.removed(name);
  });
}

/** `index` counts from 0, in the order of the settings. With a chat, only that chat changes. */
export function selectConfig(host: Host, { index, chat }: { index?: number; chat?: OpenChat } = {}): Outcome {
  return flow(host, async (ask, settings) => {
    const entry =
      index === undefined
        ? await askConfig(ask, settings, words.whichConfig)
        : [...settings.apiConfigs.values()][index];
    if (!entry) throw new SettingsFailure(words.noConfigAt((index ?? 0) + 1, settings.apiConfigs.size));
    if (!chat) {
      await writeSelection(host, entry);
      const inEffect = peekSettings(host).selectedConfig;
      return inEffect === entry.name ? words.selected(entry.name) : words.selectionOverridden(entry.name);
    }
    const changes = entry.name !== (chat.settings.selectedConfig ?? settings.selectedConfig ?? entry.name);
    if (changes && chat.settings.model) await chat.set("model", "");
    await chat.set("selectedConfig", entry.name);
    return words.selected(entry.name);
  });
}
