import { handOff } from "../../../app/long-work/handoff.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { type Command, EXIT, onlyFile, ROOT_FLAG, readArguments } from "../command.ts";
import { terminalHost } from "../host.ts";
import { print } from "../output.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, ROOT_FLAG);
  const source = onlyFile(positionals);
  print(`${handOff(terminalHost(values.root).roots(), source, readChatText(source))}\n`);
  return EXIT.done;
};
