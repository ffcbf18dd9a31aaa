import { join } from "node:path";
import { Failure, failureMessage } from "../../common/failure.ts";
import { sha256 } from "../../common/hash.ts";
import { isJsonObject } from "../../common/json.ts";
import { configuredModel, type NamedConfig } from "../../config/named-config.ts";
import type { Endpoint } from "../../config/profile.ts";
import { providerAt } from "../../config/providers.ts";
import type { ModelInfo } from "../../providers/models/model-info.ts";
import { dataFolder } from "../../storage/folders.ts";
import { readRecord, writePrivateFile } from "../../storage/private-files.ts";
import type { Host } from "../host.ts";
import { endpointOf } from "./endpoint.ts";
import { strings } from "./strings.ts";

const LIST_TIMEOUT_MS = 20_000;

/** What is known of one config's models. */
export interface ModelRecord {
  /** What the endpoint last listed. Absent before the first refresh. */
  readonly listed?: readonly ModelInfo[];
  /** The window that Ollama last gave each model. A list names it only while that model is loaded. */
  readonly served?: Readonly<Record<string, number>>;
  readonly typed?: readonly string[];
  readonly excluded?: readonly string[];
}

type RecordKey = Pick<Endpoint, "name" | "baseUrl">;

function recordPath({ name, baseUrl }: RecordKey): string {
  return join(dataFolder(), "models", `${sha256(`${name} ${baseUrl}`).slice(0, 16)}.json`);
}

export function modelRecord(config: RecordKey): ModelRecord {
  const record = readRecord(recordPath(config));
  return isJsonObject(record) ? (record as ModelRecord) : {};
}

export function updateModelRecord(config: RecordKey, change: ModelRecord): void {
  writePrivateFile(recordPath(config), JSON.stringify({ ...modelRecord(config), ...change }));
}

export function listedModel({ listed }: ModelRecord, id: string): ModelInfo | undefined {
  return listed?.find((model) => model.id === id);
}

export function isOllama({ listed = [] }: ModelRecord): boolean {
  return listed.some(({ server }) => server === "ollama");
}

/** Undefined until a run has asked, and once another server answers at that address. */
export function servedWindow(record: ModelRecord, id: string): number | undefined {
  return record.served && isOllama(record) ? record.served[id] : undefined;
}

/** Asks the endpoint, and keeps its answer. */
export async function fetchModels(endpoint: Endpoint, signal?: AbortSignal): Promise<ModelInfo[]> {
  const { listModels } = await import("../../providers/models/list.ts");
  const timeout = AbortSignal.timeout(LIST_TIMEOUT_MS);
  try {
    const listed = await listModels(endpoint, signal ? AbortSignal.any([signal, timeout]) : timeout);
    updateModelRecord(endpoint, { listed });
    return listed;
  } catch (error) {
    throw timeout.aborted ? new Failure(strings.noAnswer(new URL(endpoint.baseUrl).host)) : error;
  }
}

export async function refreshModels(host: Host, config: NamedConfig, signal?: AbortSignal): Promise<void> {
  await fetchModels(await endpointOf(host, config), signal);
}

/** Resolves to what went wrong, if anything, for a caller that can do without a fresh list. */
export function tryRefresh(
  host: Host,
  config: NamedConfig,
  signal?: AbortSignal,
): Promise<string | undefined> {
  return refreshModels(host, config, signal).then(() => undefined, failureMessage);
}

/** As `tryRefresh`, but only for a list that was never fetched. */
export async function tryFirstRefresh(host: Host, config: NamedConfig): Promise<string | undefined> {
  return modelRecord(config).listed ? undefined : tryRefresh(host, config);
}

/** The listed models, or the provider's usual ones, and those that the user named. Excluded ones too. */
export function knownModels(config: NamedConfig): ModelInfo[] {
  const record = modelRecord(config);
  const { listed, typed = [] } = record;
  const usual = listed ? [] : [configuredModel(config), ...(providerAt(config.baseUrl)?.models ?? [])];
  const models = new Map(listed?.map((model) => [model.id, model]));
  for (const id of [...usual, config.model_name, ...typed])
    if (id && !models.has(id)) models.set(id, { id, thinking: { kind: "unknown" } });
  return [...models.values()].map((model) => {
    const contextWindow = servedWindow(record, model.id);
    return contextWindow ? { ...model, contextWindow } : model;
  });
}

export function offeredModels(config: NamedConfig): ModelInfo[] {
  const excluded = new Set(modelRecord(config).excluded);
  return knownModels(config).filter(({ id }) => !excluded.has(id));
}

/** Local servers list their embedding models among the rest. */
export function chatModels(models: readonly ModelInfo[]): ModelInfo[] {
  return models.filter(({ id }) => !/embed|rerank|\bbge-|minilm/i.test(id));
}
