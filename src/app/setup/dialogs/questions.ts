import { SettingsFailure } from "../../../common/failure.ts";
import type { Choice } from "../../../common/person.ts";
import { baseUrlOf, isLoopback } from "../../../config/address.ts";
import type { Entry } from "../../../config/layer.ts";
import type { NamedConfig } from "../../../config/named-config.ts";
import { isSameName } from "../../../config/selection.ts";
import type { Settings } from "../../../config/settings.ts";
import { providerKey } from "../../models/endpoint.ts";
import { modelRecord, offeredModels, updateModelRecord } from "../../models/model-list.ts";
import { modelSummary } from "../configs.ts";
import { strings } from "../strings.ts";
import { cleanKey, required } from "../validation.ts";
import type { Questions } from "./dialog.ts";

export function configChoices(settings: Settings): (Choice & { entry: Entry })[] {
  return [...settings.apiConfigs.values()].map((entry) => ({
    label: entry.name,
    detail: isSameName(entry.name, settings.selectedConfig)
      ? strings.selectedIn(entry.source.label)
      : entry.source.label,
    entry,
  }));
}

export async function askConfig(ask: Questions, settings: Settings, question: string): Promise<Entry> {
  if (settings.apiConfigs.size === 0) throw new SettingsFailure(strings.noConfigs);
  return (await ask.choose(question, configChoices(settings))).entry;
}

export function askAddress(ask: Questions, initial?: string): Promise<string> {
  const read = (answer: string): string => {
    baseUrlOf("openai", answer, "base_url");
    return answer;
  };
  return ask.input(strings.address, read, { initial });
}

/** Empty where the endpoint needs no key, or the environment holds one. */
export function askKey(ask: Questions, config: NamedConfig): Promise<string> {
  const { host } = new URL(config.baseUrl);
  const fromEnvironment = providerKey(config.baseUrl) && strings.keyOrEnvironment(host);
  const optional = isLoopback(config.baseUrl) ? strings.keyOrNone(host) : fromEnvironment;
  const read = (answer: string): string => cleanKey(optional ? answer : required(answer), config);
  return ask.input(optional || strings.key(host), read, { secret: true });
}

/** A typed name is remembered, and offered from then on. */
export async function askModel(
  ask: Questions,
  config: NamedConfig,
  refresh?: () => Promise<string | undefined>,
  problem?: string,
): Promise<string> {
  const choices = [
    ...offeredModels(config).map((model) => ({ label: model.id, detail: modelSummary(model), pick: model })),
    { label: strings.typeModel, pick: "type" as const },
    ...(refresh ? [{ label: strings.refreshList, pick: "refresh" as const }] : []),
  ];
  const { pick } = await ask.choose(problem ?? strings.whichModel(config.name), choices);
  if (pick === "refresh") return askModel(ask, config, refresh, await refresh?.());
  if (pick !== "type") return pick.id;
  const id = await ask.input(strings.modelName, required);
  const { typed = [], excluded = [] } = modelRecord(config);
  updateModelRecord(config, {
    typed: [...new Set([...typed, id])],
    excluded: excluded.filter((it) => it !== id),
  });
  return id;
}
