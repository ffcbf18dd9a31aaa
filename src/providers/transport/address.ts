import type { Endpoint } from "../../config/profile.ts";
import { BASE_HEADERS } from "../../net/headers.ts";
import { vendorOf } from "../vendor.ts";

export type Headers = Readonly<Record<string, string>>;

/** Keeps the base address's query, such as Azure's `api-version`. */
export function urlOf(endpoint: Endpoint, path: string): URL {
  const url = new URL(endpoint.baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, "") + path;
  return url;
}

/** The config's own headers win, except that lists of beta features are joined. */
export function headersOf(endpoint: Endpoint, extra: Headers = {}): Headers {
  const headers: Record<string, string> = {
    ...BASE_HEADERS,
    ...protocolHeaders(endpoint),
    ...extra,
  };
  for (const [given, value] of Object.entries(endpoint.headers)) {
    const name = given.toLowerCase();
    headers[name] = name === "anthropic-beta" && extra[name] ? `${value},${extra[name]}` : value;
  }
  return headers;
}

function protocolHeaders({ type, apiKey, baseUrl }: Endpoint): Headers {
  // The first version is still served, and is the only one that compatible servers know.
  if (type === "anthropic")
    return { "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) };
  if (!apiKey) return {};
  const isEntraToken = apiKey.startsWith("eyJ");
  return vendorOf(baseUrl) === "azure" && !isEntraToken
    ? { "api-key": apiKey }
    : { authorization: `Bearer ${apiKey}` };
}
