import type { Host } from "../../../../app/host.ts";
import { providerChoices } from "../../../../app/settings/add-config.ts";
import { configViews, saveDraft, tryDraft } from "../../../../app/settings/config-form.ts";
import { deleteConfig, makeDefault } from "../../../../app/settings/configs.ts";
import { type Found, lookAround } from "../../../../app/settings/discover.ts";
import { moveKeysToSecrets } from "../../../../app/settings/keys.ts";
import { peekSettings } from "../../../../app/settings/load.ts";
import { entryNamed } from "../../../../app/settings/selection.ts";
import { writeNewConfig } from "../../../../app/settings/store.ts";
import { isLoopback } from "../../../../config/address.ts";
import type { Entry } from "../../../../config/layer.ts";
import type { ConfigRequests } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import type { Changing } from "./changes.ts";

export function configHandlers(host: Host, changing: Changing): Handlers<ConfigRequests> {
  const entry = (name: string): Entry => entryNamed(peekSettings(host), name);
  let found: Found[] = [];
  return {
    configs: () => configViews(host),
    providers: () =>
      providerChoices().map((it) => ({ ...it, needsKey: !it.baseUrl || !isLoopback(it.baseUrl) })),
    async findModels(): Promise<ReturnType<ConfigRequests["findModels"]>> {
      found = peekSettings(host).apiConfigs.size > 0 ? [] : await lookAround(new AbortController().signal);
      return found.map(({ name, description, value }) => ({ name, description, model: value.model_name }));
    },
    useFoundModel(name): Promise<void> {
      const chosen = found.find((it) => it.name === name);
      return changing(chosen && writeNewConfig(host, chosen));
    },
    tryConfig: (draft, ask) => tryDraft(host, draft, ask),
    saveConfig: (draft) => changing(saveDraft(host, draft)),
    removeConfig: (name) => changing(deleteConfig(host, entry(name))),
    makeDefaultConfig: (name) => changing(makeDefault(host, entry(name))),
    moveKeys: () => changing(moveKeysToSecrets(host)),
  };
}
