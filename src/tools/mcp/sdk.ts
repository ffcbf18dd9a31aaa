// The build makes this file a late library, so only what is named here is shipped.
export {
  auth,
  Client,
  computeScopeUnion,
  deserializeMessage,
  extractWWWAuthenticateParams,
  InsufficientScopeError,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  serializeMessage,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
export { spawn } from "cross-spawn";
