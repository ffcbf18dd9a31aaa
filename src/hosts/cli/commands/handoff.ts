import { handOff } from "../../../app/long-work/handoff.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { refuseUnlessChat } from "../chat-path.ts";
import { chatHost, rememberRoots } from "../chat-roots.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage } from "../command.ts";
import { ROOT_FLAG } from "../flags.ts";
import { tryChosenLanguage } from "../host.ts";
import { print } from "../terminal/output.ts";

export const usage = {
  operands: "FILE",
  summary: ["Continue a chat's task in a new chat", "在新对话中继续此任务"],
  details: [
    'Starts a new chat with a summary of FILE, made without a model, and prints its path.\n"chatmd -c" then talks in it.',
    "用 FILE 的摘要（不经模型生成）开始一个新对话，并打印其路径。之后用“chatmd -c”在其中对话。",
  ],
  options: ROOT_FLAG,
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  tryChosenLanguage();
  const source = onlyFile(positionals);
  refuseUnlessChat(source);
  const roots = chatHost(source, values.root).roots();
  const path = handOff(roots, source, readChatText(source));
  rememberRoots(path, roots);
  print(`${path}\n`);
  return EXIT.done;
};
