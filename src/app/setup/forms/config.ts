import { Failure, failureMessage, failureOf } from "../../../common/failure.ts";
import { isJsonObject } from "../../../common/json.ts";
import { baseUrlOf, isLoopback } from "../../../config/address.ts";
import type { Entry } from "../../../config/layer.ts";
import {
  configIfReadable,
  configuredModel,
  type NamedConfig,
  readConfig,
} from "../../../config/named-config.ts";
import type { ApiConfig } from "../../../config/schema.ts";
import { entryNamed, isSameName } from "../../../config/selection.ts";
import { hasVariable, headerValue } from "../../../config/variables.ts";
import type { Host } from "../../host.ts";
import { endpointOf, NoKeyFailure, providerKey, secretName } from "../../models/endpoint.ts";
import {
  chatModels,
  knownModels,
  modelRecord,
  offeredModels,
  tryRefresh,
  updateModelRecord,
} from "../../models/model-list.ts";
import { fileSource } from "../../settings/config-file.ts";
import { peekSettings } from "../../settings/load.ts";
import {
  createConfig,
  intendedType,
  leavesOrigin,
  modelSummary,
  providerChoices,
  updateConfig,
  withChange,
} from "../configs.ts";
import { testConnection } from "../connection-test.ts";
import { strings } from "../strings.ts";
import { cleanKey, unusedName } from "../validation.ts";
import type { ConfigDraft, ConfigView, ModelChoice, ProviderView, Trial } from "./views.ts";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const SECRET_HEADER = /auth|key|token|secret|password|cookie/i;

export function configViews(host: Host): Promise<ConfigView[]> {
  const { apiConfigs, selectedConfig } = peekSettings(host);
  const view = async (entry: Entry): Promise<ConfigView> => {
    const config = configIfReadable(entry);
    return {
      draft: draftOf(entry, config),
      selected: isSameName(entry.name, selectedConfig) || (!selectedConfig && apiConfigs.size === 1),
      workspaceFile: entry.source.kind === "workspace" ? entry.source.label : undefined,
      keyPlace: config ? await keyPlace(host, config) : "none",
      models: config ? modelChoices(config) : [],
      problem: failureOf(() => readConfig(entry)),
    };
  };
  return Promise.all([...apiConfigs.values()].map(view));
}

/** Fetches the model list, and with `ask` has the model answer a word. No setting changes. */
export async function tryDraft(host: Host, draft: ConfigDraft, ask: boolean): Promise<Trial> {
  const { entry, change, key } = readDraft(host, draft);
  const keepsKey = key === undefined && !leavesOrigin(entry, change);
  const trial = withChange(entry, keepsKey ? change : { ...change, apiKey: key });
  const config = readConfig(trial);
  // A key that is about to be removed must not make the trial pass.
  const trying = key === "" ? { ...host, secrets: { ...host.secrets, get: async () => undefined } } : host;
  await endpointOf(trying, config).catch((error) => {
    throw error instanceof NoKeyFailure ? new Failure(strings.needsKey(new URL(config.baseUrl).host)) : error;
  });
  const unlisted = await tryRefresh(trying, config);
  const models = modelChoices(config);
  const model = configuredModel(config) ?? obviousModel(config) ?? "";
  if (!ask) return { models, model, problem: unlisted };
  if (!model) return { models, model, problem: unlisted ?? strings.pickModel };
  const test = testConnection(trying, peekSettings(host), withChange(trial, { model_name: model }));
  return { models, model, problem: await test.then(() => undefined, failureMessage) };
}

export async function saveDraft(host: Host, draft: ConfigDraft): Promise<void> {
  const { entry, change, key } = readDraft(host, draft);
  const changed = withChange(entry, change);
  updateModelRecord(readConfig(changed), { excluded: draft.excluded });
  if (draft.exists) await updateConfig(host, entry, change, key);
  else await createConfig(host, changed, key ?? "");
}

function readDraft(
  host: Host,
  draft: ConfigDraft,
): { entry: Entry; change: Partial<ApiConfig>; key?: string } {
  const settings = peekSettings(host);
  const entry = draft.exists
    ? entryNamed(settings, draft.name)
    : { name: unusedName(settings.apiConfigs, draft.name.trim()), source: fileSource(), value: {} };
  const before = configIfReadable(entry);
  const address = draft.address.trim();
  // With no address the key would go to the official endpoint, which the person did not pick.
  if (!address) throw new Failure(strings.needsAddress);
  baseUrlOf(draft.type, address, entry.name);
  const place = { type: draft.type, base_url: address === before?.baseUrl ? before.base_url : address };
  const headers = readHeaders(draft, leavesOrigin(entry, place) ? {} : writtenHeaders(entry));
  const change = { headers, ...place, model_name: draft.model.trim() || undefined };
  return { entry, change, key: draft.key && cleanKey(draft.key, readConfig(withChange(entry, change))) };
}

function readHeaders(draft: ConfigDraft, kept: Record<string, string>): Record<string, string> | undefined {
  const filled = draft.headers.filter(({ name, value }) => name.trim() || value?.trim());
  const headers = filled.map(({ name: typed, value }) => {
    const name = typed.trim();
    if (!HEADER_NAME.test(name)) throw new Failure(strings.badHeaderName);
    if (value !== undefined && isSecret(name, value)) throw new Failure(strings.secretHeader(name));
    if (value !== undefined) return [name, headerValue(name, value, draft.name)];
    if (!Object.hasOwn(kept, name)) throw new Failure(strings.headerStaysBehind(name));
    return [name, kept[name]];
  });
  return headers.length > 0 ? Object.fromEntries(headers) : undefined;
}

function isSecret(header: string, value: string): boolean {
  return SECRET_HEADER.test(header) && !hasVariable(value);
}

/** From the entry as it was written, so that a broken config can be mended. */
function draftOf(entry: Entry, config: NamedConfig | undefined): ConfigDraft {
  const { type, base_url, model_name } = isJsonObject(entry.value) ? entry.value : {};
  return {
    name: entry.name,
    exists: true,
    type: intendedType(type),
    address: String(base_url || config?.baseUrl || "").replace(/(?<=\/\/)[^/]*@/, ""),
    model: String(model_name ?? ""),
    headers: Object.entries(writtenHeaders(entry)).map(([name, value]) =>
      isSecret(name, value) ? { name } : { name, value },
    ),
    excluded: (config && modelRecord(config).excluded) ?? [],
  };
}

function writtenHeaders({ value }: Entry): Record<string, string> {
  const headers = isJsonObject(value) && isJsonObject(value.headers) ? value.headers : {};
  return Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, String(text)]));
}

async function keyPlace(host: Host, config: NamedConfig): Promise<ConfigView["keyPlace"]> {
  if (config.apiKey) return hasVariable(config.apiKey) ? "environment" : "settings";
  if (await host.secrets.get(secretName(config))) return "stored";
  return providerKey(config.baseUrl) ? "environment" : "none";
}

function modelChoices(config: NamedConfig): ModelChoice[] {
  return knownModels(config).map((model) => ({ id: model.id, summary: modelSummary(model) }));
}

/** Among several models that cost money, the choice is the person's. */
function obviousModel(config: NamedConfig): string | undefined {
  const models = chatModels(offeredModels(config));
  return models.length === 1 || isLoopback(config.baseUrl) ? models[0]?.id : undefined;
}

export function providerViews(host: Host): ProviderView[] {
  const { apiConfigs } = peekSettings(host);
  return providerChoices().map(({ label, name, type, baseUrl = "", models = [] }) => ({
    label,
    draft: {
      name: freeName(name || "custom", apiConfigs),
      exists: false,
      type,
      address: baseUrl,
      model: models[0] ?? "",
      headers: [],
      excluded: [],
    },
    models: models.map((id) => ({ id, summary: "" })),
    needsKey: !baseUrl || !isLoopback(baseUrl),
  }));
}

function freeName(name: string, taken: ReadonlyMap<string, unknown>): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  return free;
}
