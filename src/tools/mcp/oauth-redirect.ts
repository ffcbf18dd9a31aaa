import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { strings } from "./strings.ts";

export interface Redirect {
  readonly url: string;
  /** The query that the browser came back with. */
  readonly answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback, at the earlier address if it is free, since a client is registered for one address. */
export async function listenForRedirect(state: string, earlierUrl: string | undefined): Promise<Redirect> {
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = URL.parse(request.url ?? "", "http://127.0.0.1")?.searchParams;
      const ours = query?.get("state") === state;
      response.writeHead(ours ? 200 : 404, {
        "content-type": "text/plain; charset=utf-8",
        connection: "close",
      });
      response.end(ours ? strings.backToChat : "", () => ours && resolve(query));
    });
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(Number(URL.parse(earlierUrl ?? "")?.port ?? 0)).catch(() => listen(0));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
