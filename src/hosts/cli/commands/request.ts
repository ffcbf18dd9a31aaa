import { readChatText } from "../../../storage/disk-file.ts";
import { type Command, EXIT, JSON_FLAG, onlyFile, readArguments } from "../command.ts";
import { terminalHost } from "../host.ts";
import { print } from "../output.ts";
import { plainReport } from "../report.ts";
import { CHAT_FLAGS, overridesOf, withEngine } from "../session.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, { ...CHAT_FLAGS, ...JSON_FLAG });
  const path = onlyFile(positionals);
  const overrides = { ...overridesOf(values), onEvent: plainReport().onEvent };
  const text = readChatText(path);
  const body = await withEngine(terminalHost(values.root), (engine) =>
    engine.nextRequest(path, text, overrides),
  );
  print(`${process.stdout.isTTY && !values.json ? JSON.stringify(JSON.parse(body), null, 2) : body}\n`);
  return EXIT.done;
};
