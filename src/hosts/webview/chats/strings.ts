import { translated } from "../language.ts";

export const strings = translated(
  {
    filter: "Filter chats",
    running: "Running",
    none: "No chats yet. Those that you start here, and any *.chat.md in the workspace, will be listed.",
    noMatch: "No chat has that in its title or path.",
    showMore: "Show more",
    actions: (title: string) => `Actions for ${title}`,
  },
  {
    filter: "筛选对话",
    running: "运行中",
    none: "还没有对话。在这里开始的对话，以及工作区中的 *.chat.md 文件都会列在这里。",
    noMatch: "没有标题或路径与之匹配的对话。",
    showMore: "显示更多",
    actions: (title) => `“${title}”的操作`,
  },
);
