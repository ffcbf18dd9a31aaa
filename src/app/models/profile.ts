import { SettingsFailure } from "../../common/failure.ts";
import { isLoopback } from "../../config/address.ts";
import { configuredModel, type NamedConfig, protocolOf, readConfig } from "../../config/named-config.ts";
import type { ChatSettings } from "../../config/preamble.ts";
import type { Effort, Profile } from "../../config/profile.ts";
import { OFFICIAL, providerAt } from "../../config/providers.ts";
import { isSameName, selectedEntry } from "../../config/selection.ts";
import type { Settings } from "../../config/settings.ts";
import type { ModelInfo } from "../../providers/models/model-info.ts";
import type { Host } from "../host.ts";
import { endpointOf, endpointWithoutSecrets } from "./endpoint.ts";
import {
  chatModels,
  listedModel,
  type ModelRecord,
  modelRecord,
  offeredModels,
  servedWindow,
  tryRefresh,
} from "./model-list.ts";
import { type SelectOptions, selectConfigEntry } from "./select-config.ts";
import { currentModelRecord } from "./served-window.ts";
import { strings } from "./strings.ts";

interface ProfileChoice extends SelectOptions {
  readonly chat: ChatSettings;
  /** A config's name, above the chat's own choice. */
  readonly profile?: string;
}

/** An `offline` profile has no key or headers, and needs none. */
export async function resolveProfile(
  host: Host,
  settings: Settings,
  choice: ProfileChoice,
): Promise<Profile> {
  const { chat, profile, offline } = choice;
  const config = readConfig(await selectConfigEntry(host, settings, profile ?? chat.selectedConfig, choice));
  const endpoint = offline ? endpointWithoutSecrets(config) : await endpointOf(host, config);
  // The chat's model is one of the chat's config: another endpoint would not know it.
  const chatsConfig = chat.selectedConfig ?? settings.selectedConfig ?? config.name;
  const named = profile === undefined || isSameName(profile, chatsConfig) ? chat.model : undefined;
  const model = named ?? (await defaultModel(host, config, choice));
  const record = await currentModelRecord(host, config, { ...endpoint, model }, choice);
  const listed = listedModel(record, model);
  return {
    ...endpoint,
    model,
    protocol: protocolOf(config, model, chat.openaiApi ?? config.openaiApi ?? settings.openaiApi),
    maxTokens:
      chat.maxTokens ?? config.maxTokens ?? Math.min(settings.maxTokens, listed?.maxOutput ?? Infinity),
    maxThinkingTokens: chat.maxThinkingTokens ?? config.maxThinkingTokens ?? settings.maxThinkingTokens,
    reasoningEffort: effortOf(settings, config, chat),
    toolProtocol: config.toolProtocol ?? "auto",
    ...windowOf(config, record, model, listed),
    prices: config.prices ?? listed?.prices,
  };
}

function windowOf(
  config: NamedConfig,
  record: ModelRecord,
  model: string | undefined,
  listed: ModelInfo | undefined,
): Pick<Profile, "contextWindow" | "dropsOverflow"> {
  const served = model && servedWindow(record, model);
  return served
    ? { contextWindow: Math.min(served, config.contextWindow ?? Infinity), dropsOverflow: true }
    : { contextWindow: config.contextWindow ?? listed?.contextWindow };
}

function effortOf(settings: Settings, config: NamedConfig, chat: ChatSettings): Effort | undefined {
  return chat.reasoningEffort ?? config.reasoningEffort ?? settings.reasoningEffort;
}

async function defaultModel(host: Host, config: NamedConfig, options: SelectOptions): Promise<string> {
  // Some local servers have no list. One that is down says so when the request is sent.
  if (usesLoadedModel(config) && !options.offline) await tryRefresh(host, config, options.signal);
  const model = expectedModel(config);
  if (model) return model;
  const hosted = providerAt(config.baseUrl) && !isLoopback(config.baseUrl);
  if (hosted) throw new SettingsFailure(`${config.where}: ${strings.noModelName}`);
  // Configs from chat.md may name no model, for gateways that take no notice of the name.
  return OFFICIAL[config.type].models[0];
}

function usesLoadedModel(config: NamedConfig): boolean {
  return configuredModel(config) === undefined && isLoopback(config.baseUrl);
}

function expectedModel(config: NamedConfig): string | undefined {
  return usesLoadedModel(config) ? chatModels(offeredModels(config))[0]?.id : configuredModel(config);
}

interface ModelDescription {
  readonly config: string;
  /** Absent until a request has found out. */
  readonly model?: string;
  readonly effort?: Effort;
  /** What the endpoint's list says of it. */
  readonly info?: ModelInfo;
  readonly contextWindow?: number;
}

/** For the status bar: undefined when no config is selected. A broken one is a `SettingsFailure`. */
export function describeModel(settings: Settings, chat: ChatSettings): ModelDescription | undefined {
  const entry = selectedEntry(settings, chat.selectedConfig);
  if (!entry) return undefined;
  const config = readConfig(entry);
  const model = chat.model ?? expectedModel(config);
  const record = modelRecord(config);
  const info = model === undefined ? undefined : listedModel(record, model);
  const { contextWindow } = windowOf(config, record, model, info);
  return { config: config.name, model, effort: effortOf(settings, config, chat), info, contextWindow };
}
