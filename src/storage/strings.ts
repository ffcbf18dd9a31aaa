import { translated } from "../common/language.ts";

export const strings = translated(
  {
    chatTooLarge: (path: string, limit: number) =>
      `${path} is larger than ${limit} MB, the limit for a chat. Start a new chat, or move old turns to another file.`,
    chatNotUnicode: (path: string) =>
      `${path} is not UTF-8 or UTF-16 text. Open it in its own encoding, save it as UTF-8 and try again; it has not been changed.`,
    hasRecoveryCopy: (path: string) => ` An earlier version is kept in ${path}`,
    diskFull: (path: string) => `The disk that holds ${path} is full. Free some space, then resume the chat.`,
    chatHeld: (path: string) =>
      `${path} cannot be replaced. If another program has it open, close it there and try again.`,
    chatGone: (path: string) => `${path} does not exist, or was moved or deleted.`,
    chatNotFile: (path: string) => `${path} is not a file.`,
    notSmallFile: (limit: number) => `It is not a file of at most ${limit} KB.`,
    notUtf8: "It is not UTF-8 text. Save it as UTF-8.",
    cannotUse: (path: string, cause: string) => `Cannot use ${path}: ${cause}`,
    locked: (path: string, pid: string, host: string) =>
      `${path} is already running in process ${pid} on ${host}. Watch it with "chatmd show --follow", or take it over with "chatmd run --take-over".`,
  },
  {
    chatTooLarge: (path, limit) =>
      `${path} 超过了对话文件 ${limit} MB 的上限。请新建对话，或把早先的内容移到别的文件。`,
    chatNotUnicode: (path) =>
      `${path} 不是 UTF-8 或 UTF-16 文本。请以其原有编码打开，另存为 UTF-8 后重试；文件未被改动。`,
    hasRecoveryCopy: (path) => `较早的版本保存在 ${path}`,
    diskFull: (path) => `${path} 所在的磁盘已满。请腾出空间后继续此对话。`,
    chatHeld: (path) => `无法替换 ${path}。如果其他程序正打开着它，请先在该程序中关闭，然后重试。`,
    chatGone: (path) => `${path} 不存在，或已被移动、删除。`,
    chatNotFile: (path) => `${path} 不是文件。`,
    notSmallFile: (limit) => `它不是大小在 ${limit} KB 以内的文件。`,
    notUtf8: "它不是 UTF-8 文本。请另存为 UTF-8。",
    cannotUse: (path, cause) => `无法使用 ${path}：${cause}`,
    locked: (path, pid, host) =>
      `${path} 正在 ${host} 的进程 ${pid} 中运行。可用“chatmd show --follow”查看，或用“chatmd run --take-over”接管。`,
  },
);
