import { settingsOf } from "../../../app/chat-settings.ts";
import { modelList } from "../../../app/models/select-config.ts";
import { keepPreset } from "../../../app/settings/chosen-preset.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { chooseModel, switchConfig } from "../../../app/setup/dialogs/choose-model.ts";
import { listSkills, selectedSkills, skillsValue, withDefaultSkills } from "../../../app/skills/selection.ts";
import { parseChat } from "../../../chat/parse.ts";
import { setPreambleValue } from "../../../chat/preamble.ts";
import { Failure } from "../../../common/failure.ts";
import type { ChatSettings } from "../../../config/preamble.ts";
import type { SetupRequests, SkillChoice } from "../../webview/chat-protocol.ts";
import type { Handlers } from "../../webview/protocol.ts";
import { statusChanged } from "../runs.ts";
import { strings as editorStrings } from "../strings.ts";
import type { Panel } from "./panel.ts";
import { strings } from "./strings.ts";

export function setupHandlers(panel: Panel): Handlers<SetupRequests> {
  const { host } = panel.session;
  const own = (): ChatSettings => settingsOf(panel.chat.transcript.chat);

  async function set(key: string, value: string): Promise<void> {
    if (panel.chat.run().kind === "elsewhere") throw new Failure(strings.runsElsewhere);
    await panel.chat.change((text) => setPreambleValue(text, key, value));
  }

  return {
    choose: (key, value) =>
      key === "selectedConfig"
        ? switchConfig({ settings: own(), set }, peekSettings(host), value)
        : set(key, value),
    choosePreset(preset): void {
      keepPreset(host, preset);
      panel.refresh();
      statusChanged.fire();
      const inEffect = peekSettings(host).preset;
      if (inEffect !== preset) throw new Failure(editorStrings.presetOverridden(preset, inEffect));
    },
    async chatModels(): Promise<string[]> {
      const models = await modelList(host, peekSettings(host), own().selectedConfig);
      panel.refresh();
      return models.map(({ id }) => id);
    },
    async typeModel(): Promise<void> {
      await chooseModel(host, { settings: own(), set });
    },
    chatSkills(): SkillChoice[] {
      const { skills } = listSkills(host);
      const { path, unstarted } = panel.chat;
      const settings = path ? own() : settingsOf(parseChat(withDefaultSkills(host.roots(), unstarted)));
      const selected = new Set(selectedSkills(skills, settings.skills));
      return skills.map((skill) => ({
        name: skill.name,
        description: skill.description,
        selected: selected.has(skill),
      }));
    },
    chooseSkills: (names) => set("skills", skillsValue(listSkills(host).skills, names)),
  };
}
