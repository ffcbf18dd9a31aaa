// Every change to a named config, for the dialogs and the forms alike.

import { SettingsFailure } from "../../common/failure.ts";
import { asObject, type Entry } from "../../config/layer.ts";
import { configIfReadable, readConfig } from "../../config/named-config.ts";
import { PROVIDERS, type Provider } from "../../config/providers.ts";
import type { ApiConfig } from "../../config/schema.ts";
import { isSameName } from "../../config/selection.ts";
import type { ModelInfo } from "../../providers/models/model-info.ts";
import type { Host } from "../host.ts";
import { secretName } from "../models/endpoint.ts";
import { userLayers } from "../settings/config-file.ts";
import { peekSettings } from "../settings/load.ts";
import { strings as settingsStrings } from "../settings/strings.ts";
import { writeNewConfig, writeSelection, writeSetting } from "../settings/write.ts";
import { storeKey } from "./keys.ts";
import { strings } from "./strings.ts";

export async function createConfig(host: Host, entry: Entry, key: string): Promise<void> {
  await storeKey(host, readConfig(entry), key);
  await writeNewConfig(host, entry);
}

export function withChange(entry: Entry, change: Partial<ApiConfig>): Entry {
  return { ...entry, value: { ...asObject(entry.value, entry.source, entry.name), ...change } };
}

/** Mending a config whose type is misspelt must not switch it to the other protocol. */
export function intendedType(written: unknown): "anthropic" | "openai" {
  return /anthropic/i.test(String(written).normalize("NFKC")) ? "anthropic" : "openai";
}

/** Whether the change points the config at another origin, where its key must not follow. */
export function leavesOrigin(entry: Entry, change: Partial<ApiConfig>): boolean {
  const { type, base_url } = asObject(entry.value, entry.source, entry.name);
  const before = { ...entry, value: { type: intendedType(type), base_url } };
  const [from, to] = [before, withChange(before, change)].map(configIfReadable);
  return !from || !to || secretName(from) !== secretName(to);
}

/** An undefined field is removed. An empty `key` removes the key, and none keeps it. */
export async function updateConfig(
  host: Host,
  entry: Entry,
  change: Partial<ApiConfig>,
  key?: string,
): Promise<void> {
  const before = configIfReadable(entry);
  const after = readConfig(withChange(entry, change));
  const moves = leavesOrigin(entry, change);
  if (key !== undefined) await storeKey(host, after, key);
  // A written key goes first, so that at no moment does it stand beside the new address.
  const fields = { ...((moves || key !== undefined) && after.apiKey && { apiKey: undefined }), ...change };
  const written = asObject(entry.value, entry.source, entry.name);
  for (const [field, value] of Object.entries(fields))
    if (JSON.stringify(value) !== JSON.stringify(written[field]))
      await writeSetting(host, entry.source, ["apiConfigs", entry.name, field], value);
  if (before && moves) await host.secrets.delete(secretName(before));
}

/** Asks first. Resolves to what to tell the person, or undefined if they kept it. */
export async function deleteConfig(host: Host, { name, source }: Entry): Promise<string | undefined> {
  if (source.kind === "workspace") throw new SettingsFailure(settingsStrings.editItThere(name, source.label));
  if (!(await host.person?.confirm(strings.confirmRemove(name), strings.removeDetail))) return undefined;
  // From every layer, or the one below would come to light under the same name.
  for (const layer of userLayers(host)) {
    if (isSameName(name, layer.values.selectedConfig))
      await writeSetting(host, layer.source, ["selectedConfig"], undefined);
    const entry = layer.apiConfigs.find((it) => it.name === name);
    if (!entry) continue;
    await writeSetting(host, layer.source, ["apiConfigs", name], undefined);
    const config = configIfReadable(entry);
    if (config) await host.secrets.delete(secretName(config));
  }
  return strings.removed(name);
}

/** Resolves to what to tell the person. */
export async function makeDefault(host: Host, entry: Entry): Promise<string> {
  await writeSelection(host, entry);
  const inEffect = peekSettings(host).selectedConfig;
  return inEffect === entry.name ? strings.selected(entry.name) : strings.selectionOverridden(entry.name);
}

/** The ready-made providers, then one of each type for any other address. */
export function providerChoices(): Provider[] {
  return [
    ...PROVIDERS,
    { name: "", label: strings.otherOpenAi, type: "openai" },
    { name: "", label: strings.otherAnthropic, type: "anthropic" },
  ];
}

export function modelSummary({ displayName, contextWindow, prices }: ModelInfo): string {
  const price = (dollars: number): string => `$${Number(dollars.toPrecision(3))}`;
  const parts = [
    displayName,
    contextWindow && strings.contextSize(Math.round(contextWindow / 1000)),
    prices && strings.perMillion(price(prices.input), price(prices.output)),
  ];
  return parts.filter(Boolean).join(" · ");
}
