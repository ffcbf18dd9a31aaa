import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { dataFolder } from "../../../src/storage/folders.ts";
import { scratchHome } from "../../support/scratch.ts";
import { agreeablePerson, memorySecrets } from "./support/people.ts";
import { openPool, run, skipAhead } from "./support/pool.ts";
import { protectedServer, serve } from "./support/web-server.ts";

beforeEach(() => void scratchHome());

async function signedIn(changes = {}) {
  const server = await protectedServer();
  const secrets = memorySecrets();
  const person = agreeablePerson({ confirm: vi.fn(async () => true), ...changes });
  const config = { ...server.config, headers: { "X-Team": "blue" } };
  const opened = openPool({ s: config }, { secrets, person });
  const first = await opened.names();
  return { ...server, ...opened, config, secrets, person, first };
}

test("a new server is signed in to once, and the tokens are kept only as a secret", async () => {
  const { first, pool, config, secrets, events, accessTokens, authority, warnings } = await signedIn();
  expect([first, warnings, pool.status()[0].lastError]).toEqual([["s.greet", "s.hello"], [], undefined]);
  expect(await openPool({ s: config }, { secrets }).text("s.hello")).toBe("hello");
  expect(events).toEqual(["register", "authorization_code"]);
  const [token] = accessTokens;
  expect([...secrets.values.values()].join()).toContain(token);
  const folder = join(dataFolder(), "mcp");
  expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8")).not.toContain(token);
  expect(authority.seen.filter((headers) => headers["x-team"])).toEqual([]);
});

test("an expired token is renewed once, unasked, for calls side by side and for another window", async () => {
  const { tool, config, secrets, events, accessTokens, person } = await signedIn();
  const hello = await tool("s.hello");
  const window = openPool({ s: config }, { secrets });
  await window.call("s.hello");
  accessTokens.clear();
  await Promise.all([run(hello), run(hello), run(hello)]);
  expect(events.slice(2)).toEqual(["refresh_token"]);
  accessTokens.clear();
  expect(await window.text("s.hello")).toBe("hello");
  expect(person.confirm).toHaveBeenCalledOnce();
});

test("a lapsed sign-in stops no request, and is asked for when a call needs it", async () => {
  const { names, text, events, accessTokens, refreshTokens, person, warnings } = await signedIn();
  accessTokens.clear();
  refreshTokens.clear();
  skipAhead(6000);
  await vi.waitUntil(async () => (await names()).length === 2 && warnings.length > 0);
  expect(warnings).toEqual([expect.stringContaining("needs a sign-in")]);
  expect(person.confirm).toHaveBeenCalledOnce();
  expect(await text("s.hello")).toBe("hello");
  expect(events.slice(2)).toEqual(["authorization_code"]);
});

test("with nobody to ask, the warning says how to sign in, and nothing is registered", async () => {
  const { config, events } = await protectedServer();
  const { names, warnings, pool } = openPool({ s: config });
  expect([await names(), events, pool.status()[0].state]).toEqual([[], [], "signed-out"]);
  expect(warnings).toEqual([expect.stringContaining("`chatmd mcp`")]);
});

test("after a no, only a refresh asks again", async () => {
  const confirm = vi.fn(async () => true).mockResolvedValueOnce(false);
  const { first, names, pool, events } = await signedIn({ confirm });
  expect([first, await names(), events, confirm.mock.calls.length]).toEqual([[], [], [], 1]);
  await pool.refresh();
  expect(await names()).toEqual(["s.greet", "s.hello"]);
});

test("a redirect with the wrong state is ignored, and a refusal in the browser is reported", async () => {
  const { first, warnings, events } = await signedIn({
    async openUrl(address) {
      const query = new URL(address).searchParams;
      const back = query.get("redirect_uri");
      expect((await fetch(`${back}?code=stray&state=other`)).status).toBe(404);
      await fetch(`${back}?error=access_denied&state=${query.get("state")}`);
    },
  });
  expect([first, events]).toEqual([[], ["register"]]);
  expect(warnings).toEqual([expect.stringContaining("The sign-in was refused")]);
});

test("a browser on another machine comes back through the address that the host forwards", async () => {
  let port: string;
  const tunnel = await serve((request) => fetch(`http://127.0.0.1:${port}/${new URL(request.url).search}`));
  const outside = `http://127.0.0.1:${tunnel.port}/proxy/`;
  const openUrl = vi.fn(agreeablePerson().openUrl);
  const forward = async (url) => {
    port = new URL(url).port;
    return outside;
  };
  const { first } = await signedIn({ openUrl, forward });
  expect(first).toEqual(["s.greet", "s.hello"]);
  expect(new URL(openUrl.mock.calls[0][0]).searchParams.get("redirect_uri")).toBe(outside);
});

test("cancelling ends the wait for the browser, and closes the port", async () => {
  const cancel = new AbortController();
  let back = "";
  const openUrl = async (address) => {
    back = new URL(address).searchParams.get("redirect_uri");
    cancel.abort(new Error("cancelled"));
  };
  const { tools } = openPool(
    { s: (await protectedServer()).config },
    { person: agreeablePerson({ openUrl }) },
  );
  await expect(tools({ signal: cancel.signal })).rejects.toThrow("cancelled");
  await expect(fetch(back)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } });
});

test("a configured client signs in at its own port, unregistered, and is renewed", async () => {
  const { config, events, accessTokens, authority } = await protectedServer();
  const person = agreeablePerson();
  const openUrl = vi.spyOn(person, "openUrl");
  const at = (callbackPort) =>
    openPool({ s: { ...config, oauth: { clientId: "app", callbackPort } } }, { person });
  const blocked = at(authority.port);
  await blocked.tools();
  expect(blocked.warnings).toEqual([expect.stringContaining(`needs port ${authority.port}`)]);

  const { server, port } = await serve(() => new Response());
  await once(server.close(), "close");
  const { pool, text } = at(port);
  await pool.refresh();
  accessTokens.clear();
  expect([await text("s.hello"), events]).toEqual(["hello", ["authorization_code", "refresh_token"]]);
  expect(Object.fromEntries(new URL(openUrl.mock.calls[0][0]).searchParams)).toMatchObject({
    client_id: "app",
    redirect_uri: `http://localhost:${port}/callback`,
  });
});

test("a service signs in with nobody there, and its secret follows no change of issuer", async () => {
  const { config, events, accessTokens, issuers } = await protectedServer();
  const secrets = memorySecrets();
  const oauth = { clientId: "app", clientSecret: "app-secret", grant: "client_credentials" };
  const { tool } = openPool({ s: { ...config, oauth } }, { secrets });
  const hello = await tool("s.hello");
  accessTokens.clear();
  await run(hello);
  expect(events).toEqual(["client_credentials", "client_credentials"]);
  expect([...secrets.values.values()].join()).not.toContain("app-secret");

  const other = await protectedServer();
  issuers[0] = other.authority.origin;
  accessTokens.clear();
  await expect(run(hello)).rejects.toThrow("the client secret was not sent");
  expect(other.authority.seen.filter(({ authorization }) => authorization)).toEqual([]);
});

test.each([
  ['DPoP algs="ES256"', true],
  ['DPoP algs="ES256", Bearer', false],
])("after the challenge %s, tokens are bound to a key: %s", async (challenge, bound) => {
  const { config, events, accessTokens, authority } = await protectedServer({ challenge });
  const secrets = memorySecrets();
  await openPool({ s: config }, { secrets, person: agreeablePerson() }).call("s.hello");
  const later = openPool({ s: config }, { secrets });
  await later.call("s.hello");
  accessTokens.clear();
  expect(await later.text("s.hello")).toBe("hello");
  expect(events).toEqual(["register", "authorization_code", "refresh_token"]);
  expect(authority.seen.some(({ dpop }) => dpop)).toBe(bound);
});

test("a private key that cannot be used is explained, and not shown", async () => {
  const oauth = { clientId: "app", privateKey: "planted-key", grant: "client_credentials" };
  const { tools, warnings } = openPool({ s: { ...(await protectedServer()).config, oauth } });
  await tools();
  expect(warnings).toEqual([expect.stringContaining('Its "privateKey" must be an RSA or P-256 key')]);
  expect(warnings[0]).not.toContain("planted-key");
});
