import type { NamedConfig } from "../../config/named-config.ts";
import type { Endpoint } from "../../config/profile.ts";
import type { Host } from "../host.ts";
import { isOllama, type ModelRecord, modelRecord, tryRefresh, updateModelRecord } from "./model-list.ts";
import type { SelectOptions } from "./select-config.ts";
import { strings } from "./strings.ts";

const OLLAMA_PORT = "11434";
/** Below this, the instructions, the tools and one file leave room for little else. */
const SMALL_WINDOW = 8192;

type ModelEndpoint = Endpoint & { readonly model: string };

/** With the window that Ollama serves now, where it is the server. */
export async function currentModelRecord(
  host: Host,
  config: NamedConfig,
  endpoint: ModelEndpoint,
  options: SelectOptions,
): Promise<ModelRecord> {
  if (!options.offline && new URL(config.baseUrl).port === OLLAMA_PORT && !isOllama(modelRecord(config)))
    await tryRefresh(host, config, options.signal);
  const record = modelRecord(config);
  if (options.offline || !isOllama(record)) return record;
  await learnServedWindow(config, endpoint, options);
  return modelRecord(config);
}

/**
 * Ollama serves a smaller window than its list says, and drops what does not fit without an error. Knowing the
 * true one, a run compacts in time. It is kept for the gauge and the lint, which contact nobody.
 */
async function learnServedWindow(
  config: NamedConfig,
  endpoint: ModelEndpoint,
  { signal, notify }: SelectOptions,
): Promise<void> {
  const { model } = endpoint;
  const { loadInOllama } = await import("../../providers/models/ollama.ts");
  const tokens = await loadInOllama(endpoint, model, signal);
  if (tokens === undefined) return;
  if (tokens < SMALL_WINDOW) notify(strings.smallWindow(model, tokens));
  const { served } = modelRecord(config);
  if (served?.[model] !== tokens) updateModelRecord(config, { served: { ...served, [model]: tokens } });
}
