import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Failure } from "../../../common/failure.ts";
import { strings } from "../strings.ts";

interface Redirect {
  readonly url: string;
  /** The query that the browser came back with. */
  readonly answer: Promise<URLSearchParams>;
  close(): void;
}

/**
 * Listens on loopback. A client is registered for one address, so that is the one with `fixedPort`, or else
 * the earlier one if it is free.
 */
export async function listenForRedirect(
  state: string,
  earlierUrl: string | undefined,
  fixedPort: number | undefined,
): Promise<Redirect> {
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
  await listen(fixedPort ?? Number(URL.parse(earlierUrl ?? "")?.port ?? 0)).catch(() => {
    if (fixedPort) throw new Failure(strings.portTaken(fixedPort));
    return listen(0);
  });
  // Published configs with a `callbackPort` are registered under that name.
  const host = fixedPort ? "localhost" : "127.0.0.1";
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}/callback`,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
