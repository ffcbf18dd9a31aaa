import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    unclosed: 'Its front matter has no closing "---" line.',
    empty: "It holds no instructions.",
    badName: (name: string) => `"${name}" cannot be a skill's name. Give it another in the front matter.`,
    shadowed: (name: string, winner: string) => `The name "${name}" is taken by ${winner}.`,
    untrusted: "The skills of a workspace are off until you trust it.",
    leavesWorkspace: (folder: string) => `It links out of the workspace. Link it from ${folder} instead.`,
    unsafeLink: "It links to something private, or to more than a skill.",
    tooMany: (limit: number) => `It has more than ${limit} entries, and the rest were not searched.`,
  },
  {
    unclosed: "它的 front matter 缺少结尾的“---”行。",
    empty: "其中没有任何指令。",
    badName: (name) => `“${name}”不能用作技能名称。请在 front matter 中另取一个。`,
    shadowed: (name, winner) => `名称“${name}”已被 ${winner} 占用。`,
    untrusted: "信任此工作区之后，其中的技能才会启用。",
    leavesWorkspace: (folder) => `它链接到工作区之外。请改为从 ${folder} 链接。`,
    unsafeLink: "它链接到私密内容，或链接的范围超出了技能本身。",
    tooMany: (limit) => `其中的条目超过 ${limit} 个，其余部分未被搜索。`,
  },
);
