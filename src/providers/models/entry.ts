import { isJsonObject, type Json, type JsonObject } from "../../common/json.ts";
import { EFFORTS, type Prices } from "../../config/profile.ts";
import { at, countAt } from "../json-paths.ts";
import type { ModelInfo, ThinkingSupport } from "./model-info.ts";

const GONE = /^(disabled|unavailable|expired|retired|inactive|offline|shutdown)$/i;

export function isOffered(entry: JsonObject): boolean {
  const states = [entry.lifecycle, entry.status, entry.state, entry.availability, at(entry, "policy.state")];
  // Where there is a `lifecycle`, a retirement date that has passed only means that it is overdue.
  const ends = entry.lifecycle
    ? []
    : [entry.shutdown_date, entry.expiration_date, entry.expires_at, entry.retires_at];
  return !(
    [entry.disabled, entry.unavailable, entry.expired, entry.retired].includes(true) ||
    [entry.enabled, entry.available, entry.active].includes(false) ||
    states.some((state) => GONE.test(String(state))) ||
    ends.some(hasPassed)
  );
}

function hasPassed(date: Json | undefined): boolean {
  return Boolean(date) && (typeof date === "number" ? date * 1000 : Date.parse(String(date))) <= Date.now();
}

export function modelInfo(entry: JsonObject): ModelInfo {
  const name = entry.display_name ?? entry.name;
  return {
    id: String(entry.id).replace(/^models\//, entry.owned_by === "google" ? "" : "$&"),
    displayName: typeof name === "string" && name ? name : undefined,
    contextWindow: countAt(
      entry,
      "max_input_tokens",
      "context_length",
      "context_window",
      "max_model_len",
      "max_context_length",
      "meta.n_ctx",
    ),
    maxOutput: countAt(
      entry,
      "max_output_tokens",
      "top_provider.max_completion_tokens",
      "max_completion_tokens",
      "max_tokens",
    ),
    prices: pricesOf(entry),
    thinking: thinkingOf(entry),
  };
}

/** OpenRouter's prices are for one token, and negative where they vary. */
function pricesOf(entry: JsonObject): Prices | undefined {
  const [input, output, cachedInput, cacheWrite] = [
    "prompt",
    "completion",
    "input_cache_read",
    "input_cache_write",
  ].map((name) => {
    const price = Number.parseFloat(String(at(entry, `pricing.${name}`)));
    return price >= 0 ? Number((price * 1e6).toPrecision(12)) : undefined;
  });
  return input === undefined || output === undefined ? undefined : { input, output, cachedInput, cacheWrite };
}

function thinkingOf(entry: JsonObject): ThinkingSupport {
  const thinks = at(entry, "capabilities.thinking.supported");
  if (thinks === false) return { kind: "unsupported" };
  if (thinks === true) {
    const supports = (path: string): boolean => at(entry, `capabilities.${path}.supported`) === true;
    return levelsAmong(
      EFFORTS.filter((level) => supports(level === "none" ? "thinking.types.disabled" : `effort.${level}`)),
    );
  }
  const declared = at(entry, "reasoning.supported_efforts") ?? at(entry, "effort.supported_levels");
  if (Array.isArray(declared))
    return levelsAmong(declared.filter((level) => level !== "none" || !at(entry, "reasoning.mandatory")));
  if (isJsonObject(entry.reasoning)) return { kind: "fixed" };
  const parameters = entry.supported_parameters;
  return { kind: Array.isArray(parameters) && !parameters.includes("reasoning") ? "unsupported" : "unknown" };
}

/** For a model that is known to think. */
export function levelsAmong(declared: readonly Json[]): ThinkingSupport {
  const levels = EFFORTS.filter((level) => declared.includes(level));
  return levels.some((level) => level !== "none") ? { kind: "levels", levels } : { kind: "fixed" };
}
