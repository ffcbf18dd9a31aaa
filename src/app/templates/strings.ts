import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    unknown: (name: string, known: string) => `There is no template "${name}". There are: ${known}.`,
    missing: (template: string, names: string) => `The template "${template}" needs a value for: ${names}.`,
    noSuchInput: (template: string, name: string, known: string) =>
      `The template "${template}" has no input "${name}". It takes: ${known}.`,
    inputAlone: "--input needs --template.",
    notKeyValue: (input: string) => `--input takes KEY=VALUE, not "${input}".`,
    exists: (path: string) => `A template starts a new chat, and ${path} exists.`,
    endsInCall: "It ends in a call that has no result. Remove that call.",
    unsafeLink: "It links to a private file, or out of the workspace.",
  },
  {
    unknown: (name, known) => `没有名为“${name}”的模板。现有模板：${known}。`,
    missing: (template, names) => `模板“${template}”还需要这些输入的值：${names}。`,
    noSuchInput: (template, name, known) => `模板“${template}”没有输入“${name}”。可用的输入：${known}。`,
    inputAlone: "--input 需要与 --template 一起使用。",
    notKeyValue: (input) => `--input 的格式是 KEY=VALUE，而不是“${input}”。`,
    exists: (path) => `模板用于新建对话，但 ${path} 已存在。`,
    endsInCall: "它以一个没有结果的调用结尾。请删除该调用。",
    unsafeLink: "它链接到私密文件，或链接到工作区之外。",
  },
);
