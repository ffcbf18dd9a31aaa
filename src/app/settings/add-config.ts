import { baseUrlOf, isLoopback } from "../../config/address.ts";
import type { Entry } from "../../config/layer.ts";
import { readConfig } from "../../config/named-config.ts";
import { PROVIDERS, type Provider } from "../../config/providers.ts";
import type { ApiConfig } from "../../config/schema.ts";
import type { Settings } from "../../config/settings.ts";
import type { Host } from "../host.ts";
import { createConfig } from "./configs.ts";
import { testConnection } from "./connection.ts";
import { failureMessage } from "./failure-message.ts";
import { askKey } from "./keys.ts";
import { askModel } from "./model-setup.ts";
import { refreshModels } from "./models.ts";
import { flow, type Outcome, type Questions, unusedName } from "./questions.ts";
import { words } from "./setup-strings.ts";
import { fileSource } from "./store.ts";

/** Pick a provider, paste the key, pick a model. Nothing is saved before the connection test. */
export function addConfig(host: Host): Outcome {
  return flow(host, async (ask, settings) => setUp(host, ask, settings, await askProvider(ask)));
}

/** The ready-made providers, then one of each type for any other address. */
export function providerChoices(): Provider[] {
  return [
    ...PROVIDERS,
    { name: "", label: words.otherOpenAi, type: "openai" },
    { name: "", label: words.otherAnthropic, type: "anthropic" },
  ];
}

export async function askProvider(ask: Questions): Promise<Provider> {
  const choices = providerChoices().map((it) => ({ label: it.label, detail: it.baseUrl, it }));
  return (await ask.choose(words.whichProvider, choices)).it;
}

export function askAddress(ask: Questions, initial?: string): Promise<string> {
  const read = (answer: string): string => {
    baseUrlOf("openai", answer, "base_url");
    return answer;
  };
  return ask.valid(words.address, read, { initial });
}

export async function setUp(host: Host, ask: Questions, settings: Settings, provider: Provider): Outcome {
  const { type, baseUrl } = provider;
  const name =
    provider.name && !settings.apiConfigs.has(provider.name)
      ? provider.name
      : await ask.valid(words.configName, unusedName(settings.apiConfigs));
  const passes = (check: Promise<unknown>): Promise<"passed" | "failed" | "again"> =>
    check.then(
      () => "passed",
      (error) => askAfterFault(ask, error),
    );

  for (let base_url = baseUrl, firstTry = true; ; firstTry = false) {
    // A local server is usually on its default port, with no key: ask only when that did not work.
    const local = baseUrl !== undefined && isLoopback(baseUrl);
    if (!baseUrl || (local && !firstTry)) base_url = await askAddress(ask, base_url);
    const draft = (more: Partial<ApiConfig>): Entry => ({
      name,
      source: fileSource(),
      value: { type, base_url, ...more },
    });
    const apiKey = local && firstTry ? "" : await askKey(ask, readConfig(draft({})));
    const config = readConfig(draft({ apiKey }));
    if ((await passes(refreshModels(host, config))) === "again") continue;
    const model_name = await askModel(ask, config);
    const test = await passes(testConnection(host, settings, draft({ apiKey, model_name })));
    if (test === "again") continue;
    await createConfig(host, draft({ model_name }), apiKey);
    return test === "passed" ? words.addedAndTested(name, model_name) : words.added(name);
  }
}

async function askAfterFault(ask: Questions, error: unknown): Promise<"failed" | "again"> {
  const choices = [
    { label: words.tryAgain, next: "again" },
    { label: words.goOnAnyway, next: "failed" },
  ] as const;
  return (await ask.choose(failureMessage(error), choices)).next;
}
