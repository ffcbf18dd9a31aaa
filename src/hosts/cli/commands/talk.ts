import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { latestOwnChat } from "../../../app/own-chats.ts";
import { isChatPath } from "../../../common/chat-path.ts";
import { Failure } from "../../../common/failure.ts";
import { strings as storageStrings } from "../../../storage/strings.ts";
import { attachable, messageWith } from "../attachments.ts";
import { chatHost, latestChatHere, rememberRoots } from "../chat-roots.ts";
import { type Command, readArguments, type Usage, WrongUsage } from "../command.ts";
import { chatOf, converse } from "../conversation.ts";
import { overridesOf, RUN_FLAGS } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { tell } from "../terminal/output.ts";
import { readStandardInput, warnIfPiped } from "../terminal/standard-input.ts";
import { runTurn, withEngine } from "../turn.ts";

export const usage = {
  operands: "[FILE] [TEXT]",
  summary: ["Talk in the terminal, in a new chat or in FILE", "在终端里开始新对话，或继续 FILE"],
  options: {
    continue: {
      short: "c",
      help: ["Talk in the latest chat that was started in this folder", "继续在此文件夹下开始的最近一个对话"],
    },
    ...RUN_FLAGS,
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const turn = { ...overridesOf(values), json: values.json };
  const [first = ""] = positionals;
  const named = isChatPath(first) && existsSync(first) ? resolve(first) : undefined;
  // A mistyped file name must not go to a model as a question.
  if (!named && isChatPath(first) && !/\s/.test(first)) throw new WrongUsage(storageStrings.chatGone(first));
  const path = named ?? (values.continue ? chatToContinue(values.root) : undefined);
  const host = chatHost(path, values.root);
  const typed = positionals.slice(named ? 1 : 0).join(" ");
  const text = typed || (host.person ? "" : await readStandardInput());
  if (!host.person && text.trim() === "") throw new WrongUsage(strings.nothingToSay);
  if (typed) warnIfPiped();
  const attachments = (values.attach ?? []).map(attachable);

  if (path) {
    rememberRoots(path, host.roots());
    tell(strings.savedIn(path), "dim");
  }
  return withEngine(host, (engine) => {
    const talk = { host, engine, path, turn, attachments };
    return host.person
      ? converse(talk, text)
      : runTurn(engine, chatOf(talk), { ...turn, message: messageWith(text, attachments) });
  });
};

function chatToContinue(given: readonly string[] | undefined): string {
  const roots = terminalHost(given).roots();
  const path = given ? latestOwnChat(roots) : latestChatHere();
  if (!path) throw new Failure(strings.noChatToContinue(roots.join(", ")));
  return path;
}
