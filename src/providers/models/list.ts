import type { Json, JsonObject } from "../../common/json.ts";
import type { Endpoint } from "../../config/profile.ts";
import { diagnose } from "../faults/diagnose.ts";
import { causeOf, explain } from "../faults/explain.ts";
import { notAnApi, reportedFault, WireFault } from "../faults/wire-fault.ts";
import { at, objectsOf } from "../json-paths.ts";
import { ProviderFailure } from "../reply.ts";
import { strings } from "../strings.ts";
import { urlOf } from "../transport/address.ts";
import { isOffered, modelInfo } from "./entry.ts";
import { fetchJson } from "./fetch-json.ts";
import type { ModelInfo } from "./model-info.ts";
import { nativeApiFor } from "./native-apis.ts";

const MOST_PAGES = 100;

/** The models that can be used now, in the endpoint's order. Rejects like `streamReply`, but never retries. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelInfo[]> {
  const entries = await allEntries(endpoint, signal).catch((fault) => {
    throw fault instanceof WireFault ? new ProviderFailure("final", whyNoList(fault, endpoint)) : fault;
  });
  const models = entries.filter(isOffered).map(modelInfo);
  try {
    return (await nativeApiFor(entries, endpoint)?.(models, endpoint, signal)) ?? models;
  } catch (fault) {
    // A gateway in front of the server may not pass its own API on.
    if (fault instanceof WireFault) return models;
    throw fault;
  }
}

function whyNoList(fault: WireFault, endpoint: Endpoint): string {
  const diagnosis = diagnose(fault, false);
  return diagnosis === "not-found"
    ? strings.inConfig(endpoint.name, strings.noModelList(causeOf(fault, endpoint)))
    : explain(fault, diagnosis, endpoint);
}

async function allEntries(endpoint: Endpoint, signal: AbortSignal): Promise<JsonObject[]> {
  const entries = new Map<string, JsonObject>();
  let url: URL | undefined = urlOf(endpoint, "/models");
  for (let pages = 0; url && pages < MOST_PAGES; pages++) {
    const page = await fetchJson(endpoint, url, signal);
    const list = Array.isArray(page) ? page : at(page, "data");
    if (at(page, "error")) throw reportedFault(page);
    // Ollama with no model installed gives null, and so do gateways beside their complaint.
    const isNone = list === null && !at(page, "msg") && !at(page, "message");
    if (!Array.isArray(list) && !isNone) throw notAnApi("application/json", JSON.stringify(page));
    const before = entries.size;
    for (const entry of objectsOf(list)) if (typeof entry.id === "string") entries.set(entry.id, entry);
    url = entries.size > before ? nextPage(page, url) : undefined;
  }
  return [...entries.values()];
}

function nextPage(page: Json, url: URL): URL | undefined {
  const link = at(page, "links.next");
  if (typeof link === "string" && URL.canParse(link, url.href)) {
    const next = new URL(link, url);
    return next.origin === url.origin ? next : undefined;
  }
  if (at(page, "has_more") !== true) return undefined;
  const next = new URL(url);
  next.searchParams.set("after_id", String(at(page, "last_id")));
  return next;
}
