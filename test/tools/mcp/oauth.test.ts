import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { dataFolder } from "../../../src/storage/folders.ts";
import { scratchHome } from "../../support/scratch.ts";
import { agreeablePerson, memorySecrets } from "./support/people.ts";
import { openPool, run, skipAhead } from "./support/pool.ts";
import { protectedServer } from "./support/web-server.ts";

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

test("cancelling ends the wait for the browser, and closes the port", async () => {
  const cancel = new AbortController();
  let back = "";
  const openUrl = async (address) => {
    back = new URL(address).searchParams.get("redirect_uri");
    cancel.abort(new Error("cancelled"));
  };
  const { pool } = openPool(
    { s: (await protectedServer()).config },
    { person: agreeablePerson({ openUrl }) },
  );
  await pool.refresh(cancel.signal);
  await expect(fetch(back)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } });
});
