import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    unknownKey: (key: string) => `${key} is not a setting of a chat, so it has no effect.`,
    didYouMean: (name: string) => `Did you mean ${name}?`,
    deleteLine: "Delete this line",
    moveUnderUser: 'Put "# %% user" above it',
    sentWithout: (target: string) =>
      `The linked file ${target} does not exist and no copy of it was kept, so the model goes without it.`,
    storedSecret: (target: string, line: number) =>
      `Line ${line} of ${target} looks like a key. Remove it there before you share the chat, and revoke it: the model has seen it.`,
    keepText: "Keep the link as plain text",
    tooLarge: (window: number) =>
      `From here down, the history is already larger than the model's window of ${window} tokens. The next run shortens it first; compact it yourself, or choose a larger model.`,
    cacheLoss: "The next request differs from the last one from here on, so the provider's cache ends here.",
    wholeCacheLoss: "This changes the start of the next request, so none of the provider's cache is used.",
    resent: (tokens: number) => `About ${tokens} tokens are read again at the full price.`,
    summary: (files: number, errors: number, warnings: number) =>
      `Chats: ${files}. Errors: ${errors}. Warnings: ${warnings}.`,
  },
  {
    unknownKey: (key) => `${key} 不是对话的设置项，不会生效。`,
    didYouMean: (name) => `是否想写 ${name}？`,
    deleteLine: "删除此行",
    moveUnderUser: "在它上方加上“# %% user”",
    sentWithout: (target) => `链接的文件 ${target} 不存在，也没有保存副本，模型将看不到它。`,
    storedSecret: (target, line) =>
      `${target} 的第 ${line} 行看起来是密钥。分享对话前请在该文件中删除，并吊销它：模型已经看到了它。`,
    keepText: "把链接保留为纯文本",
    tooLarge: (window) =>
      `从这里到末尾的历史已超过模型 ${window} 个 token 的上下文窗口。下次运行会先缩短它；也可以自行压缩，或换用更大的模型。`,
    cacheLoss: "下一次请求从这里起与上一次不同，服务商的缓存只能用到此处。",
    wholeCacheLoss: "此改动会改变下一次请求的开头，服务商的缓存将完全失效。",
    resent: (tokens) => `约 ${tokens} 个 token 将按全价重新读取。`,
    summary: (files, errors, warnings) => `对话：${files}。错误：${errors}。警告：${warnings}。`,
  },
);
