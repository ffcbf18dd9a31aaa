import { failureMessage } from "../../../common/failure.ts";
import { isLoopback } from "../../../config/address.ts";
import type { Entry } from "../../../config/layer.ts";
import { readConfig } from "../../../config/named-config.ts";
import type { Provider } from "../../../config/providers.ts";
import type { ApiConfig } from "../../../config/schema.ts";
import type { Settings } from "../../../config/settings.ts";
import type { Host } from "../../host.ts";
import { refreshModels } from "../../models/model-list.ts";
import { fileSource } from "../../settings/config-file.ts";
import { createConfig, providerChoices } from "../configs.ts";
import { testConnection } from "../connection-test.ts";
import { strings } from "../strings.ts";
import { unusedName } from "../validation.ts";
import { type DialogResult, type Questions, runDialog } from "./dialog.ts";
import { askAddress, askKey, askModel } from "./questions.ts";

/** Pick a provider, paste the key, pick a model. Nothing is saved before the connection test. */
export function addConfig(host: Host): DialogResult {
  return runDialog(host, async (ask, settings) =>
    addProviderConfig(host, ask, settings, await askProvider(ask)),
  );
}

export async function askProvider(ask: Questions): Promise<Provider> {
  const choices = providerChoices().map((it) => ({ label: it.label, detail: it.baseUrl, it }));
  return (await ask.choose(strings.whichProvider, choices)).it;
}

export async function addProviderConfig(
  host: Host,
  ask: Questions,
  settings: Settings,
  provider: Provider,
): DialogResult {
  const { type, baseUrl } = provider;
  const name =
    provider.name && !settings.apiConfigs.has(provider.name)
      ? provider.name
      : await ask.input(strings.configName, (answer) => unusedName(settings.apiConfigs, answer));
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
    return test === "passed" ? strings.addedAndTested(name, model_name) : strings.added(name);
  }
}

async function askAfterFault(ask: Questions, error: unknown): Promise<"failed" | "again"> {
  const choices = [
    { label: strings.tryAgain, next: "again" },
    { label: strings.goOnAnyway, next: "failed" },
  ] as const;
  return (await ask.choose(failureMessage(error), choices)).next;
}
