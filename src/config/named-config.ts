import { SettingsFailure } from "../common/failure.ts";
import { baseUrlOf } from "./address.ts";
import { asObject, type Entry } from "./layer.ts";
import type { Protocol } from "./profile.ts";
import { OFFICIAL, providerAt } from "./providers.ts";
import { type ApiConfig, apiConfigSchema, type Tuning } from "./schema.ts";
import { strings } from "./strings.ts";
import { validate, withoutUnset } from "./validate.ts";
import { refuseBareVariables } from "./variables.ts";

/** A checked config. Its key and headers are still as written. */
export interface NamedConfig extends ApiConfig {
  readonly name: string;
  readonly baseUrl: string;
  /** Names it and its source, to open a message with. */
  readonly where: string;
}

/** Types of chat.md that run another agent's program, and the type that reaches the same models. */
const UNSUPPORTED_TYPES = new Map([
  ["claude-code", "anthropic"],
  ["codex", "openai"],
]);

/** Passing over one of these would send the key and the chat to the official address, or to another model. */
const MISSPELLINGS = [
  ["base_url", /url|endpoint|api.?base|host/i],
  ["model_name", /^model(?:.?name|.?id)?$/i],
] as const;

export function readConfig({ name, source, value }: Entry): NamedConfig {
  const where = strings.configIn(name, source.label);
  const written = withoutUnset(asObject(value, source, name));
  const type = String(written.type);
  const instead = UNSUPPORTED_TYPES.get(type);
  if (instead) throw new SettingsFailure(`${where}: ${strings.unsupportedType(type, instead)}`);
  const config = validate(apiConfigSchema, written, where);
  for (const [right, pattern] of MISSPELLINGS) {
    const misspelt = config[right] ? undefined : Object.keys(written).find((key) => pattern.test(key));
    if (misspelt) throw new SettingsFailure(`${where}: ${strings.wrongSpelling(misspelt, right)}`);
  }
  refuseBareVariables({ ...config.headers, apiKey: config.apiKey }, where);
  return { ...config, name, where, baseUrl: baseUrlOf(config.type, config.base_url, where) };
}

/** The model that needs no look-up: the config's own, an Azure deployment, or the provider's default. */
export function configuredModel({ model_name, baseUrl }: NamedConfig): string | undefined {
  const deployment = /\/deployments\/([^/?]+)/.exec(baseUrl)?.[1];
  return model_name?.trim() ?? deployment ?? providerAt(baseUrl)?.models?.[0];
}

export function protocolOf(config: NamedConfig, model: string, openaiApi: Tuning["openaiApi"]): Protocol {
  if (config.type === "anthropic") return "anthropic";
  if (openaiApi === "chat") return "openai-chat";
  const openAisOwn = providerAt(config.baseUrl) === OFFICIAL.openai && /^(ft:)?(gpt-|o\d)/.test(model);
  const pasted = /\/responses\/?($|\?)/.test(config.base_url ?? "");
  return openaiApi === "responses" || openAisOwn || pasted ? "openai-responses" : "openai-chat";
}

export function configIfReadable(entry: Entry): NamedConfig | undefined {
  try {
    return readConfig(entry);
  } catch (error) {
    if (error instanceof SettingsFailure) return undefined;
    throw error;
  }
}
