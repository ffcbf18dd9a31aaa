import type { IncomingHttpHeaders } from "node:http";
import { isJsonObject, parseJson } from "../../common/json.ts";
import { at } from "../json-paths.ts";
import { strings } from "../strings.ts";

/**
 * - `reported`: the service sent an error, by status or inside a stream.
 * - `broken`: the connection or the reply broke off.
 * - `unreachable`: no connection came about.
 * - `unusable`: the address, certificate, proxy or key cannot work. The message says so in full.
 */
type Source = "reported" | "broken" | "unreachable" | "unusable";

interface Facts {
  readonly status?: number;
  /** The error's type, codes and parameter. */
  readonly labels?: string;
  /** The wait that the service asked for. */
  readonly waitMs?: number;
  readonly shouldRetry?: boolean;
}

/** What went wrong with one exchange. It may quote a key, so it never leaves this layer as it is. */
export class WireFault extends Error {
  constructor(
    readonly source: Source,
    message: string,
    readonly facts: Facts = {},
  ) {
    super(message);
  }
}

export function httpFault(status: number, headers: IncomingHttpHeaders, body: string): WireFault {
  const { message, facts } = reportedFault(parseJson(body) ?? titleOrText(body));
  const hint = headers["x-should-retry"];
  return new WireFault("reported", message, {
    ...facts,
    status,
    waitMs: retryAfterMs(headers) ?? facts.waitMs,
    shouldRetry: hint === undefined ? undefined : hint === "true",
  });
}

/** Reads the many shapes of an error body. */
export function reportedFault(body: unknown): WireFault {
  const outer = Array.isArray(body) ? body[0] : body;
  const inner = isJsonObject(outer) ? (outer.error ?? outer) : outer;
  if (!isJsonObject(inner)) return new WireFault("reported", String(inner ?? ""));
  const { code, details, metadata } = inner;
  const labels = [inner.type, code, inner.status, inner.param, at(details, "error_code")];
  const delay = Array.isArray(details) && details.map((detail) => at(detail, "retryDelay")).find(Boolean);
  // OpenRouter keeps the words of the service behind it in `metadata.raw`.
  const words = [inner.message ?? inner.detail ?? inner, at(metadata, "raw")].filter(Boolean);
  return new WireFault(
    "reported",
    words.map((word) => (typeof word === "string" ? word : JSON.stringify(word))).join(": "),
    {
      status: /^[45]\d\d$/.test(String(code)) ? Number(code) : undefined,
      labels: labels.filter(Boolean).join(" "),
      waitMs: delay ? Number.parseFloat(String(delay)) * 1000 : undefined,
    },
  );
}

/** Some gateways answer a wrong path, an expired key or an empty account with 200 and a remark of any shape. */
export function notAnApi(contentType: string, body: string): WireFault {
  const json = parseJson(body);
  // Written anew, so that `\u` escapes can be read.
  const remark = json === undefined ? titleOrText(body) : JSON.stringify(json);
  return new WireFault("unusable", `${strings.notAnApi(contentType)} ${remark && strings.itSaid(remark)}`);
}

/** Gateways answer with whole web pages. */
function titleOrText(body: string): string {
  return /<title>([^<]*)/i.exec(body)?.[1] ?? body;
}

function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const after = headers["retry-after"] ?? "";
  const readings = [
    Number(headers["retry-after-ms"]),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(wait, 0);
}
