import type { JSONRPCMessage, StreamableHTTPClientTransportOptions } from "@modelcontextprotocol/client";
import { Failure } from "../../../common/failure.ts";
import { safeUrl } from "../../../config/address.ts";
import type { McpServerConfig } from "../../../config/mcp-server.ts";
import type { Channel } from "../connection.ts";
import { ConnectionLost, Refused } from "../faults.ts";
import {
  InsufficientScopeError,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "../sdk.ts";
import type { Target } from "../server.ts";
import { strings } from "../strings.ts";
import { waitAtMost } from "../waiting.ts";
import { serverFetch } from "./fetch.ts";
import { OAuthSession } from "./oauth.ts";

type HttpConfig = Exclude<McpServerConfig, { transport: "stdio" }>;

const END_SESSION_WAIT_MS = 300;
/** Marks the error that stands in for a result which can no longer come. */
const STREAM_ENDED = "chatmd/stream-ended";

export function httpChannel(target: Target, config: HttpConfig, kind: Channel["kind"]): Channel {
  const url = safeUrl(config.url, target.name);
  const fetch = serverFetch(url, config.headers);
  const hasOwnKey = Object.keys(config.headers).some((name) => name.toLowerCase() === "authorization");
  const oauth = hasOwnKey ? undefined : new OAuthSession(target, url, config.oauth, fetch);
  const options: StreamableHTTPClientTransportOptions = {
    fetch: oauth?.withProof(fetch) ?? fetch,
    authProvider: oauth,
  };
  const explain = (error: unknown): Failure | undefined => explainHttp(error, oauth);
  if (kind === "sse") return { kind, transport: new SSEClientTransport(url, options), explain };
  const transport = new FailOnStreamEndTransport(url, options);
  return {
    kind,
    transport,
    explain,
    endSession: () => waitAtMost(END_SESSION_WAIT_MS, transport.terminateSession()),
  };
}

function explainHttp(error: unknown, oauth: OAuthSession | undefined): Failure | undefined {
  if (error instanceof ProtocolError && error.data === STREAM_ENDED)
    return new ConnectionLost(strings.connectionLost);
  if (error instanceof InsufficientScopeError) {
    if (!oauth?.needsPerson) return new Failure(strings.accessDenied(403));
    return oauth.signInNeeded({
      scope: error.requiredScope,
      resourceMetadataUrl: error.resourceMetadataUrl,
    });
  }
  if (!(error instanceof SdkHttpError || error instanceof SseError)) return undefined;
  const status = error instanceof SseError ? error.code : error.status;
  if (status === 401 || status === 403) return new Failure(strings.accessDenied(status));
  // The library's words about a redirect say where it led.
  if (status === undefined || status < 400) return undefined;
  const body = error instanceof SseError ? "" : String(error.data.text ?? "").trim();
  return new Refused(strings.httpError(status, body.startsWith("<") ? "" : body).trim());
}

type SendOptions = Parameters<StreamableHTTPClientTransport["send"]>[1];

/** The library leaves a call whose stream has ended to its time limit, and calls here have none. */
class FailOnStreamEndTransport extends StreamableHTTPClientTransport {
  override send(message: JSONRPCMessage, options?: SendOptions): Promise<void> {
    if (!("method" in message && "id" in message)) return super.send(message, options);
    // If the result did arrive, the client ignores this second answer.
    const error = { code: -32000, message: strings.connectionLost, data: STREAM_ENDED };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { onRequestStreamEnd, ...options });
  }
}
