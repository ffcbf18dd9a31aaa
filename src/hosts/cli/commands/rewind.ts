import { readChat } from "../../../app/chat-settings.ts";
import type { Host } from "../../../app/host.ts";
import {
  type Decide,
  isIdle,
  outcomeLines,
  type Proposal,
  proposalText,
} from "../../../app/review/describe.ts";
import { rewind } from "../../../app/review/rewind.ts";
import { undoRewind } from "../../../app/review/undo-stack.ts";
import { userTurns } from "../../../app/review/user-turns.ts";
import { readProse } from "../../../chat/body.ts";
import { clip } from "../../../common/clip.ts";
import { Failure } from "../../../common/failure.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage, WrongUsage } from "../command.ts";
import { isOrdinal } from "../flags.ts";
import { localizedHost } from "../host.ts";
import { reviewStrings as strings } from "../review-strings.ts";
import { strings as cliStrings } from "../strings.ts";
import { tell } from "../terminal/output.ts";
import { listChoices } from "../terminal/person.ts";
import { tellHowToUndo } from "../undo-hint.ts";

export const usage = {
  operands: "FILE",
  summary: ["Put files and chat back to just before a user turn", "把文件和对话回退到某轮用户消息之前"],
  details: [
    "With neither --turn nor --undo, it lists your messages to choose from. It first shows what it\nwill do and what it cannot, and asks.",
    "不带 --turn 和 --undo 时，会列出你的消息供选择。\n它会先列出将做什么、做不到什么，再征求你的同意。",
  ],
  options: {
    turn: {
      value: "N",
      help: [
        "Your Nth message. It stays, ready to edit and send",
        "你的第 N 条消息。它会保留，可以修改后再发送",
      ],
    },
    files: {
      help: ["Only the files. The chat stays, and the model is told", "只回退文件。对话保留，并告知模型"],
    },
    chat: { help: ["Only the chat", "只回退对话"] },
    force: {
      help: [
        "Also put back files in which that discards edits of your own",
        "即使会丢弃你自己的修改，也照样还原",
      ],
    },
    undo: { help: ["Take back the last rewind", "撤销上一次回退"] },
    yes: { short: "y", help: ["Do not ask", "不再询问"] },
  },
} as const satisfies Usage;

export const command: Command = async (args, typedIn) => {
  const { values, positionals } = readArguments(args, usage);
  const path = onlyFile(positionals);
  const host = localizedHost();
  if (values.turn !== undefined && (values.undo || !isOrdinal(values.turn)))
    throw new WrongUsage(strings.needsTurn);
  if ([values.files, values.chat, values.undo].filter(Boolean).length > 1)
    throw new WrongUsage(strings.onlyOne("--files, --chat, --undo"));

  const turn = values.turn || values.undo ? values.turn : await askForTurn(host, path);
  if (!turn && !values.undo) return EXIT.cancelled;

  let idle = false;
  const decide: Decide = async (given) => {
    const proposal = values.force ? overwriting(given) : { ...given, overwritable: false };
    tell(proposal.title, "bold");
    tell(`${proposalText(proposal)}\n`);
    if (given.overwritable && !values.force) tell(strings.forceOverwrites, "dim");
    idle = isIdle(proposal);
    if (idle) return "stop";
    if (!values.yes && !host.person) throw new WrongUsage(strings.needsYes);
    if (!values.yes && !(await host.person?.confirm(strings.goAhead, ""))) return "stop";
    return values.force ? "overwrite" : "go";
  };
  const scope = values.files ? "files" : values.chat ? "chat" : "both";
  const outcome = await (values.undo
    ? undoRewind(host, path, decide)
    : rewind(host, path, { turn: Number(turn), scope }, decide));
  if (!outcome) return idle ? EXIT.done : EXIT.cancelled;
  tell(outcomeLines(outcome).join("\n"));
  if (!values.undo) tellHowToUndo(path, typedIn);
  return outcome.faults.length > 0 ? EXIT.failed : EXIT.done;
};

async function askForTurn({ person }: Host, path: string): Promise<number | undefined> {
  const choices = userTurns(readChat(readChatText(path))).map(({ message }) => ({
    label: clip(readProse(message).replace(/\s+/g, " "), 72),
  }));
  if (choices.length === 0) throw new Failure(cliStrings.nothingSaidYet);
  if (!person) {
    listChoices(choices);
    throw new WrongUsage(strings.needsTurn);
  }
  const index = await person.choose(strings.whichTurn, choices);
  return index === undefined ? undefined : index + 1;
}

function overwriting(proposal: Proposal): Proposal {
  if (!proposal.overwritable) return proposal;
  return {
    ...proposal,
    steps: [...proposal.steps, ...proposal.conflicts.map(strings.overwrite)],
    conflicts: [],
  };
}
