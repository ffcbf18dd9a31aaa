import { translated } from "./language.ts";

export const strings = translated(
  { back: "Back to the chat", chats: "Chats", settings: "Settings", dismiss: "Dismiss" },
  { back: "返回对话", chats: "对话列表", settings: "设置", dismiss: "关闭" },
);
