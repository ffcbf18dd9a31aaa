import type { Entry } from "../../../config/layer.ts";
import { readConfig } from "../../../config/named-config.ts";
import type { ChatSettings } from "../../../config/preamble.ts";
import { isSameName, selectedEntry } from "../../../config/selection.ts";
import type { Settings } from "../../../config/settings.ts";
import type { Host } from "../../host.ts";
import {
  knownModels,
  modelRecord,
  tryFirstRefresh,
  tryRefresh,
  updateModelRecord,
} from "../../models/model-list.ts";
import { describeModel } from "../../models/profile.ts";
import { writeSetting } from "../../settings/write.ts";
import { strings } from "../strings.ts";
import { type DialogResult, type Questions, runDialog } from "./dialog.ts";
import { askConfig, askModel } from "./questions.ts";

/** With a chat, a choice goes into its preamble. Without one, it goes into the settings. */
export interface OpenChat {
  readonly settings: ChatSettings;
  /** An empty value unsets the key. */
  set(key: "selectedConfig" | "model" | "reasoningEffort", value: string): Promise<void>;
}

/** The chat's model goes with its old config, since another endpoint would not know it. */
export async function switchConfig(chat: OpenChat, settings: Settings, name: string): Promise<void> {
  const changes = !isSameName(name, chat.settings.selectedConfig ?? settings.selectedConfig ?? name);
  if (changes && chat.settings.model) await chat.set("model", "");
  await chat.set("selectedConfig", name);
}

export function chooseModel(host: Host, chat?: OpenChat): DialogResult {
  return runDialog(host, async (ask, settings) =>
    changeModel(host, ask, await entryOf(ask, settings, chat), chat),
  );
}

export async function changeModel(host: Host, ask: Questions, entry: Entry, chat?: OpenChat): DialogResult {
  const config = readConfig(entry);
  const refresh = (): Promise<string | undefined> => tryRefresh(host, config);
  const model = await askModel(ask, config, refresh, await tryFirstRefresh(host, config));
  if (chat) await chat.set("model", model);
  else await writeSetting(host, entry.source, ["apiConfigs", entry.name, "model_name"], model);
  return strings.modelChosen(model);
}

/** Each pick hides a model or brings it back, at once. */
export function excludeModels(host: Host, chat?: OpenChat): DialogResult {
  return runDialog(host, async (ask, settings) => {
    const config = readConfig(await entryOf(ask, settings, chat));
    let problem = await tryFirstRefresh(host, config);
    for (const excluded = new Set(modelRecord(config).excluded); ; problem = undefined) {
      const models = knownModels(config).map(({ id }) => ({
        label: id,
        detail: excluded.has(id) ? strings.hidden : undefined,
        id,
      }));
      const done = { label: strings.done, id: undefined };
      const { id } = await ask.choose(problem ?? strings.toggleModels, [done, ...models]);
      if (id === undefined) return strings.modelsHidden(excluded.size);
      if (!excluded.delete(id)) excluded.add(id);
      updateModelRecord(config, { excluded: [...excluded] });
    }
  });
}

/** Offers just the levels that the endpoint declares for the model, and otherwise says why there are none. */
export function chooseThinkingDepth(host: Host, chat?: OpenChat): DialogResult {
  return runDialog(host, async (ask, settings) => {
    const entry = await entryOf(ask, settings, chat);
    const config = readConfig(entry);
    const problem = await tryFirstRefresh(host, config);
    const {
      model = entry.name,
      effort,
      info,
    } = describeModel(settings, { ...chat?.settings, selectedConfig: entry.name }) ?? {};
    const thinking = info?.thinking ?? { kind: "unknown" };
    if (thinking.kind !== "levels") return `${strings[thinking.kind](model)} ${problem ?? ""}`.trim();
    const choices = thinking.levels.map((label) => ({
      label,
      detail: label === effort ? strings.current : undefined,
    }));
    const { label: level } = await ask.choose(strings.whichDepth(model), choices);
    if (chat) await chat.set("reasoningEffort", level);
    else await writeSetting(host, entry.source, ["apiConfigs", entry.name, "reasoningEffort"], level);
    return strings.depthChosen(level);
  });
}

async function entryOf(ask: Questions, settings: Settings, chat?: OpenChat): Promise<Entry> {
  const named = selectedEntry(settings, chat?.settings.selectedConfig);
  if (named) return named;
  const entry = await askConfig(ask, settings, strings.whichConfig);
  await chat?.set("selectedConfig", entry.name);
  return entry;
}
