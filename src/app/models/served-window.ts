import type { NamedConfig } from "../../config/named-config.ts";
import type { Endpoint } from "../../config/profile.ts";
import type { Host } from "../host.ts";
import { modelRecord, tryRefresh } from "./model-list.ts";
import type { SelectOptions } from "./select-config.ts";
import { strings } from "./strings.ts";

const OLLAMA_PORT = "11434";
/** Below this, the instructions, the tools and one file leave room for little else. */
const SMALL_WINDOW = 8192;

/**
 * Ollama serves a smaller window than its list says, and drops what does not fit without an error. Knowing the
 * true one, a run compacts in time. Undefined for any other server.
 */
export async function servedWindow(
  host: Host,
  config: NamedConfig,
  endpoint: Endpoint & { readonly model: string },
  { offline, signal, notify }: SelectOptions,
): Promise<number | undefined> {
  if (offline) return undefined;
  const isOllama = (): boolean =>
    (modelRecord(config).listed ?? []).some(({ server }) => server === "ollama");
  if (new URL(config.baseUrl).port === OLLAMA_PORT && !isOllama()) await tryRefresh(host, config, signal);
  if (!isOllama()) return undefined;
  const { loadInOllama } = await import("../../providers/models/ollama.ts");
  const tokens = await loadInOllama(endpoint, endpoint.model, signal);
  if (tokens !== undefined && tokens < SMALL_WINDOW) notify(strings.smallWindow(endpoint.model, tokens));
  return tokens;
}
