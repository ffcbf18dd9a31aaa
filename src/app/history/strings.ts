import { translated } from "../../common/language.ts";

export const strings = translated(
  { noRipgrep: "Chats cannot be listed without ripgrep. Install it, so that rg is on PATH." },
  { noRipgrep: "缺少 ripgrep，无法列出对话。请安装它，并确保 rg 在 PATH 中。" },
);
