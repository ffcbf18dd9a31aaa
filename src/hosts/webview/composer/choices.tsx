import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Setup, SkillChoice } from "../../../app/transcript/view.ts";
import { MODES, PRESETS } from "../../../common/modes.ts";
import { act, request, showFailure } from "../bridge.ts";
import { Icon } from "../ui/icon.tsx";
import { Menu, type MenuItem } from "../ui/menu.tsx";
import { strings } from "./strings.ts";

const MODE_ICONS = { chat: "comment", plan: "checklist", agent: "tools" };

export function Choices({ mode, preset, effort, efforts }: Setup): VNode {
  const modes = MODES.map((name) => ({
    label: strings[`${name}Mode`],
    detail: strings[`${name}Does`],
    checked: name === mode,
    choose: () => act("choose", "mode", name),
  }));
  const presets = PRESETS.map((name) => ({
    label: strings[`${name}Preset`],
    detail: strings[`${name}Limits`],
    checked: name === preset,
    choose: () => act("choosePreset", name),
  }));
  const levels = typeof efforts === "string" ? (effort ? [effort] : []) : efforts;
  const depths = ["", ...levels].map((level) => ({
    label: level || strings.defaultDepth,
    detail: level === "" && typeof efforts === "string" ? efforts : undefined,
    checked: level === (effort ?? ""),
    choose: () => act("choose", "reasoningEffort", level),
  }));
  // An endpoint that has no list declares no levels, and the menu says so.
  const learnDepths = (): unknown => request("chatModels").catch(() => {});
  return (
    <>
      <Menu label={strings.modeIs(strings[`${mode}Mode`])} items={modes}>
        <Icon name={MODE_ICONS[mode]} />
        {strings[`${mode}Mode`]}
      </Menu>
      <Menu label={strings.presetIs(strings[`${preset}Preset`])} items={presets}>
        <Icon name="shield" />
        {strings[`${preset}Preset`]}
      </Menu>
      <Menu label={strings.depthIs(effort ?? strings.defaultDepth)} items={depths} onOpen={learnDepths}>
        <Icon name="lightbulb" />
        {effort && <span class="depth">{effort}</span>}
      </Menu>
      <Skills />
    </>
  );
}

function Skills(): VNode {
  const skills = useSignal<readonly SkillChoice[]>([]);
  const load = (): unknown => request("chatSkills").then((found) => (skills.value = found), showFailure);
  const select = (isSelected: (skill: SkillChoice) => boolean): void => {
    skills.value = skills.value.map((skill) => ({ ...skill, selected: isSelected(skill) }));
    act(
      "chooseSkills",
      skills.value.flatMap(({ name, selected }) => (selected ? name : [])),
    );
  };
  const all = skills.value.every(({ selected }) => selected);
  const items: MenuItem[] = [
    skills.value.length > 0
      ? { label: strings.allSkills, checked: all, choose: () => select(() => !all) }
      : { icon: "gear", label: strings.noSkills, choose: () => act("showPage", "settings") },
    ...skills.value.map(({ name, description, selected }) => ({
      label: name,
      detail: description,
      checked: selected,
      choose: () => select((skill) => (skill.name === name ? !selected : skill.selected)),
    })),
  ];
  return (
    <Menu multiple label={strings.skills} items={items} onOpen={load}>
      <Icon name="book" />
    </Menu>
  );
}
