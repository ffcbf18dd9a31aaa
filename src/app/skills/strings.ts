import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    skipped: (path: string, why: string) => `Skill skipped: ${path}: ${why}`,
    unknown: (names: string) => `This chat selects skills that were not found: ${names}.`,
    invoked: (name: string) => `Skill: ${name}`,
  },
  {
    skipped: (path, why) => `已跳过技能 ${path}：${why}`,
    unknown: (names) => `此对话选择的这些技能未找到：${names}。`,
    invoked: (name) => `技能：${name}`,
  },
);
