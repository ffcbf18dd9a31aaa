import { translated } from "../../common/language.ts";

export const reviewStrings = translated(
  {
    needsTurn: "Give either --turn with a number from 1, or --undo.",
    onlyOne: (flags: string) => `Give only one of ${flags}.`,
    hunkNeedsFile: "--hunk takes a number from 1, one file, and --keep or --undo.",
    notChanged: (path: string) => `${path} is not among the chat's changes.`,
    needsYes: "Nothing was changed: there is no terminal to ask on. Add --yes.",
    needsForce: (path: string) => `${path} may hold edits of your own. Add --force to undo it all the same.`,
    forceOverwrites: "--force would put those back too.",
    overwrite: (path: string) => `take back the changes to ${path}, discarding your own edits`,
    goAhead: "Go ahead?",
    whichTurn: "Rewind to just before which message?",
    howToUndo: (command: string) => `"${command}" takes this back.`,
    kept: "Kept.",
  },
  {
    needsTurn: "请给出 --turn 和一个从 1 起的数字，或者给出 --undo。",
    onlyOne: (flags) => `${flags} 只能选一个。`,
    hunkNeedsFile: "--hunk 需要一个从 1 起的数字、一个文件，以及 --keep 或 --undo。",
    notChanged: (path) => `${path} 不在这个对话的改动之列。`,
    needsYes: "没有可供询问的终端，因此未作任何改动。请加上 --yes。",
    needsForce: (path) => `${path} 可能含有你自己的修改。加上 --force 可照样撤销。`,
    forceOverwrites: "加上 --force 可把它们一并还原。",
    overwrite: (path) => `还原 ${path}，丢弃你自己的修改`,
    goAhead: "继续吗？",
    whichTurn: "回退到哪条消息之前？",
    howToUndo: (command) => `“${command}”可以收回这次操作。`,
    kept: "已保留。",
  },
);
