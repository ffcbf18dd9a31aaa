import { readChat } from "../../../app/chat-settings.ts";
import { type ShownBlock, showBlock } from "../../../chat/show.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { type Command, EXIT, JSON_FLAG, onlyFile, readArguments } from "../command.ts";
import { print, printJson } from "../output.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, JSON_FLAG);
  const blocks = readChat(readChatText(onlyFile(positionals))).blocks.map(showBlock);
  if (values.json) printJson({ blocks });
  else print(blocks.flatMap(plainly).join("\n"));
  return EXIT.done;
};

function plainly({ role, text, calls }: ShownBlock): string | [] {
  const lines = [text.trimEnd(), ...calls.map((call) => `→ ${call.name} ${JSON.stringify(call.arguments)}`)];
  const body = lines.filter((line) => line !== "").join("\n");
  return body === "" ? [] : `── ${role} ──\n${body}\n`;
}
