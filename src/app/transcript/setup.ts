import type { Chat } from "../../chat/parse.ts";
import { failureMessage } from "../../common/failure.ts";
import { DEFAULTS } from "../../config/schema.ts";
import { settingsOf } from "../chat-settings.ts";
import type { Host } from "../host.ts";
import { describeModel } from "../models/profile.ts";
import { peekSettings } from "../settings/load.ts";
import { strings } from "../setup/strings.ts";
import { listSkills, selectedSkills } from "../skills/selection.ts";
import type { Setup, SkillChoice } from "./view.ts";

/** Asks nobody and contacts nothing. With a fault, it holds what was known up to it. */
export function setupOf(host: Host, chat: Chat): Setup {
  const hasFolder = host.roots().length > 0;
  let setup: Setup = { mode: "agent", preset: DEFAULTS.preset, configs: [], efforts: [], hasFolder };
  try {
    const settings = peekSettings(host);
    setup = { ...setup, preset: settings.preset, configs: [...settings.apiConfigs.keys()] };
    const own = settingsOf(chat);
    setup = { ...setup, mode: own.mode ?? setup.mode };
    const described = describeModel(settings, own);
    if (!described) return setup;
    const { config, model, effort, info, contextWindow } = described;
    const thinking = info?.thinking ?? { kind: "unknown" };
    const efforts = thinking.kind === "levels" ? thinking.levels : strings[thinking.kind](model ?? config);
    return { ...setup, config, model, effort, efforts, contextWindow };
  } catch (error) {
    return { ...setup, problem: failureMessage(error) };
  }
}

export function skillChoices(host: Host, chat: Chat): SkillChoice[] {
  const { skills } = listSkills(host);
  const selected = new Set(selectedSkills(skills, settingsOf(chat).skills));
  return skills.map((skill) => ({
    name: skill.name,
    description: skill.description,
    selected: selected.has(skill),
  }));
}
