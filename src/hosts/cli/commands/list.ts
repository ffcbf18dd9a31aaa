import { relative } from "node:path";
import { formatTokens } from "../../../app/history/format.ts";
import { listChats } from "../../../app/history/list.ts";
import { strings } from "../../../app/history/strings.ts";
import type { ListedChat } from "../../../app/history/view.ts";
import { clip } from "../../../common/clip.ts";
import { foldersStartedHere } from "../chat-roots.ts";
import { type Command, EXIT, readArguments, type Usage } from "../command.ts";
import { LIST_FLAGS, limitOf, printsJson } from "../flags.ts";
import { localizedHost } from "../host.ts";
import { strings as cliStrings } from "../strings.ts";
import { printJson, printTable, tell } from "../terminal/output.ts";

export const usage = {
  summary: [
    "List this workspace's chats: the pinned ones, then the newest",
    "列出此工作区的对话：置顶的在前，其次是最新的",
  ],
  options: {
    archived: { help: ["List the archive instead", "改为列出已归档的对话"] },
    ...LIST_FLAGS,
    json: printsJson(
      '{"chats":[{"path","own","title","changed","running","pinned","archived","usage"}],"total"}',
    ),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values } = readArguments(args, usage);
  const roots = localizedHost(values.root).roots();
  const query = { archived: values.archived, limit: limitOf(values.limit) };
  const { chats, total } = await listChats(roots, query, foldersStartedHere(values.root));
  if (values.json) printJson({ chats, total });
  else if (total === 0) tell(cliStrings.noChats(roots.join(", ")), "dim");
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
    usage.input + usage.output > 0 ? formatTokens(usage) : "-",
    running ? strings.running(marked) : marked,
    own ? path : relative(".", path),
  ];
}
