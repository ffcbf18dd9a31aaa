import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    noRipgrep: "Chats cannot be listed without ripgrep. Install it, so that rg is on PATH.",
    columns: "changed|tokens|title|file",
    untitled: "New chat",
    running: (title: string) => `(running) ${title}`,
    unreadable: "(unreadable)",
  },
  {
    noRipgrep: "缺少 ripgrep，无法列出对话。请安装它，并确保 rg 在 PATH 中。",
    columns: "更改时间|token|标题|文件",
    untitled: "新对话",
    running: (title) => `（运行中）${title}`,
    unreadable: "（无法读取）",
  },
);
