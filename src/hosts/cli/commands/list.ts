import { relative } from "node:path";
import { listChats } from "../../../app/history/list.ts";
import type { ListedChat } from "../../../app/history/listed-chat.ts";
import { strings } from "../../../app/history/strings.ts";
import { millionsOf } from "../../../app/history/tokens.ts";
import { clip } from "../../../common/clip.ts";
import { type Command, EXIT, readArguments, usageError } from "../command.ts";
import { FINDING_FLAGS, limitOf, rootsOf } from "../history.ts";
import { printJson, printTable, tell } from "../output.ts";
import { strings as cliStrings } from "../strings.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, { ...FINDING_FLAGS, archived: { type: "boolean" } });
  if (positionals[0] !== undefined) throw usageError(cliStrings.unexpected(positionals[0]));
  const roots = rootsOf(values.root);
  const { chats, total } = await listChats(roots, {
    archived: values.archived,
    limit: limitOf(values.limit),
  });
  if (values.json) printJson({ chats, total });
  else printTable([strings.columns.split("|"), ...chats.map(rowOf)]);
  for (const { problem } of chats) if (problem) tell(problem, "warning");
  if (!values.json && total > chats.length) tell(strings.moreChats(total - chats.length), "dim");
  return EXIT.done;
};

function rowOf({ path, own, title, changed, running, pinned, usage, problem }: ListedChat): string[] {
  const name = problem ? strings.unreadable : clip(title, 48) || strings.untitled;
  const marked = pinned ? strings.pinned(name) : name;
  // As 2027-01-02 10:15, which sorts and needs neither a translation nor `Intl`, which is slow to start.
  const local = new Date(changed - new Date(changed).getTimezoneOffset() * 60_000);
  return [
    local.toISOString().slice(0, 16).replace("T", " "),
    millionsOf(usage),
    running ? strings.running(marked) : marked,
    own ? path : relative(".", path),
  ];
}
