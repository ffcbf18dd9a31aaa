import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    skipped: (path: string, why: string) => `Skill skipped: ${path}: ${why}`,
    unknown: (names: string) => `This chat selects skills that were not found: ${names}.`,
    none: (folder: string) =>
      `No skills were found. Put yours in ${folder}, or in the project's .agents/skills.`,
    invoked: (name: string) => `Skill: ${name}`,
  },
  {
    skipped: (path, why) => `已跳过技能 ${path}：${why}`,
    unknown: (names) => `此对话选择的这些技能未找到：${names}。`,
    none: (folder) => `未找到技能。请把技能放在 ${folder} 或项目的 .agents/skills 中。`,
    invoked: (name) => `技能：${name}`,
  },
);
