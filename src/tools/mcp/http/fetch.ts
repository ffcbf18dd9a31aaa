import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import type { FetchLike } from "@modelcontextprotocol/client";
import { codeOf, messageOf } from "../../../common/failure.ts";
import { safeUrl } from "../../../config/address.ts";
import { BASE_HEADERS } from "../../../net/headers.ts";
import { proxyFor } from "../../../net/proxy.ts";
import { ConnectionLost } from "../faults.ts";
import { strings } from "../strings.ts";

const WITHOUT_BODY = [204, 205, 304];

/**
 * Node's own `fetch` knows no proxies and cuts a quiet call after five minutes. This one follows no
 * redirect (the library does, within one origin), and shows `serverHeaders` to no authorization server.
 */
export function serverFetch(server: URL, serverHeaders: Readonly<Record<string, string>>): FetchLike {
  return async (address, init = {}) => {
    const url = safeUrl(String(address), new URL(address).host);
    const headers = new Headers(BASE_HEADERS);
    for (const source of [url.origin === server.origin ? serverHeaders : {}, init.headers]) {
      for (const [name, value] of new Headers(source)) headers.set(name, value);
    }
    const options = {
      agent: (await proxyFor(url))?.agent,
      method: init.method,
      headers: Object.fromEntries(headers),
      signal: init.signal ?? undefined,
    };
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, resolve)
        .on("error", (error) =>
          reject(new ConnectionLost(strings.unreachable(url.host, codeOf(error) ?? messageOf(error)))),
        )
        .end(init.body?.toString());
    });
    return toResponse(incoming);
  };
}

function toResponse(incoming: IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(", "),
  ]);
  if (!WITHOUT_BODY.includes(status)) return new Response(Readable.toWeb(incoming), { status, headers });
  incoming.resume();
  return new Response(null, { status, headers });
}
