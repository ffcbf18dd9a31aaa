import { join } from "node:path";
import { Failure, SettingsFailure } from "../../common/failure.ts";
import type { Entry } from "../../config/layer.ts";
import { readConfig } from "../../config/named-config.ts";
import { providerAt } from "../../config/providers.ts";
import { selectedEntry } from "../../config/selection.ts";
import type { Settings } from "../../config/settings.ts";
import type { ModelInfo } from "../../providers/models/model-info.ts";
import { configFilePath, dataFolder } from "../../storage/folders.ts";
import { readIfPresent, writePrivateFile } from "../../storage/private-files.ts";
import type { Host } from "../host.ts";
import { type DiscoveredConfig, discoverConfigs, keysInEnvironment } from "./discover.ts";
import { offeredModels, refreshModels, tryFirstRefresh } from "./model-list.ts";
import { strings } from "./strings.ts";

/** Nothing is configured, and nothing was found. */
export class NoModelFailure extends SettingsFailure {}

export interface SelectOptions {
  /** Asks nobody and contacts nothing. */
  readonly offline?: boolean;
  readonly signal: AbortSignal;
  notify(message: string): void;
}

/** As `selectedEntry`, but asks or looks around when the settings leave it open. */
export async function selectConfigEntry(
  host: Host,
  settings: Settings,
  name: string | undefined,
  options: SelectOptions,
): Promise<Entry> {
  const named = selectedEntry(settings, name);
  if (named) return named;
  return settings.apiConfigs.size > 0 ? askWhich(host, settings, options) : discover(host, options);
}

async function askWhich(host: Host, settings: Settings, { offline }: SelectOptions): Promise<Entry> {
  const entries = [...settings.apiConfigs.values()];
  const choices = entries.map(({ name }) => ({ label: name }));
  const entry =
    entries[(offline ? undefined : await host.person?.choose(strings.whichConfig, choices)) ?? -1];
  if (!entry) throw new SettingsFailure(strings.noneSelected([...settings.apiConfigs.keys()].join(", ")));
  if (entry.source.kind !== "workspace")
    await (await import("../settings/write.ts")).writeSelection(host, entry);
  return entry;
}

async function discover(host: Host, { offline, signal, notify }: SelectOptions): Promise<Entry> {
  const all = offline ? keysInEnvironment() : await discoverConfigs(signal);
  if (host.editorSettings) {
    const accepted = offline ? undefined : await offerOnce(host, all);
    if (accepted) return accepted;
    throw new NoModelFailure(strings.noModelInEditor);
  }
  const [found] = all;
  if (!found) throw new NoModelFailure(strings.noModelInTerminal(configFilePath()));
  notify(strings.usingFound(found.description, found.value.model_name ?? ""));
  return found;
}

/** One question covers all that is there today. Something found later is offered in its turn. */
async function offerOnce(
  host: Host,
  all: readonly DiscoveredConfig[],
): Promise<DiscoveredConfig | undefined> {
  const markerPath = ({ name }: DiscoveredConfig): string => join(dataFolder(), "offered", name);
  const found = all.find((it) => !readIfPresent(markerPath(it)));
  if (!found || !host.person) return undefined;
  const detail = strings.offerDetail(found.value.model_name ?? "", configFilePath());
  const accepted = await host.person.confirm(strings.offerFound(found.description), detail);
  if (accepted) await (await import("../settings/write.ts")).writeNewConfig(host, found);
  for (const it of all) writePrivateFile(markerPath(it), "");
  return accepted ? found : undefined;
}

/**
 * The models of the named or selected config, less the excluded ones. A list that was never fetched is
 * fetched now; if that fails, the provider's usual models stand in.
 */
export async function modelList(
  host: Host,
  settings: Settings,
  name: string | undefined,
  { refresh, offline, notify = () => {} }: { readonly refresh?: boolean } & Partial<SelectOptions> = {},
): Promise<ModelInfo[]> {
  const { signal } = new AbortController();
  const config = readConfig(await selectConfigEntry(host, settings, name, { signal, notify, offline }));
  if (refresh) await refreshModels(host, config);
  const problem = offline ? undefined : await tryFirstRefresh(host, config);
  if (problem && !providerAt(config.baseUrl)?.models) throw new Failure(problem);
  return offeredModels(config);
}
