import type { JsonObject } from "../../common/json.ts";
import type { Endpoint } from "../../config/profile.ts";
import { at, countAt, objectsOf } from "../json-paths.ts";
import { urlOf } from "../transport/address.ts";
import { levelsAmong } from "./entry.ts";
import { fetchJson } from "./fetch-json.ts";
import type { ModelInfo } from "./model-info.ts";
import { fromOllama } from "./ollama.ts";

type AddDetails = (models: ModelInfo[], endpoint: Endpoint, signal: AbortSignal) => Promise<ModelInfo[]>;

/** Some servers list bare ids, and tell the rest only through an API of their own. `owned_by` tells them apart. */
export function nativeApiFor(entries: readonly JsonObject[], endpoint: Endpoint): AddDetails | undefined {
  const owners = entries.map((entry) => entry.owned_by);
  if (owners.includes("library")) return fromOllama;
  if (owners.includes("organization_owner")) return fromLmStudio;
  return urlOf(endpoint, "").pathname.endsWith("/v1beta/openai") ? fromGemini : undefined;
}

const fromLmStudio: AddDetails = async (models, endpoint, signal) => {
  const entries = objectsOf(
    at(await fetchJson(endpoint, urlOf(endpoint, "/../api/v1/models"), signal), "models"),
  );
  return models.map((model) => {
    const entry = entries.find(({ key }) => key === model.id);
    if (!entry) return model;
    const options = at(entry, "capabilities.reasoning.allowed_options");
    return {
      ...model,
      displayName: typeof entry.display_name === "string" ? entry.display_name : undefined,
      contextWindow: countAt(entry, "loaded_instances.0.config.context_length", "max_context_length"),
      thinking: Array.isArray(options)
        ? levelsAmong(options.map((option) => (option === "off" ? "none" : option)))
        : { kind: "unsupported" },
    };
  });
};

const fromGemini: AddDetails = async (models, endpoint, signal) => {
  const url = urlOf(endpoint, "/../models");
  url.searchParams.set("pageSize", "1000");
  const native = {
    ...endpoint,
    apiKey: undefined,
    headers: { "x-goog-api-key": endpoint.apiKey ?? "", ...endpoint.headers },
  };
  const entries = objectsOf(at(await fetchJson(native, url, signal), "models"));
  return models.map((model) => {
    const entry = entries.find(({ name }) => name === `models/${model.id}`);
    return {
      ...model,
      contextWindow: countAt(entry, "inputTokenLimit"),
      maxOutput: countAt(entry, "outputTokenLimit"),
      thinking: entry?.thinking === false ? { kind: "unsupported" } : model.thinking,
    };
  });
};
