// The build makes this file a late library, so only what is named here is shipped.
export {
  auth,
  Client,
  computeScopeUnion,
  createPrivateKeyJwtAuth,
  DpopSession,
  deserializeMessage,
  extractWWWAuthenticateParams,
  INTERNAL_ERROR,
  InsufficientScopeError,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  serializeMessage,
  UrlElicitationRequiredError,
  withDpop,
} from "@modelcontextprotocol/client";
export { spawn } from "cross-spawn";
