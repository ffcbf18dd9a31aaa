import type { NamedConfig } from "../../config/named-config.ts";
import type { Endpoint } from "../../config/profile.ts";
import type { Host } from "../host.ts";
import { isOllama, modelRecord, tryRefresh, updateModelRecord } from "./model-list.ts";
import type { SelectOptions } from "./select-config.ts";
import { strings } from "./strings.ts";

const OLLAMA_PORT = "11434";
/** Below this, the instructions, the tools and one file leave room for little else. */
const SMALL_WINDOW = 8192;

/**
 * Ollama serves a smaller window than its list says, and drops what does not fit without an error. Knowing the
 * true one, a run compacts in time. It is kept for the gauge and the lint, which contact nobody.
 */
export async function learnServedWindow(
  host: Host,
  config: NamedConfig,
  endpoint: Endpoint & { readonly model: string },
  { offline, signal, notify }: SelectOptions,
): Promise<void> {
  if (offline) return;
  if (new URL(config.baseUrl).port === OLLAMA_PORT && !isOllama(modelRecord(config)))
    await tryRefresh(host, config, signal);
  if (!isOllama(modelRecord(config))) return;
  const { model } = endpoint;
  const { loadInOllama } = await import("../../providers/models/ollama.ts");
  const tokens = await loadInOllama(endpoint, model, signal);
  if (tokens === undefined) return;
  if (tokens < SMALL_WINDOW) notify(strings.smallWindow(model, tokens));
  const { served } = modelRecord(config);
  if (served?.[model] !== tokens) updateModelRecord(config, { served: { ...served, [model]: tokens } });
}
