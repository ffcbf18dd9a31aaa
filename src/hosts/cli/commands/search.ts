import { searchChats } from "../../../app/history/search.ts";
import { strings } from "../../../app/history/strings.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { foldersStartedHere } from "../chat-roots.ts";
import { type Command, EXIT, readArguments, type Usage, WrongUsage } from "../command.ts";
import { LIST_FLAGS, limitOf, printsJson } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { print, printJson, shownPath, tell } from "../terminal/output.ts";

export const usage = {
  operands: "WORDS",
  summary: [
    "Print FILE:LINE for each turn that holds all the words",
    "对包含全部关键词的每一轮，打印 FILE:LINE",
  ],
  options: {
    ...LIST_FLAGS,
    json: printsJson('{"hits":[{"path","title","turn","line","role","excerpt":[before,match,after]}]}'),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const host = terminalHost(values.root);
  const { assetsPath } = peekSettings(host);
  const query = positionals.join(" ");
  if (query.trim() === "") throw new WrongUsage(strings.needsWords);
  const limit = limitOf(values.limit);
  const moreOwn = foldersStartedHere(values.root);
  const hits = await searchChats({ roots: host.roots(), moreOwn, assetsPath }, query, limit);
  if (values.json) printJson({ hits });
  else for (const { path, line, excerpt } of hits) print(`${shownPath(path)}:${line}: ${excerpt.join("")}\n`);
  if (hits.length === 0) tell(strings.noHits, "dim");
  if (hits.length === limit) tell(strings.moreHits, "dim");
  return EXIT.done;
};
