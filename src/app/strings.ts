import { translated } from "../common/language.ts";

export const strings = translated(
  {
    preambleText: (line: number) =>
      `Line ${line} of the chat stands above the first block but is not a setting. Write it as key = value, start it with # to make it a comment, or move it under "# %% user".`,
    preambleQuote: (line: number) => `Line ${line} of the chat has a quote that is never closed. Close it.`,
    nothingToAsk: "This chat has no question in it yet.",
    takenOver: "Another window or terminal has taken over this chat.",
    holderStays: (path: string) =>
      `Whatever runs ${path} has not stopped. It may be another user or program: stop it there.`,
    runThePlan: "Carry out the plan.",
    recordingEnded: "The recorded chat has no more replies.",
    noPrices: (model: string) =>
      `The price of ${model} is not known, so the limit on cost cannot count it. Set "prices" in its config.`,
  },
  {
    preambleText: (line) =>
      `对话的第 ${line} 行位于第一个块之前，但不是设置。请写成 key = value，或以 # 开头作为注释，或移到“# %% user”之下。`,
    preambleQuote: (line) => `对话的第 ${line} 行有未闭合的引号。请补上。`,
    nothingToAsk: "此对话中还没有问题。",
    takenOver: "另一个窗口或终端已接管此对话。",
    holderStays: (path) => `正在运行 ${path} 的进程没有停止。它可能属于其他用户或程序：请在那里停止。`,
    runThePlan: "请执行这个计划。",
    recordingEnded: "录制的对话中没有更多回复了。",
    noPrices: (model) => `不知道 ${model} 的价格，费用上限无法计入它。请在其配置中设置“prices”。`,
  },
);
