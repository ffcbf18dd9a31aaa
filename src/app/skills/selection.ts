import { applyEdit } from "../../chat/edit.ts";
import { parseChat } from "../../chat/parse.ts";
import { readHead, setPreambleValue } from "../../chat/preamble.ts";
import { type FoundSkills, findSkills } from "../../tools/skills/find.ts";
import { nameKey, type Skill } from "../../tools/skills/skill.ts";
import type { Host } from "../host.ts";
import { activeSkillNames } from "./quick-launch.ts";

/** Reads the disk afresh. A broken skill is among the problems, and harms no other. */
export function listSkills(host: Pick<Host, "roots" | "trusted">): FoundSkills {
  return findSkills(host.roots(), host.trusted());
}

/** `names` is the chat's `skills` setting. No skill can be called `none`, so that selects nothing. */
export function selectedSkills(
  skills: readonly Skill[],
  names: readonly string[] = ["all"],
): readonly Skill[] {
  const keys = new Set(names.map(nameKey));
  return keys.has("all") ? skills : skills.filter(({ name }) => keys.has(name.toLowerCase()));
}

/** The preamble's `skills` value that selects these names. */
export function skillsValue(skills: readonly Skill[], names: readonly string[]): string {
  const chosen = selectedSkills(skills, names);
  if (chosen.length === skills.length) return "all";
  return chosen.map(({ name }) => name).join(", ") || "none";
}

/** The text of a new chat with the default selection, unless it has its own or that is every skill. */
export function withDefaultSkills(roots: readonly string[], text: string): string {
  const active = activeSkillNames();
  if (active.length === 0 || readHead(parseChat(text).head).entries.some(({ key }) => key === "skills"))
    return text;
  // Only names are taken, and the chat may outlast the lack of trust.
  const value = skillsValue(findSkills(roots, true).skills, active);
  return value === "all" ? text : applyEdit(text, setPreambleValue(text, "skills", value));
}
