import { createHash, generateKeyPairSync, type JsonWebKey, subtle } from "node:crypto";
import { DpopSession } from "../sdk.ts";

const CURVE = { name: "ECDSA", namedCurve: "P-256" };

/** By public key. A session remembers the nonces that servers have given it. */
const sessions = new Map<string, Promise<DpopSession>>();

/** Only then are tokens bound to a key (RFC 9449): an issuer may bind them for a server that cannot check it. */
export function takesOnlyDpop(refusal: Response): boolean {
  const challenge = refusal.headers.get("www-authenticate") ?? "";
  return /^dpop\b/i.test(challenge) && !/,\s*bearer\b/i.test(challenge);
}

export function newDpopKey(): JsonWebKey {
  return generateKeyPairSync("ec", CURVE).privateKey.export({ format: "jwk" });
}

/** The library's own keys last for one process, and stored tokens outlive that. */
export function dpopSession(key: JsonWebKey): Promise<DpopSession> {
  const publicJwk = { crv: key.crv, kty: key.kty, x: key.x, y: key.y };
  const thumbprint = createHash("sha256").update(JSON.stringify(publicJwk)).digest("base64url");
  const create = async (): Promise<DpopSession> => {
    const privateKey = await subtle.importKey("jwk", key, CURVE, false, ["sign"]);
    const publicKey = await subtle.importKey("jwk", publicJwk, CURVE, true, ["verify"]);
    return DpopSession.create({ keyPair: { privateKey, publicKey, publicJwk, thumbprint, alg: "ES256" } });
  };
  const session = sessions.get(thumbprint) ?? create();
  sessions.set(thumbprint, session);
  return session;
}
