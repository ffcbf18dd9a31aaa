import { refuseUnlessChat } from "../chat-path.ts";
import { type Command, JSON_FLAG, onlyFile, readArguments } from "../command.ts";
import { terminalHost } from "../host.ts";
import { CHAT_FLAGS, overridesOf, runTurn, withEngine } from "../session.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, {
    ...CHAT_FLAGS,
    ...JSON_FLAG,
    focus: { type: "string" },
  });
  const path = onlyFile(positionals);
  refuseUnlessChat(path);
  const turn = { ...overridesOf(values), json: values.json, compact: { focus: values.focus } };
  return withEngine(terminalHost(values.root), (engine) => runTurn(engine, path, turn));
};
