import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { checkAnthropic, checkChat, checkResponses, Refusal, type Rules } from "./model-server-rules.ts";
import { type Break, httpError, responds, type Step } from "./model-server-script.ts";
import { anthropicStream, chatStream, responsesStream } from "./model-server-streams.ts";

export * from "./model-server-script.ts";

const PROTOCOLS = {
  anthropic: { path: "/messages", check: checkAnthropic, stream: anthropicStream },
  "openai-chat": { path: "/chat/completions", check: checkChat, stream: chatStream },
  "openai-responses": { path: "/responses", check: checkResponses, stream: responsesStream },
};

interface SeenRequest {
  protocol: keyof typeof PROTOCOLS;
  /** With its query. */
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: ReturnType<typeof JSON.parse>;
  /** `performance.now()` when the whole request had come. */
  receivedAt: number;
  /** Why it was answered with 400 or 401. Such a request uses up no step. */
  refusal?: string;
  /** `closed`: the connection went before the reply was whole. */
  ended: Promise<"finished" | "closed">;
}

type Answer = (request: SeenRequest) => Step | Promise<Step>;

export interface ModelServerOptions extends Rules {
  /** When set, any other key gets a 401 that echoes it. */
  key?: string;
  /** The entries of `/models`, or what that path answers. */
  models?: object[] | ((url: URL) => Step);
  /** Sends each byte of a reply by itself. */
  byteByByte?: boolean;
  tls?: { key: string | Buffer; cert: string | Buffer };
  port?: number;
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/**
 * A strict, scripted model on loopback. Each valid request takes the next step of the script; a lone
 * function answers them all. `url` is a base address that ends in `/v1`.
 */
export async function startModelServer(
  script: (Step | Answer)[] | Answer = [],
  options: ModelServerOptions = {},
) {
  const steps = Array.isArray(script) ? [...script] : [];
  const requests: SeenRequest[] = [];
  let connections = 0;

  async function stepFor(seen: SeenRequest) {
    seen.refusal = wrongKey(seen.headers, options.key);
    if (seen.refusal) return httpError(401, seen.refusal);
    try {
      PROTOCOLS[seen.protocol].check(seen.body, seen.headers, options);
    } catch (error) {
      seen.refusal = error instanceof Refusal ? error.message : `Malformed request: ${error}`;
      return responds(400, { error: { type: "invalid_request_error", message: seen.refusal } });
    }
    const step = Array.isArray(script) ? steps.shift() : script;
    return typeof step === "function" ? step(seen) : (step ?? httpError(400, "The script has no step left."));
  }

  function listing(url: URL, headers: IncomingHttpHeaders) {
    const { models = [{ id: "test-model", object: "model" }] } = options;
    const refusal = wrongKey(headers, options.key);
    if (refusal) return httpError(401, refusal);
    if (typeof models === "function") return models(url);
    return url.pathname.endsWith("/models") ? responds(200, { data: models }) : httpError(404, "Not found.");
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const { headers, url: path = "" } = request;
    const ended = once(response, "close").then(() => (response.writableEnded ? "finished" : "closed"));
    const raw = await text(request);
    const url = new URL(path, "http://localhost");
    const names = Object.keys(PROTOCOLS) as SeenRequest["protocol"][];
    const protocol = names.find((name) => url.pathname.endsWith(PROTOCOLS[name].path));
    if (!protocol) return play(response, listing(url, headers), [], options);
    const receivedAt = performance.now();
    const seen: SeenRequest = { protocol, path, headers, raw, receivedAt, body: JSON.parse(raw), ended };
    requests.push(seen);
    const step = await stepFor(seen);
    await play(response, step, PROTOCOLS[protocol].stream(step, seen.body, options), options);
  }

  const server = options.tls ? createTlsServer(options.tls) : createServer();
  server.on("connection", () => connections++);
  server.on("request", (request, response) =>
    answer(request, response).catch((error) => {
      // A client may leave in mid-request; anything else is a fault of the script.
      if (request.complete) throw error;
    }),
  );
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  return {
    url: `${options.tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** Every request for a reply, refused ones too. */
    requests,
    connections: () => connections,
    /** Adds steps to the end of the script. */
    add: (...more: (Step | Answer)[]) => void steps.push(...more),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function wrongKey(headers: IncomingHttpHeaders, key: string | undefined) {
  const given =
    headers["x-api-key"] ??
    headers["api-key"] ??
    headers["x-goog-api-key"] ??
    headers.authorization?.replace(/^Bearer /, "");
  return key === undefined || given === key ? undefined : `Incorrect API key provided: ${given}.`;
}

async function play(
  response: ServerResponse,
  step: Step,
  stream: Iterable<string | Break>,
  options: ModelServerOptions,
) {
  const head = step.find((beat) => beat.type === "head");
  response.writeHead(head?.status ?? 200, head?.headers ?? { "content-type": "text/event-stream" });
  const isRaw = step.some((beat) => beat.type === "raw");
  const write = async (bytes: string | Buffer) => {
    const pieces = options.byteByByte ? [...Buffer.from(bytes)].map((byte) => Buffer.of(byte)) : [bytes];
    for (const piece of pieces) {
      if (response.destroyed) return;
      await new Promise((resolve) => response.write(piece, resolve));
      await setImmediate();
    }
  };
  let batch = "";
  for (const item of isRaw ? step : stream) {
    if (typeof item === "string") {
      batch += item;
      if (batch.length < 16_384) continue;
    }
    if (batch) await write(batch);
    batch = "";
    if (typeof item === "string") continue;
    if (item.type === "raw") await write(item.bytes);
    if (item.type === "pause") await (typeof item.until === "function" ? item.until() : item.until);
    if (item.type === "cut") response.destroy();
    if (response.destroyed) return;
  }
  if (options.byteByByte) await write(batch);
  response.end(options.byteByByte ? "" : batch);
}
