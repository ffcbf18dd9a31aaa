import type { ClientRequest, IncomingMessage } from "node:http";
import { codeOf, messageOf } from "../../common/failure.ts";
import { type ProxyRoute, proxyFor } from "../../net/proxy.ts";
import { httpFault, WireFault } from "../faults/wire-fault.ts";
import { strings } from "../strings.ts";
import type { Headers } from "./address.ts";

const CONNECT_MS = 15_000;
/** How long a server may take to close a reply that is whole. Waiting keeps the connection for the next. */
const LINGER_MS = 250;
const ERROR_LENGTH = 65_536;
const MOST_REDIRECTS = 3;

interface Exchange {
  readonly url: URL;
  readonly headers: Headers;
  /** Makes it a POST. */
  readonly body?: readonly Buffer[];
  readonly signal: AbortSignal;
  /** The longest time without a byte. */
  readonly idleMs: number;
  /** Takes each piece of a successful response, and returns true when it needs no more. */
  readonly onText: (text: string) => boolean;
}

/** Resolves with the content type when the response has ended. Rejects with a `WireFault`, or as aborted. */
export async function exchange(options: Exchange, redirects = 0): Promise<string> {
  const { url, signal } = options;
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  const proxy = await proxyFor(url);
  signal.throwIfAborted();
  const outcome = await sendAndRead(open(request, options, proxy), options, proxy);
  if (outcome === "stale connection") return exchange(options, redirects);
  const { statusCode: status = 0, headers } = outcome.response;
  if (status < 300) return headers["content-type"] ?? "";
  if (status === 407) throw new WireFault("unusable", strings.proxyLogin);
  if (status >= 400 || !headers.location || !URL.canParse(headers.location, url.href)) {
    throw httpFault(status, headers, outcome.errorText);
  }
  const target = new URL(headers.location, url);
  if (target.origin !== url.origin || redirects === MOST_REDIRECTS) {
    throw new WireFault("unusable", strings.redirected(target.origin + target.pathname));
  }
  return exchange({ ...options, url: target }, redirects + 1);
}

function open(
  send: typeof import("node:http").request,
  { url, headers, body }: Exchange,
  proxy?: ProxyRoute,
): ClientRequest {
  const length = body?.reduce((sum, piece) => sum + piece.length, 0);
  const content = body && { "content-type": "application/json", "content-length": length };
  try {
    return send(url, {
      method: body ? "POST" : "GET",
      headers: { ...content, ...headers },
      agent: proxy?.agent,
    });
  } catch (error) {
    throw new WireFault("unusable", strings.badHeader(messageOf(error)));
  }
}

type Outcome = { response: IncomingMessage; errorText: string } | "stale connection";

function sendAndRead(request: ClientRequest, options: Exchange, proxy?: ProxyRoute): Promise<Outcome> {
  const { signal, idleMs, onText } = options;
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let over = false;
    let answered = false;

    const settle = (report: () => void): void => {
      over = true;
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      report();
    };
    const fail = (error: unknown): void => {
      settle(() => reject(error));
      request.destroy();
    };
    const abort = (): void => fail(signal.reason);
    const after = (ms: number, act: () => void): void => {
      clearTimeout(timer);
      if (!over) timer = setTimeout(act, ms);
    };
    const watchSilence = (): void =>
      after(idleMs, () => fail(new WireFault("broken", strings.silent(idleMs / 1000))));

    signal.addEventListener("abort", abort);
    after(CONNECT_MS, () => fail(new WireFault("unreachable", describeCause(proxy, "ETIMEDOUT"))));
    request.on("socket", (socket) =>
      socket.connecting
        ? socket.once("encrypted" in socket ? "secureConnect" : "connect", watchSilence)
        : watchSilence(),
    );
    request.on("error", (error) => {
      // The server may close a kept connection just as it is used again.
      if (request.reusedSocket && !answered && /ECONNRESET|EPIPE/.test(codeOf(error) ?? "")) {
        settle(() => resolve("stale connection"));
      } else fail(networkFault(error, proxy));
    });
    request.on("response", (response) => {
      answered = true;
      watchSilence();
      const outcome = { response, errorText: "" };
      const finish = (): void => settle(() => resolve(outcome));
      const hangUp = (): void => {
        finish();
        request.destroy();
      };
      const succeeded = (response.statusCode ?? 0) < 300;
      let hasEnough = false;
      response.setEncoding("utf8");
      response.on("data", (text: string) => {
        if (over || hasEnough) return;
        timer?.refresh();
        try {
          if (!succeeded) outcome.errorText += text;
          hasEnough = succeeded ? onText(text) : outcome.errorText.length > ERROR_LENGTH;
          if (hasEnough) after(LINGER_MS, hangUp);
        } catch (error) {
          fail(error);
        }
      });
      response.on("end", finish);
      response.on("error", (error) => (succeeded ? fail(networkFault(error, proxy)) : finish()));
    });
    for (const piece of options.body ?? []) request.write(piece);
    request.end();
  });
}

function networkFault(error: Error, proxy?: ProxyRoute): WireFault {
  const code = codeOf(error) ?? error.message;
  const cause = describeCause(proxy, code);
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) return new WireFault("unusable", strings.untrusted(cause));
  if (/^(EPROTO|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|HPE_)/.test(code))
    return new WireFault("unusable", strings.wrongScheme(cause));
  const unreachable = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|EADDRNOTAVAIL|connection to proxies/.test(
    code,
  );
  return new WireFault(unreachable ? "unreachable" : "broken", cause);
}

function describeCause(proxy: ProxyRoute | undefined, code: string): string {
  const words = {
    ECONNREFUSED: strings.connectionRefused,
    ENOTFOUND: strings.unknownHost,
    EAI_AGAIN: strings.unknownHost,
  }[code];
  const cause = words ? `${words}, ${code}` : code;
  return proxy ? strings.throughProxy(cause, proxy.host) : cause;
}
