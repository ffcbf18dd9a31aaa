import { createPrivateKey, type JsonWebKey, randomUUID } from "node:crypto";
import type {
  AddClientAuthentication,
  AuthProvider,
  DpopSession,
  FetchLike,
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { unlessAborted } from "../../../common/abort.ts";
import { Failure } from "../../../common/failure.ts";
import { sha256 } from "../../../common/hash.ts";
import { isJsonObject, parseJson } from "../../../common/json.ts";
import type { Person } from "../../../common/person.ts";
import { safeUrl } from "../../../config/address.ts";
import type { OAuthClient } from "../../../config/mcp-server.ts";
import { questionQueue } from "../elicitation.ts";
import { SignInNeeded } from "../faults.ts";
import {
  auth,
  computeScopeUnion,
  createPrivateKeyJwtAuth,
  extractWWWAuthenticateParams,
  withDpop,
} from "../sdk.ts";
import type { Target } from "../server.ts";
import { strings } from "../strings.ts";
import { failAfter, singleFlight } from "../waiting.ts";
import { dpopSession, newDpopKey, takesOnlyDpop } from "./dpop.ts";
import { listenForRedirect } from "./oauth-redirect.ts";

const SIGN_IN_LIMIT_MS = 5 * 60_000;

/** What the server asked for when it refused a request. */
interface Challenge {
  readonly scope?: string;
  readonly resourceMetadataUrl?: URL;
}

/** One secret for each server address and configured client. */
interface Credentials {
  readonly client?: StoredOAuthClientInformation;
  readonly tokens?: StoredOAuthTokens;
  /** The one that the client was registered with. */
  readonly redirectUrl?: string;
  /** What was asked for, since a token need not say. */
  readonly scope?: string;
  /** Where a configured client secret first went. It goes nowhere else. */
  readonly issuer?: string;
  /** What the tokens are bound to, where the server demands that. */
  readonly dpopKey?: JsonWebKey;
}

/** Renews tokens by itself, but leaves opening a browser to whoever catches `SignInNeeded`. */
export class OAuthSession implements AuthProvider {
  readonly #target: Target;
  readonly #serverUrl: URL;
  readonly #client: OAuthClient | undefined;
  readonly #fetch: FetchLike;
  readonly #secretName: string;
  /** Those of the latest request. */
  #sent: Credentials = {};

  constructor(target: Target, serverUrl: URL, client: OAuthClient | undefined, fetch: FetchLike) {
    this.#target = target;
    this.#serverUrl = serverUrl;
    this.#client = client;
    this.#fetch = fetch;
    this.#secretName = `mcp-oauth:${sha256(serverUrl.href + (client ? JSON.stringify(client) : "")).slice(0, 32)}`;
  }

  get needsPerson(): boolean {
    return this.#client?.grant !== "client_credentials";
  }

  /** Read anew each time, since another window may have renewed it. */
  async token(): Promise<string | undefined> {
    this.#sent = await this.#load();
    return this.#sent.tokens?.access_token;
  }

  /** For requests to the MCP server: it adds the proof that a bound token needs. */
  readonly withProof = withDpop(
    () => dpopOf(this.#sent),
    () => (/^dpop$/i.test(this.#sent.tokens?.token_type ?? "") ? this.#sent.tokens?.access_token : undefined),
  );

  /** One renewal at a time, because a refresh token may be good for one use. */
  readonly onUnauthorized = singleFlight(async ({ response }: { response: Response }): Promise<void> => {
    const { tokens, redirectUrl, dpopKey } = await this.#load();
    if (tokens && tokens.access_token !== this.#sent.tokens?.access_token) return;
    if (takesOnlyDpop(response) !== (dpopKey !== undefined))
      await this.#save({ dpopKey: dpopKey ? undefined : newDpopKey() });
    const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
    const challenge = { scope, resourceMetadataUrl };
    if (this.needsPerson && !(tokens?.refresh_token && redirectUrl)) throw this.signInNeeded(challenge);
    const provider = this.#provider(redirectUrl);
    const result = await auth(provider, { ...challenge, serverUrl: this.#serverUrl, fetchFn: this.#fetch });
    if (result !== "AUTHORIZED") throw this.signInNeeded(challenge);
  });

  signInNeeded(challenge: Challenge): SignInNeeded {
    return new SignInNeeded(strings.signInNeeded, (person, signal) =>
      this.#signIn(challenge, person, signal),
    );
  }

  readonly #signIn = singleFlight(
    async (challenge: Challenge, person: Person, signal: AbortSignal): Promise<void> => {
      const { name } = this.#target;
      const detail = strings.signInDetail(this.#serverUrl.host, challenge.scope ?? "");
      const agreed = await unlessAborted(
        questionQueue(person)(() => person.confirm(strings.signIn(name), detail)),
        signal,
      );
      if (!agreed) throw new Failure(strings.signInNeeded);
      const before = await this.#load();
      const state = randomUUID();
      const fixedPort = this.#client?.callbackPort;
      const redirect = await listenForRedirect(state, before.redirectUrl, fixedPort);
      try {
        const forwarded = await unlessAborted(Promise.resolve(person.forward?.(redirect.url)), signal);
        // An application with a port of its own is registered for that address, and can use no other.
        const redirectUrl = fixedPort ? redirect.url : (forwarded ?? redirect.url);
        if (redirectUrl !== before.redirectUrl) await this.#save({ client: undefined, tokens: undefined });
        const scope = computeScopeUnion(before.scope, before.tokens?.scope, challenge.scope);
        const options = { ...challenge, scope, serverUrl: this.#serverUrl, fetchFn: this.#fetch };
        const provider = this.#provider(redirectUrl, { person, state });
        await unlessAborted(auth(provider, { ...options, forceReauthorization: true }), signal);
        const answer = await failAfter(
          SIGN_IN_LIMIT_MS,
          unlessAborted(redirect.answer, signal),
          strings.signInUnfinished,
        );
        const authorizationCode = answer.get("code");
        if (!authorizationCode) throw new Failure(strings.signInUnfinished);
        await auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined });
        await this.#save({ scope, redirectUrl });
      } finally {
        redirect.close();
      }
    },
  );

  /** For one attempt, so that each discovers the authorization server afresh. With no `redirectUrl`, the client signs in as itself. */
  #provider(
    redirectUrl: string | undefined,
    attended?: { person: Person; state: string },
  ): OAuthClientProvider {
    let verifier = "";
    let discovery: OAuthDiscoveryState | undefined;
    return {
      redirectUrl,
      clientMetadata: {
        client_name: "ChatMD Agent",
        redirect_uris: redirectUrl ? [redirectUrl] : [],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      sdkLogger: {},
      dpop: async () => dpopOf(await this.#load()),
      addClientAuthentication: this.#client && signedAssertion(this.#client),
      state: () => attended?.state ?? "",
      prepareTokenRequest: (scope) =>
        redirectUrl
          ? undefined
          : new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
      clientInformation: async (context) => {
        if (this.#client) return this.#configuredClient(this.#client, context?.issuer);
        const { client } = await this.#load();
        if (client && client.issuer === context?.issuer) return client;
        const metadata = discovery?.authorizationServerMetadata;
        if (!attended || !redirectUrl || !metadata || metadata.registration_endpoint) return undefined;
        return askForClient(attended.person, metadata.issuer, redirectUrl);
      },
      saveClientInformation: (client) => this.#save({ client, redirectUrl }),
      tokens: async () => (await this.#load()).tokens,
      saveTokens: (tokens) => this.#save({ tokens }),
      redirectToAuthorization: (url) => attended?.person.openUrl(safeUrl(url.href, this.#target.name).href),
      codeVerifier: () => verifier,
      saveCodeVerifier(value): void {
        verifier = value;
      },
      discoveryState: () => discovery,
      saveDiscoveryState(value): void {
        discovery = value;
      },
      invalidateCredentials: (part) =>
        this.#save(part === "tokens" ? { tokens: undefined } : { client: undefined, tokens: undefined }),
    };
  }

  async #configuredClient(
    { clientId, clientSecret }: OAuthClient,
    issuer: string | undefined,
  ): Promise<StoredOAuthClientInformation> {
    const earlier = (await this.#load()).issuer;
    if (clientSecret && !earlier) await this.#save({ issuer });
    if (earlier && issuer && issuer !== earlier) throw new Failure(strings.otherIssuer(issuer, earlier));
    return { client_id: clientId, client_secret: clientSecret, issuer };
  }

  async #load(): Promise<Credentials> {
    const stored = parseJson((await this.#target.secrets.get(this.#secretName)) ?? "");
    return isJsonObject(stored) ? (stored as Credentials) : {};
  }

  async #save(change: Credentials): Promise<void> {
    await this.#target.secrets.set(this.#secretName, JSON.stringify({ ...(await this.#load()), ...change }));
  }
}

function dpopOf({ dpopKey }: Credentials): Promise<DpopSession> | undefined {
  return dpopKey && dpopSession(dpopKey);
}

/** Stands in for a client secret (`private_key_jwt`). */
function signedAssertion({ clientId, privateKey: pem }: OAuthClient): AddClientAuthentication | undefined {
  if (!pem) return undefined;
  const privateKey = jwkOf(pem);
  const alg = privateKey?.kty === "RSA" ? "RS256" : privateKey?.crv === "P-256" && "ES256";
  if (!privateKey || !alg) throw new Failure(strings.badPrivateKey);
  return createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey, alg });
}

function jwkOf(pem: string): JsonWebKey | undefined {
  try {
    return createPrivateKey(pem).export({ format: "jwk" });
  } catch {
    return undefined;
  }
}

/** For an authorization server where applications are registered by hand. */
async function askForClient(
  person: Person,
  issuer: string,
  redirectUrl: string,
): Promise<StoredOAuthClientInformation> {
  const id = await person.input(strings.clientId(issuer, redirectUrl));
  if (!id) throw new Failure(strings.signInUnfinished);
  const secret = await person.input(strings.clientSecret, { secret: true });
  return { client_id: id.trim(), client_secret: secret?.trim() || undefined };
}
