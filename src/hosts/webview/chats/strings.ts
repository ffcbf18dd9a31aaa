import { translated } from "../language.ts";

export const strings = translated(
  {
    filter: "Filter chats",
    untitled: "New chat",
    running: "Running",
    none: "No chats yet. Those that you start here, and any *.chat.md in the workspace, will be listed.",
    noMatch: "No chat has that in its title or path.",
    showMore: "Show more",
    actions: (title: string) => `Actions for ${title}`,
    openAsFile: "Open as file",
    handOff: "Continue this task in a new chat",
    input: (all: string, cached: string) => `Input: ${all} tokens (${cached} cached)`,
    output: (all: string, reasoning: string) => `Output: ${all} tokens (${reasoning} reasoning)`,
    cost: (dollars: string) => `Cost: $${dollars}`,
  },
  {
    filter: "筛选对话",
    untitled: "新对话",
    running: "运行中",
    none: "还没有对话。在这里开始的对话，以及工作区中的 *.chat.md 文件都会列在这里。",
    noMatch: "没有标题或路径与之匹配的对话。",
    showMore: "显示更多",
    actions: (title) => `“${title}”的操作`,
    openAsFile: "作为文件打开",
    handOff: "在新对话中继续此任务",
    input: (all, cached) => `输入：${all} token（缓存命中 ${cached}）`,
    output: (all, reasoning) => `输出：${all} token（其中思考 ${reasoning}）`,
    cost: (dollars) => `费用：$${dollars}`,
  },
);
