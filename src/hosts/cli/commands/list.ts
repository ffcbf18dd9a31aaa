import { relative } from "node:path";
import { listChats } from "../../../app/history/list.ts";
import type { ListedChat } from "../../../app/history/listed-chat.ts";
import { strings } from "../../../app/history/strings.ts";
import { millionsOf } from "../../../app/history/tokens.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { clip } from "../../../common/clip.ts";
import { type Command, EXIT, JSON_FLAG, ROOT_FLAG, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { printJson, printTable, tell } from "../output.ts";
import { strings as cliStrings } from "../strings.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, { ...JSON_FLAG, ...ROOT_FLAG });
  if (positionals[0] !== undefined) throw usageError(cliStrings.unexpected(positionals[0]));
  const host = terminalHost(values.root);
  // The settings choose the language.
  peekSettings(host);
  const chats = await listChats(host.roots());
  if (values.json) printJson({ chats });
  else printTable([strings.columns.split("|"), ...chats.map(rowOf)]);
  for (const { problem } of chats) if (problem) tell(problem, "warning");
  return EXIT.done;
};

function rowOf({ path, own, title, changed, running, usage, problem }: ListedChat): string[] {
  const name = problem ? strings.unreadable : clip(title, 48) || strings.untitled;
  return [
    // Swedish dates read as 2027-01-02 10:15, which sorts and needs no translation.
    new Date(changed).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" }),
    millionsOf(usage),
    running ? strings.running(name) : name,
    own ? path : relative(".", path),
  ];
}
