import { login } from "../../../app/setup/dialogs/login.ts";
import { type Command, readArguments, type Usage, WrongUsage } from "../command.ts";
import { reportDialog } from "../dialog.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { readStandardInput } from "../terminal/standard-input.ts";

export const usage = {
  operands: "[NAME]",
  summary: ["Set up a model, or store its key", "设置模型，或保存其密钥"],
  details: [
    "In a terminal: pick a provider, paste the key, pick a model. NAME is a config or a provider.\nThe key is kept in a file that only you can read. From a script, pipe it in.",
    "在终端里：选择服务商，粘贴密钥，选择模型。NAME 是配置名或服务商名。\n密钥保存在只有你能读取的文件里。在脚本中可用管道传入。",
  ],
  options: {
    profile: { value: "NAME", help: ["The same as NAME", "与 NAME 相同"] },
  },
  examples: ["printenv MY_KEY | chatmd login anthropic"],
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  // The extra word is not repeated, since it is most likely the key.
  if (positionals.length > 1) throw new WrongUsage(strings.keyOnCommandLine);
  const host = terminalHost();
  const key = host.person ? undefined : await readStandardInput();
  return reportDialog(await login(host, { config: positionals[0] ?? values.profile, key }));
};
