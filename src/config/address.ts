import { SettingsFailure } from "../common/failure.ts";
import type { Endpoint } from "./profile.ts";
import { OFFICIAL, providerAt } from "./providers.ts";
import { strings } from "./strings.ts";
import { hasVariable } from "./variables.ts";

const ROUTE = /\/(chat\/completions|responses|messages|models)$/;
const SERVED_AT_ROOT = ["api.perplexity.ai", "api.githubcopilot.com", "models.inference.ai.azure.com"];

export function isLoopback(address: string | URL): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(new URL(address).hostname);
}

/** Reads an address with or without its scheme, and refuses one that is unsafe to send to. */
export function safeUrl(pasted: string, where: string): URL {
  const url = parseAddress(pasted.trim());
  const failure = (problem: string): Error => new SettingsFailure(`${where}: ${problem}`);
  if (hasVariable(pasted)) throw failure(strings.variableInAddress);
  if (!url || !["http:", "https:"].includes(url.protocol)) throw failure(strings.badAddress);
  if (url.username || url.password) throw failure(strings.passwordInAddress);
  if (["0.0.0.0", "[::]"].includes(url.hostname)) throw failure(strings.listeningAddress(url.hostname));
  if (url.protocol === "http:" && !isLoopback(url)) throw failure(strings.plainHttp(url.hostname));
  url.hash = "";
  return url;
}

function parseAddress(text: string): URL | null {
  if (/^(https?:|[a-z]+:\/\/)/i.test(text)) return URL.parse(text);
  const secure = URL.parse(`https://${text}`);
  return secure && isLoopback(secure) ? URL.parse(`http://${text}`) : secure;
}

/** The address that `/chat/completions`, `/messages` and the other routes go after. */
export function baseUrlOf(type: Endpoint["type"], pasted: string | undefined, where: string): string {
  if (pasted === undefined) return OFFICIAL[type].baseUrl;
  const url = safeUrl(pasted, where);
  const path = url.pathname.replace(/\/+/g, "/").replace(/\/$/, "");
  // A whole route shows exactly where the API lies, so nothing is added to it.
  return url.origin + (ROUTE.test(path) ? path.replace(ROUTE, "") : completed(type, url, path)) + url.search;
}

function completed(type: Endpoint["type"], url: URL, path: string): string {
  if (type === "anthropic") return /\/v\d+$/.test(path) ? path : `${path}/v1`;
  const known = providerAt(url.href)?.baseUrl?.slice(url.origin.length);
  if (known?.startsWith(`${path}/`)) return known;
  if (SERVED_AT_ROOT.includes(url.hostname)) return path;
  if (isAzure(url) && !url.search && ["", "/openai"].includes(path)) return "/openai/v1";
  return path || "/v1";
}

function isAzure(url: URL): boolean {
  return /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/.test(url.hostname);
}
