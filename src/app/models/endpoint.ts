import { SettingsFailure } from "../../common/failure.ts";
import { isLoopback } from "../../config/address.ts";
import type { NamedConfig } from "../../config/named-config.ts";
import type { Endpoint } from "../../config/profile.ts";
import { providerAt } from "../../config/providers.ts";
import { fillEnv, headerValue, mapValues } from "../../config/variables.ts";
import type { Host } from "../host.ts";
import { strings } from "./strings.ts";

export class NoKeyFailure extends SettingsFailure {}

/** The origin is part of the name, so that a changed address cannot carry a stored key elsewhere. */
export function secretName({ name, baseUrl }: NamedConfig): string {
  return `apiKey ${new URL(baseUrl).origin} ${name}`;
}

export function endpointWithoutSecrets({ name, type, baseUrl }: NamedConfig): Endpoint {
  return { name, type, baseUrl, headers: {} };
}

/** The key is the config's own, else the stored one, else the variable of the provider at that address. */
export async function endpointOf(host: Host, config: NamedConfig): Promise<Endpoint> {
  const { where, baseUrl } = config;
  const fill = (value: string, name: string): string =>
    headerValue(name, fillEnv(value, process.env, where), where);
  const headers = mapValues(config.headers, fill);
  const key = config.apiKey ?? (await host.secrets.get(secretName(config))) ?? providerKey(baseUrl);
  const headerAuthenticates = Object.keys(headers).some((name) => /auth|key|token/i.test(name));
  if (!key && !headerAuthenticates && !isLoopback(baseUrl)) {
    const fix = host.editorSettings ? strings.enterKeyInEditor : strings.enterKeyInTerminal(config.name);
    throw new NoKeyFailure(`${where}: ${strings.noKey(new URL(baseUrl).host)} ${fix}`);
  }
  return { ...endpointWithoutSecrets(config), headers, apiKey: key ? fill(key, "apiKey") : undefined };
}

export function providerKey(baseUrl: string): string | undefined {
  const { keyVariable, addressVariable } = providerAt(baseUrl) ?? {};
  const belongsElsewhere = addressVariable && process.env[addressVariable];
  return keyVariable && !belongsElsewhere ? process.env[keyVariable] : undefined;
}
