import { SettingsFailure } from "../../../common/failure.ts";
import type { Entry } from "../../../config/layer.ts";
import { configIfReadable, readConfig } from "../../../config/named-config.ts";
import type { Host } from "../../host.ts";
import { deleteConfig, leavesOrigin, makeDefault, updateConfig, withChange } from "../configs.ts";
import { testConnection } from "../connection-test.ts";
import { strings } from "../strings.ts";
import { changeModel, type OpenChat, switchConfig } from "./choose-model.ts";
import { type DialogResult, type Questions, runDialog } from "./dialog.ts";
import { askAddress, askConfig, askKey } from "./questions.ts";

export function editConfig(host: Host): DialogResult {
  return runDialog(host, async (ask, settings) => {
    const entry = await askConfig(ask, settings, strings.editWhich);
    const test = (): DialogResult =>
      testConnection(host, settings, entry).then(() => strings.connected(entry.name));
    const { run } = await ask.choose(entry.name, [
      { label: strings.changeKey, run: () => changeKey(host, ask, entry) },
      { label: strings.changeModel, run: () => changeModel(host, ask, entry) },
      { label: strings.changeAddress, run: () => changeAddress(host, ask, entry) },
      { label: strings.testConnection, run: test },
    ]);
    return run();
  });
}

async function changeKey(host: Host, ask: Questions, entry: Entry): DialogResult {
  await updateConfig(host, entry, {}, await askKey(ask, readConfig(entry)));
  return strings.keySaved(entry.name);
}

async function changeAddress(host: Host, ask: Questions, entry: Entry): DialogResult {
  const change = { base_url: await askAddress(ask, configIfReadable(entry)?.baseUrl) };
  const moved = readConfig(withChange(entry, change));
  await updateConfig(host, entry, change, leavesOrigin(entry, change) ? await askKey(ask, moved) : undefined);
  return strings.addressSaved(entry.name);
}

export function removeConfig(host: Host): DialogResult {
  return runDialog(host, async (ask, settings) =>
    deleteConfig(host, await askConfig(ask, settings, strings.removeWhich)),
  );
}

/** `index` counts from 0, in the order of the settings. With a chat, only that chat changes. */
export function selectConfig(
  host: Host,
  { index, chat }: { index?: number; chat?: OpenChat } = {},
): DialogResult {
  return runDialog(host, async (ask, settings) => {
    const entry =
      index === undefined
        ? await askConfig(ask, settings, strings.whichConfig)
        : [...settings.apiConfigs.values()][index];
    if (!entry) throw new SettingsFailure(strings.noConfigAt((index ?? 0) + 1, settings.apiConfigs.size));
    if (!chat) return makeDefault(host, entry);
    await switchConfig(chat, settings, entry.name);
    return strings.selected(entry.name);
  });
}
