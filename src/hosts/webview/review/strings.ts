import { translated } from "../language.ts";

export const strings = translated(
  {
    changes: "Changed files",
    files: (count: number) => (count === 1 ? "1 file" : `${count} files`),
    more: (count: number) => `and ${count} more`,
    keepAll: "Keep all",
    undoAll: "Undo all",
    keep: (path: string) => `Keep ${path}`,
    undo: (path: string) => `Undo ${path}`,
    A: "added",
    D: "deleted",
    M: "modified",
    binary: "binary",
    mixed: "May hold your own edits",
    rewind: "Rewind to here",
  },
  {
    changes: "改动的文件",
    files: (count) => `${count} 个文件`,
    more: (count) => `另有 ${count} 个`,
    keepAll: "全部保留",
    undoAll: "全部撤销",
    keep: (path) => `保留 ${path}`,
    undo: (path) => `撤销 ${path}`,
    A: "新增",
    D: "删除",
    M: "修改",
    binary: "二进制",
    mixed: "可能含有你自己的修改",
    rewind: "回退到这里",
  },
);
