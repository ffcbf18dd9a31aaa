import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    userSettings: "VS Code's user settings",
    workspaceSettings: "VS Code's workspace settings",
    unreadable: (path: string, reason: string) => `Cannot read ${path}: ${reason}`,
    unwritable: (path: string, reason: string) => `Cannot write ${path}: ${reason}`,
    notUnicode: (path: string) => `${path} is not Unicode text. Save it as UTF-8.`,
    editItThere: (key: string, source: string) => `${key} belongs in ${source}. Change it there.`,
    useWorkspaceSetting:
      "Use this setting from the workspace? It can run programs, send your code or keys elsewhere, or let the agent do more without asking.",
    refusedLabel: (key: string) => `Refused: ${key}`,
    unasked: (key: string, source: string) =>
      `${key} in ${source} is left out until you confirm it, in VS Code or an interactive terminal.`,
    untrusted: (key: string, source: string) =>
      `${key} in ${source} is left out, because this workspace is not trusted.`,
  },
  {
    userSettings: "VS Code 用户设置",
    workspaceSettings: "VS Code 工作区设置",
    unreadable: (path, reason) => `无法读取 ${path}：${reason}`,
    unwritable: (path, reason) => `无法写入 ${path}：${reason}`,
    notUnicode: (path) => `${path} 不是 Unicode 文本，请另存为 UTF-8。`,
    editItThere: (key, source) => `${key} 属于 ${source}，请在那里修改。`,
    useWorkspaceSetting:
      "要使用工作区中的这项设置吗？它可能运行程序、把代码或密钥发往别处，或让智能体不经询问做更多的事。",
    refusedLabel: (key) => `已拒绝：${key}`,
    unasked: (key, source) => `${source} 中的 ${key} 暂未生效，请先在 VS Code 或交互式终端中确认。`,
    untrusted: (key, source) => `此工作区不受信任，${source} 中的 ${key} 未生效。`,
  },
);
