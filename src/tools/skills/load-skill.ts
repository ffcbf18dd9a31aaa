import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { Failure, messageOf } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { readSmallText } from "../../storage/small-text.ts";
import { defineTool } from "../define-tool.ts";
import { type Tool, type ToolOutput, textOutput } from "../tool.ts";
import { isSkillFileName, type Skill, skillBody, skillNamed } from "./skill.ts";
import { NEVER_SEARCHED } from "./walk.ts";

export const LOAD_SKILL = "load_skill";
const LISTED_FILES = 50;

export function loadSkillTool(skills: readonly Skill[], onUse: (skill: Skill) => void): Tool {
  return defineTool({
    name: LOAD_SKILL,
    description: "Read a skill's instructions and list the files beside them, or read one of those files.",
    readOnly: true,
    schema: v.object({
      name: v.string(),
      file: v.optional(v.pipe(v.string(), v.description("A path inside the skill's folder."))),
    }),
    prepare({ name, file }) {
      const skill = skillNamed(skills, name);
      if (!skill) throw new Failure(`This chat has no skill "${name}". Use a name from the list of skills.`);
      const path = file ? resolve(dirname(skill.path), file) : skill.path;
      if (!isInside(dirname(skill.path), path)) throw new Failure(`${file} is outside the skill's folder.`);
      return {
        effects: [{ kind: "read", path }],
        summary: [LOAD_SKILL, skill.name, file].filter(Boolean).join(" "),
        async run(): Promise<ToolOutput> {
          const text = textOf(skill, path);
          onUse(skill);
          return textOutput(text);
        },
      };
    },
  });
}

/** What the model gets of a skill, however it came to be loaded. */
export function instructionsOf(skill: Skill): string {
  const folder = dirname(skill.path);
  const files = isSkillFileName(basename(skill.path)) ? filesIn(folder) : [];
  const listed = files.length > LISTED_FILES ? [...files.slice(0, LISTED_FILES), "and more"] : files;
  const beside = files.length > 0 ? `\n\nFiles of this skill, in ${folder}:\n${listed.join("\n")}` : "";
  return `Instructions of the skill "${skill.name}":\n\n${skillBody(skill)}${beside}`;
}

function textOf(skill: Skill, path: string): string {
  try {
    return path === skill.path ? instructionsOf(skill) : readSmallText(path);
  } catch (error) {
    throw new Failure(`${path}: ${messageOf(error)}`);
  }
}

/** The nearest ones first. It stops soon after the limit, and follows no link. */
function filesIn(top: string): string[] {
  const files: string[] = [];
  const prefixes = [""];
  for (const prefix of prefixes) {
    if (files.length > LISTED_FILES) break;
    for (const entry of readdirSync(join(top, prefix), { withFileTypes: true })) {
      if (entry.name.startsWith(".") || NEVER_SEARCHED.includes(entry.name)) continue;
      if (!entry.isDirectory()) files.push(prefix + entry.name);
      else if (prefixes.length <= LISTED_FILES) prefixes.push(`${prefix}${entry.name}/`);
    }
  }
  return files.filter((file) => !isSkillFileName(file));
}
