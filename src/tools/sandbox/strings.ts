import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    moved: (path: string, to: string) =>
      `A command was running when ChatMD last ended, and it left ${path}, which can run code later. That was moved to ${to}.`,
    left: (path: string) =>
      `A command was running when ChatMD last ended, and ${path} is new since it began. That can run code later: check it, unless you made it yourself.`,
  },
  {
    moved: (path, to) =>
      `ChatMD 上次退出时有命令仍在运行，并留下了日后可能执行代码的 ${path}。已将其移至 ${to}。`,
    left: (path) =>
      `ChatMD 上次退出时有命令仍在运行，${path} 是该命令开始后才出现的。它日后可能执行代码：如果不是你自己创建的，请检查。`,
  },
);
