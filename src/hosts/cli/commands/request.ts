import { readChatText } from "../../../storage/disk-file.ts";
import { chatHost } from "../chat-roots.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage } from "../command.ts";
import { CHAT_FLAGS, overridesOf } from "../flags.ts";
import { print } from "../terminal/output.ts";
import { plainReport } from "../terminal/report.ts";
import { withEngine } from "../turn.ts";

export const usage = {
  operands: "FILE",
  summary: [
    "Print the next request's body; it sends nothing and needs no key",
    "打印下一次请求的内容；不会发送，也不需要密钥",
  ],
  options: {
    ...CHAT_FLAGS,
    json: {
      help: ["Print it exactly as it would be sent, also on a terminal", "在终端里也按发送时的原样打印"],
    },
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const path = onlyFile(positionals);
  const overrides = { ...overridesOf(values), onEvent: plainReport().onEvent };
  const text = readChatText(path);
  const body = await withEngine(chatHost(path, values.root), (engine) =>
    engine.nextRequest(path, text, overrides),
  );
  print(`${process.stdout.isTTY && !values.json ? JSON.stringify(JSON.parse(body), null, 2) : body}\n`);
  return EXIT.done;
};
