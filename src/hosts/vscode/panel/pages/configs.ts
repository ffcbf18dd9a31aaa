import type { Host } from "../../../../app/host.ts";
import { type DiscoveredConfig, discoverConfigs } from "../../../../app/models/discover.ts";
import { peekSettings } from "../../../../app/settings/load.ts";
import { writeNewConfig } from "../../../../app/settings/write.ts";
import { deleteConfig, makeDefault } from "../../../../app/setup/configs.ts";
import { configViews, providerViews, saveDraft, tryDraft } from "../../../../app/setup/forms/config.ts";
import { moveKeysToSecrets } from "../../../../app/setup/keys.ts";
import type { Entry } from "../../../../config/layer.ts";
import { entryNamed } from "../../../../config/selection.ts";
import type { ConfigRequests } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import type { Changing } from "./watch.ts";

export function configHandlers(host: Host, changing: Changing): Handlers<ConfigRequests> {
  const entry = (name: string): Entry => entryNamed(peekSettings(host), name);
  let found: DiscoveredConfig[] = [];
  return {
    configs: () => configViews(host),
    providers: () => providerViews(host),
    async findModels(): Promise<ReturnType<ConfigRequests["findModels"]>> {
      found =
        peekSettings(host).apiConfigs.size > 0 ? [] : await discoverConfigs(new AbortController().signal);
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
