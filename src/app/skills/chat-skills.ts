import type { Block, Chat } from "../../chat/parse.ts";
import { lastTurn } from "../../chat/turns.ts";
import { messageOf } from "../../common/failure.ts";
import type { PolicyContext } from "../../policy/context.ts";
import { decide } from "../../policy/decide.ts";
import type { Snapshots } from "../../storage/snapshots.ts";
import type { FoundSkills } from "../../tools/skills/find.ts";
import { instructionsOf, LOAD_SKILL, loadSkillTool } from "../../tools/skills/load-skill.ts";
import { isAllOrNone, type Skill, skillNamed } from "../../tools/skills/skill.ts";
import type { Tool } from "../../tools/tool.ts";
import type { RunContext } from "../run-context.ts";
import { invocations } from "./invocations.ts";
import { recordUse } from "./quick-launch.ts";
import { selectedSkills } from "./selection.ts";
import { strings } from "./strings.ts";

/** What skills add to one run. */
interface ChatSkills {
  /** For the system prompt: the table, and the skills that are always loaded. */
  readonly prompts: readonly string[];
  readonly tools: readonly Tool[];
  /** Reads what messages invoke. Resolves to the skills that the next reply gets without a call. */
  load(chat: Chat): Promise<string[]>;
  invoked(block: Block): string | undefined;
}

type SkillContext = Pick<RunContext, "settings" | "chatSettings" | "mode" | "dry" | "emit">;

/** The descriptions share this many characters, so that a large collection cannot fill the window. */
const TABLE_BUDGET = 40_000;

export async function chatSkills(
  { settings, chatSettings, mode, dry, emit }: SkillContext,
  found: FoundSkills,
  policy: PolicyContext,
  snapshots: Snapshots,
): Promise<ChatSkills> {
  const warn = (message: string): void => emit({ type: "warning", message });
  const onUse = (skill: Skill): void => (dry ? undefined : recordUse(skill));
  for (const { kind, path, message } of found.problems)
    if (kind === "broken") warn(strings.skipped(path, message));
  const unknown = chatSettings.skills?.filter(
    (name) => !isAllOrNone(name) && !skillNamed(found.skills, name),
  );
  if (unknown?.length) warn(strings.unknown(unknown.join(", ")));

  async function read(skill: Skill): Promise<string | undefined> {
    try {
      const { verdict, reason } = await decide({ kind: "attach", path: skill.path }, policy);
      if (verdict === "allow") return instructionsOf(skill);
      warn(strings.skipped(skill.path, reason));
    } catch (error) {
      warn(strings.skipped(skill.path, messageOf(error)));
    }
    return undefined;
  }

  const selected = await withoutDenied(selectedSkills(found.skills, chatSettings.skills), policy);
  const automatic = selected.filter(({ manual }) => !manual);
  const wanted =
    settings.skillMode === "always" ? automatic : selectedSkills(selected, settings.alwaysLoadedSkills ?? []);
  const always = new Map<Skill, string>();
  for (const skill of wanted) {
    const text = await read(skill);
    if (text !== undefined) always.set(skill, text);
  }
  const table = mode === "chat" ? [] : automatic.filter((skill) => !always.has(skill));
  const invoked = invocations(dry ? { ...snapshots, set: () => {} } : snapshots, async (name) => {
    const skill = skillNamed(found.skills, name);
    const text = skill && (await read(skill));
    if (!skill || !text) return undefined;
    emit({ type: "status", message: strings.invoked(skill.name) });
    onUse(skill);
    return text;
  });

  return {
    prompts: [...(table.length > 0 ? [tablePrompt(table)] : []), ...always.values()],
    tools: table.length > 0 ? [loadSkillTool([...table, ...always.keys()], onUse)] : [],
    invoked: invoked.instructions,
    async load(chat): Promise<string[]> {
      const named = (await invoked.load(chat)).flatMap((name) => skillNamed(found.skills, name) ?? []);
      const firstReply = always.size > 0 && lastTurn(chat)?.block.role === "user";
      const given = new Set([...(firstReply ? always.keys() : []), ...named]);
      return Array.from(given, ({ name }) => name);
    },
  };
}

/** A description is part of the file, so a rule that denies the file hides it too. */
async function withoutDenied(skills: readonly Skill[], policy: PolicyContext): Promise<readonly Skill[]> {
  if (!policy.rules.deny.some((rule) => rule.startsWith("read:"))) return skills;
  const decisions = await Promise.all(skills.map(({ path }) => decide({ kind: "read", path }, policy)));
  return skills.filter((_, index) => decisions[index]?.verdict !== "deny");
}

function tablePrompt(skills: readonly Skill[]): string {
  const share = Math.floor(TABLE_BUDGET / skills.length);
  return [
    `Skills are instructions for particular tasks. When one fits the task, call ${LOAD_SKILL} before you begin, and follow what it returns. Load no others, and none that is already in this conversation.`,
    ...skills.map(({ name, description }) => `- ${name}: ${description.slice(0, share).toWellFormed()}`),
  ].join("\n");
}
