import type { Endpoint } from "../../config/profile.ts";
import { possibleSecrets, SHORTEST_SECRET } from "../../net/headers.ts";
import { strings } from "../strings.ts";
import type { Diagnosis } from "./diagnose.ts";
import type { WireFault } from "./wire-fault.ts";

const QUOTE_LENGTH = 500;

/** Names the config, the cause and the fix. */
export function explain(fault: WireFault, diagnosis: Diagnosis, endpoint: Endpoint): string {
  return strings.inConfig(endpoint.name, describe(fault, diagnosis, endpoint));
}

/** The fault's own words on one line, with no secret in them. */
export function causeOf({ facts: { status }, message }: WireFault, endpoint: Endpoint): string {
  const words = redact(message, endpoint)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const quote = words.length > QUOTE_LENGTH ? `${words.slice(0, QUOTE_LENGTH).toWellFormed()}…` : words;
  return [status && `HTTP ${status}`, quote].filter(Boolean).join(": ");
}

function describe(fault: WireFault, diagnosis: Diagnosis, endpoint: Endpoint): string {
  const { host } = new URL(endpoint.baseUrl);
  const cause = causeOf(fault, endpoint);
  if (fault.source === "unusable") return cause;
  if (fault.source === "unreachable") return strings.unreachable(host, cause);
  if (fault.source === "broken") return strings.broken(host, cause);
  switch (diagnosis) {
    case "key":
      return endpoint.apiKey ? strings.wrongKey(host, cause) : strings.noKey(host, cause);
    case "credit":
      return strings.noCredit(host, cause);
    case "overflow":
      return strings.overflow(cause);
    case "too-large":
      return strings.requestTooLarge(host, cause);
    case "tools-refused":
      return strings.toolsRefused(cause);
    case "not-found":
      return strings.notFound(host, cause);
    case "transient":
      return strings.busy(host, cause);
    default:
      return strings.refused(host, cause);
  }
}

/** Services echo keys, whole or with the middle masked. Any header or query value may be a key. */
function redact(text: string, { apiKey = "", headers, baseUrl }: Endpoint): string {
  const others = possibleSecrets([...Object.entries(headers), ...new URL(baseUrl).searchParams]);
  const secrets = [apiKey, ...others.map(([, value]) => value)]
    .filter(Boolean)
    .flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed())]);
  return secrets.reduce(hide, text).replace(/[\w-]{0,20}\*{3,}[\w-]+|\bsk-[\w*-]{8,}/g, "[hidden]");
}

/** A short key, such as `none`, is hidden only as a word of its own. */
function hide(text: string, secret: string): string {
  return text.replaceAll(secret, (_, at: number) => {
    const neighbours = `${text[at - 1] ?? ""}${text[at + secret.length] ?? ""}`;
    return secret.length < SHORTEST_SECRET && /[\w-]/.test(neighbours) ? secret : "[hidden]";
  });
}
