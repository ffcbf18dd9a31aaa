import { expect, test } from "vitest";
import { modelList } from "../../../src/app/models/select-config.ts";
import {
  chooseModel,
  chooseThinkingDepth,
  excludeModels,
} from "../../../src/app/setup/dialogs/choose-model.ts";
import { httpError, type ModelServerOptions } from "../../support/model-server.ts";
import { configs, modelServer, scratchHost } from "../../support/settings.ts";

async function withModels(models: ModelServerOptions["models"], answers: string[]) {
  const { url } = await modelServer([], { models });
  const made = scratchHost({
    answers,
    file: configs({ a: { type: "openai", base_url: url, model_name: "one" } }),
  });
  const ids = async (refresh: boolean) =>
    (await modelList(made.host, await made.load(), "a", { refresh })).map(({ id }) => id);
  return { ...made, ids };
}

test("a model is chosen for the config, or for one chat", async () => {
  const { host, profile } = await withModels([{ id: "one" }, { id: "two" }], ["two", "one"]);
  await chooseModel(host);
  const written: string[][] = [];
  await chooseModel(host, { settings: {}, set: async (...pair) => void written.push(pair) });
  expect([(await profile()).model, written]).toEqual(["two", [["model", "one"]]]);
});

test("typed names and exclusions outlast a refresh", async () => {
  const { host, ids } = await withModels(
    [{ id: "one" }, { id: "two" }, { id: "three" }],
    ["Type a model", "mine", "one", "two", "three", "three", "Done"],
  );
  await chooseModel(host);
  await chooseModel(host);
  await excludeModels(host);
  expect(await ids(true)).toEqual(["one", "three", "mine"]);
});

test("when the list cannot be fetched, the picker says why and takes a typed name", async () => {
  const { host, asked, profile } = await withModels(
    () => httpError(403, "Not for you."),
    ["Type a model", "mine"],
  );
  await chooseModel(host);
  expect(asked[0]).toContain("Not for you.");
  expect((await profile()).model).toBe("mine");
});

test("the thinking depth offers just the declared levels", async () => {
  const models = [{ id: "one", effort: { supported_levels: ["low", "max"] } }];
  const { host, offered, profile } = await withModels(models, ["max"]);
  await chooseThinkingDepth(host);
  expect(offered[0].map(({ label }) => label)).toEqual(["low", "max"]);
  expect((await profile()).reasoningEffort).toBe("max");
});

test.each([
  ["unknown", {}],
  ["fixed", { reasoning: { mandatory: true } }],
  ["unsupported", { supported_parameters: ["tools"] }],
])("with no levels, it says %s", async (kind, metadata) => {
  const { host } = await withModels([{ id: "one", ...metadata }], []);
  expect(await chooseThinkingDepth(host)).toContain(`Thinking depth is ${kind}`);
});
