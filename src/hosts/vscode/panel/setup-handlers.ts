import { settingsOf } from "../../../app/chat-settings.ts";
import { modelList } from "../../../app/models/select-config.ts";
import { keepPreset } from "../../../app/settings/chosen-preset.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { chooseModel, switchConfig } from "../../../app/setup/dialogs/choose-model.ts";
import { listSkills, skillsValue, withDefaultSkills } from "../../../app/skills/selection.ts";
import { skillChoices } from "../../../app/transcript/setup.ts";
import type { SkillChoice } from "../../../app/transcript/view.ts";
import { parseChat } from "../../../chat/parse.ts";
import { setPreambleValue } from "../../../chat/preamble.ts";
import { Failure } from "../../../common/failure.ts";
import type { ChatSettings } from "../../../config/preamble.ts";
import type { SetupRequests } from "../../webview/chat-protocol.ts";
import type { Handlers } from "../../webview/protocol.ts";
import { statusChanged } from "../runs.ts";
import { strings } from "../strings.ts";
import { tickStep } from "../walkthrough.ts";
import type { Panel } from "./panel.ts";

export function setupHandlers(panel: Panel): Handlers<SetupRequests> {
  const { host } = panel.session;
  const own = (): ChatSettings => settingsOf(panel.chat.transcript.chat);

  async function set(key: string, value: string): Promise<void> {
    panel.chat.refuseIfElsewhere();
    await panel.chat.change((text) => setPreambleValue(text, key, value));
  }

  return {
    choose: (key, value) =>
      key === "selectedConfig"
        ? switchConfig({ settings: own(), set }, peekSettings(host), value)
        : set(key, value),
    choosePreset(preset): void {
      keepPreset(host, preset);
      tickStep("permissions");
      panel.chat.refresh();
      statusChanged.fire();
      const inEffect = peekSettings(host).preset;
      if (inEffect !== preset) throw new Failure(strings.presetOverridden(preset, inEffect));
    },
    async chatModels(): Promise<string[]> {
      const models = await modelList(host, peekSettings(host), own().selectedConfig);
      panel.chat.refresh();
      return models.map(({ id }) => id);
    },
    typeModel: async () => void (await chooseModel(host, { settings: own(), set })),
    chatSkills(): SkillChoice[] {
      const { path, unstarted, transcript } = panel.chat;
      return skillChoices(
        host,
        path ? transcript.chat : parseChat(withDefaultSkills(host.roots(), unstarted)),
      );
    },
    chooseSkills: (names) => set("skills", skillsValue(listSkills(host).skills, names)),
  };
}
