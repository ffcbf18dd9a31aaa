import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    turnChanged: "That turn has changed in the file meanwhile. Look at it again first.",
    noSuchTurn: (number: number, count: number) => `There is no user turn ${number}. This chat has ${count}.`,
    noMessage: "There is no message above that turn for another model to answer.",
    cannotCreate: (path: string, reason: string) => `The branch ${path} could not be created: ${reason}`,
    needsTurn: "--turn needs the number of one of your messages, counted from 1.",
    unfinished: "This answer is not finished.",
    noLinks: "This chat has no branches. Make one with --turn N.",
    branch: "branch",
    from: "from",
    parent: "parent",
    gone: "(missing)",
  },
  {
    turnChanged: "这一轮的内容已在文件中改变，请重新查看后再操作。",
    noSuchTurn: (number, count) => `没有第 ${number} 条用户消息。此对话共有 ${count} 条。`,
    noMessage: "这一轮上方没有可供其他模型回答的消息。",
    cannotCreate: (path, reason) => `无法创建分支 ${path}：${reason}`,
    needsTurn: "--turn 需要一条用户消息的序号，从 1 开始。",
    unfinished: "这个回答尚未完成。",
    noLinks: "此对话没有分支。可用 --turn N 创建。",
    branch: "分支",
    from: "来源",
    parent: "上级",
    gone: "（不存在）",
  },
);
