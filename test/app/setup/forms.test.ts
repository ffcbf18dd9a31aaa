import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { peekSettings } from "../../../src/app/settings/load.ts";
import { deleteConfig } from "../../../src/app/setup/configs.ts";
import { configViews, saveDraft, tryDraft } from "../../../src/app/setup/forms/config.ts";
import { addRule, permissionsView, removeRule } from "../../../src/app/setup/forms/permissions.ts";
import { clearCaches, storageView } from "../../../src/app/setup/forms/storage.ts";
import { createServer, deleteServer } from "../../../src/app/setup/mcp-servers.ts";
import { dataFolder } from "../../../src/storage/folders.ts";
import { says } from "../../support/model-server.ts";
import { writeFiles } from "../../support/scratch.ts";
import { configs, envRef, modelServer, scratchHost } from "../../support/settings.ts";

const KEY = "sk-test-0123456789";
const keyed = () => modelServer(() => says("OK"), { key: KEY, models: [{ id: "a-embed" }, { id: "b" }] });
const fresh = (address: string, more = {}) =>
  ({
    name: "new",
    exists: false,
    type: "openai",
    address,
    model: "",
    headers: [],
    excluded: [],
    ...more,
  }) as const;
const draftIn = async (host) => (await configViews(host))[0].draft;

describe("a config's form", () => {
  test("a trial picks a model and saves nothing; saving keeps the key out of the file", async () => {
    const { url } = await keyed();
    const { host, configText, profile } = scratchHost();
    expect((await tryDraft(host, fresh(url, { key: "wrong" }), true)).problem).toContain("401");
    const trial = await tryDraft(host, fresh(url, { key: ` "${KEY}"\n` }), true);
    expect(trial).toMatchObject({ model: "b", problem: undefined });
    expect(configText()).toBeUndefined();

    await saveDraft(host, fresh(url, { key: KEY, model: "b", excluded: ["a-embed"] }));
    expect(await profile()).toMatchObject({ name: "new", apiKey: KEY, model: "b" });
    const views = await configViews(host);
    expect(views).toMatchObject([{ selected: true, keyPlace: "stored", draft: { excluded: ["a-embed"] } }]);
    expect(configText() + JSON.stringify(views)).not.toContain(KEY);
  });

  test("a hosted endpoint with no key asks for one, and is not contacted", async () => {
    const trial = tryDraft(scratchHost().host, fresh("https://models.invalid"), true);
    await expect(trial).rejects.toThrow(/^Enter an API key for models\.invalid\.$/);
  });

  test("written keys are not shown, and survive an edit along with comments and other fields", async () => {
    const work = `{ "type": "anthropic", "apiKey": "${KEY}", /* mine */ "maxTokens": 9, "headers": { "X-Auth": "${KEY}" } }`;
    const { host, configText, profile } = scratchHost({
      file: `{ "chatmd.apiConfigs": { "work": ${work} } }`,
    });
    const draft = await draftIn(host);
    expect(JSON.stringify(await configViews(host))).not.toContain(KEY);
    await saveDraft(host, {
      ...draft,
      model: "m",
      headers: [...draft.headers, { name: "X-Team", value: "t" }],
    });
    expect(await profile()).toMatchObject({
      model: "m",
      apiKey: KEY,
      maxTokens: 9,
      headers: { "X-Auth": KEY, "X-Team": "t" },
    });
    expect(configText()).toContain("/* mine */");
    expect(configText()).not.toContain("base_url");
  });

  test.each(["stored", "written"])("a %s key does not follow to another origin", async (place) => {
    const [first, second] = [await keyed(), await modelServer(() => says("OK"))];
    const work = {
      type: "openai",
      base_url: first.url,
      model_name: "b",
      ...(place === "written" && { apiKey: KEY }),
    };
    const { host, profile, configText } = scratchHost({ file: configs({ work }) });
    if (place === "stored") await saveDraft(host, { ...(await draftIn(host)), key: KEY });
    expect((await tryDraft(host, await draftIn(host), true)).problem).toBeUndefined();
    expect((await tryDraft(host, { ...(await draftIn(host)), key: "" }, true)).problem).toContain("401");

    const moved = { ...(await draftIn(host)), address: second.url };
    await tryDraft(host, moved, true);
    expect(second.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    await saveDraft(host, moved);
    expect(await profile()).toMatchObject({ baseUrl: second.url, apiKey: undefined });
    expect(configText()).not.toContain(KEY);
  });

  test.each([
    [{ address: " " }, "Enter the endpoint's address"],
    [{ address: "http://example.com" }, "plain HTTP"],
    [{ address: "https://other.example.com" }, "X-Auth may hold a key"],
    [{ exists: false }, '"work" is taken'],
    [{ headers: [{ name: "two words", value: "a" }] }, "one word"],
    [{ headers: [{ name: "Authorization", value: KEY }] }, "looks like a key"],
    [{ key: "密钥" }, "apiKey"],
  ])("%j is refused, and nothing is written", async (change, message) => {
    const work = { type: "openai", base_url: "https://example.com/v1", headers: { "X-Auth": KEY } };
    const { host, configText } = scratchHost({ file: configs({ work }) });
    const before = configText();
    await expect(saveDraft(host, { ...(await draftIn(host)), ...change })).rejects.toThrow(message);
    expect(configText()).toBe(before);
  });

  test("a broken config says why, and can be mended where it was written", async () => {
    const { host, user } = scratchHost({
      user: configs({ work: { type: "openai", base_url: "http://example.com" } }),
    });
    expect((await configViews(host))[0].problem).toContain("plain HTTP");
    const headers = [{ name: "X-Key", value: envRef("TEAM_KEY") }];
    await saveDraft(host, { ...(await draftIn(host)), address: "https://example.com", headers });
    expect(user["chatmd.apiConfigs"]).toEqual({
      work: { type: "openai", base_url: "https://example.com", headers: { "X-Key": envRef("TEAM_KEY") } },
    });
  });
});

test("rules are added and removed in the user's settings, but not in the workspace's", async () => {
  const { host } = scratchHost({
    user: { "chatmd.rules": { allow: ["run:make"] } },
    workspace: { "chatmd.rules": { deny: ["read:*.log"] } },
  });
  await expect(addRule(host, "ask", "git push")).rejects.toThrow("git push");
  await addRule(host, "ask", " run:git commit ");
  await removeRule(host, "allow", "run:make");
  expect((await permissionsView(host)).rules).toEqual([
    { verdict: "deny", rule: "read:*.log", removable: false },
    { verdict: "ask", rule: "run:git commit", removable: true },
  ]);
});

test("a server is removed only after a yes", async () => {
  const { host, load } = scratchHost({ answers: [false, true] });
  await createServer(host, "docs", "https://example.com/mcp");
  await deleteServer(host, "docs");
  expect(Object.keys((await load()).mcpServers)).toEqual(["docs"]);
  await deleteServer(host, "docs");
  expect((await load()).mcpServers).toEqual({});
});

test("clearing the caches leaves everything else", async () => {
  scratchHost();
  const kept = ["chats/w/c/chat.chat.md", "models/a.json", "state/a/journal", "trash/a", "unheard-of/a"];
  writeFiles(
    dataFolder(),
    Object.fromEntries([...kept, "mcp/a", "history/a"].map((path) => [path, "12345"])),
  );
  expect((await storageView()).bytes).toEqual({ chats: 5, records: 15, recovery: 5, caches: 10 });
  await clearCaches();
  expect((await storageView()).bytes.caches).toBe(0);
  expect(kept.filter((path) => existsSync(join(dataFolder(), path)))).toEqual(kept);
});

test("a selection whose accent is spelled apart marks its config, and goes with it", async () => {
  const config = { type: "openai", base_url: "http://localhost:1/v1" };
  const { host, configText } = scratchHost({
    file: configs({ "caf\u00e9": config, other: config }, "cafe\u0301"),
    answers: [true],
  });
  expect((await configViews(host)).map(({ selected }) => selected)).toEqual([true, false]);
  await deleteConfig(host, peekSettings(host).apiConfigs.get("caf\u00e9"));
  expect(configText()).not.toContain("selectedConfig");
});

test("saving a config whose type is misspelt keeps its protocol", async () => {
  const { host, configText } = scratchHost({
    file: configs({ mine: { type: "Anthropic ", base_url: "http://localhost:1" } }),
  });
  await saveDraft(host, (await configViews(host))[0].draft);
  expect(JSON.parse(configText())["chatmd.apiConfigs"].mine.type).toBe("anthropic");
});
