import type { Json, JsonObject } from "../../common/json.ts";
import type { Endpoint } from "../../config/profile.ts";
import { WireFault } from "../faults/wire-fault.ts";
import { at, countAt, objectsOf } from "../json-paths.ts";
import { urlOf } from "../transport/address.ts";
import { fetchJson } from "./fetch-json.ts";
import type { ModelInfo } from "./model-info.ts";

/** Ollama's own limit for reading a model from disk. */
const LOAD_MS = 5 * 60_000;

export async function fromOllama(
  models: ModelInfo[],
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<ModelInfo[]> {
  const running = await runningModels(endpoint, signal).catch(() => undefined);
  return Promise.all(
    models.map(async (model): Promise<ModelInfo> => {
      const shown = await fetchJson(endpoint, urlOf(endpoint, "/../api/show"), signal, { model: model.id });
      const facts = (at(shown, "model_info") ?? {}) as JsonObject;
      const served =
        windowOf(model.id, running) ?? /^num_ctx\s+(\d+)/m.exec(String(at(shown, "parameters")))?.[1];
      const capabilities = at(shown, "capabilities");
      return {
        ...model,
        server: "ollama",
        contextWindow:
          Number(served ?? facts[`${facts["general.architecture"]}.context_length`]) || undefined,
        thinking: Array.isArray(capabilities)
          ? { kind: capabilities.includes("thinking") ? "fixed" : "unsupported" }
          : model.thinking,
      };
    }),
  );
}

/** Loads the model, as its first request would, and resolves to the window that it got. */
export async function loadInOllama(
  endpoint: Endpoint,
  model: string,
  signal: AbortSignal,
): Promise<number | undefined> {
  try {
    await fetchJson(endpoint, urlOf(endpoint, "/../api/generate"), signal, { model }, LOAD_MS);
    return windowOf(model, await runningModels(endpoint, signal));
  } catch (fault) {
    // The request that follows meets the same fault, and explains it.
    if (fault instanceof WireFault) return undefined;
    throw fault;
  }
}

function runningModels(endpoint: Endpoint, signal: AbortSignal): Promise<Json> {
  return fetchJson(endpoint, urlOf(endpoint, "/../api/ps"), signal);
}

function windowOf(model: string, running: Json | undefined): number | undefined {
  const names = [model, `${model}:latest`];
  const loaded = objectsOf(at(running, "models")).find(({ name }) => names.includes(String(name)));
  return countAt(loaded, "context_length");
}
