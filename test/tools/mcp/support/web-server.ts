import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { currentServer } from "./current-server.js";

/** A loopback server around a function from `Request` to `Response`. It keeps the headers that it saw. */
export async function serve(answer: (request: Request) => Response | Promise<Response>) {
  const seen = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    seen.push(headers);
    const body = method === "POST" ? await buffer(incoming) : undefined;
    const gone = new AbortController();
    outgoing.on("close", () => gone.abort());
    const response = await answer(
      new Request(origin + incoming.url, { method, headers, body, signal: gone.signal }),
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(Readable.from(response.body ?? []), outgoing).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const origin = `http://127.0.0.1:${port}`;
  return { server, port, origin, seen, config: { transport: "auto", url: `${origin}/mcp`, headers: {} } };
}

export function mcpHandler(moreTools = {}) {
  return createMcpHandler(() => currentServer(moreTools));
}

/** The key that a DPoP proof names. The conformance suite checks the proofs themselves. */
function provenKey(headers: Headers): string | undefined {
  const head = headers.get("dpop")?.split(".")[0];
  return head && JSON.parse(Buffer.from(head, "base64url").toString()).jwk.x;
}

/** An MCP server, and on another origin its authorization server, whose refresh tokens are good for one use. */
export async function protectedServer({ signInOrigin = "", challenge = "Bearer" } = {}) {
  const accessTokens = new Set<string>();
  const refreshTokens = new Set<string>();
  const challenges = new Map<string, string>();
  const events: string[] = [];
  /** The key that each token is bound to, if it was asked for with a proof. */
  const boundKeys = new Map<string, string | undefined>();

  function grant(form: URLSearchParams, headers: Headers) {
    const authorization = headers.get("authorization");
    const key = provenKey(headers);
    const isService =
      form.get("grant_type") === "client_credentials" && authorization === `Basic ${btoa("app:app-secret")}`;
    const proof = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    const isStolen = form.has("refresh_token") && boundKeys.get(form.get("refresh_token")) !== key;
    if (isStolen) return Response.json({ error: "invalid_grant" }, { status: 400 });
    if (
      !isService &&
      !refreshTokens.delete(form.get("refresh_token")) &&
      challenges.get(form.get("code")) !== proof
    ) {
      return Response.json({ error: "invalid_grant" }, { status: 400 });
    }
    events.push(form.get("grant_type"));
    const tokens = {
      access_token: randomUUID(),
      refresh_token: randomUUID(),
      token_type: key ? "DPoP" : "Bearer",
    };
    boundKeys.set(tokens.access_token, key).set(tokens.refresh_token, key);
    accessTokens.add(tokens.access_token);
    refreshTokens.add(tokens.refresh_token);
    return Response.json(tokens);
  }

  const authority = await serve(async (request) => {
    const { origin, pathname, searchParams: query } = new URL(request.url);
    if (pathname === "/token") return grant(new URLSearchParams(await request.text()), request.headers);
    if (pathname === "/register") {
      events.push("register");
      return Response.json({ ...(await request.json()), client_id: randomUUID() }, { status: 201 });
    }
    if (pathname === "/authorize") {
      const code = randomUUID();
      challenges.set(code, query.get("code_challenge"));
      return Response.redirect(`${query.get("redirect_uri")}?code=${code}&state=${query.get("state")}`);
    }
    return Response.json({
      issuer: origin,
      authorization_endpoint: `${signInOrigin || origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    });
  });

  const handler = mcpHandler();
  const issuers = [authority.origin];
  const { config } = await serve((request) => {
    if (request.url.includes("/.well-known/")) {
      return Response.json({ resource: config.url, authorization_servers: issuers });
    }
    const [scheme, token] = request.headers.get("authorization")?.split(" ") ?? [];
    const isBound = boundKeys.get(token) === provenKey(request.headers);
    if (accessTokens.has(token) && challenge.includes(scheme) && isBound) return handler.fetch(request);
    return new Response(null, { status: 401, headers: { "www-authenticate": challenge } });
  });
  return { config, authority, issuers, events, accessTokens, refreshTokens };
}
