import { isIdle, outcomeLines, type Proposal, proposalText } from "../../../app/review/describe.ts";
import { type Decide, rewind, undoRewind } from "../../../app/review/rewind.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { type Command, EXIT, onlyFile, readArguments, usageError } from "../command.ts";
import { terminalHost } from "../host.ts";
import { tell } from "../output.ts";
import { reviewStrings as strings } from "../review-strings.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, {
    turn: { type: "string" },
    files: { type: "boolean" },
    chat: { type: "boolean" },
    undo: { type: "boolean" },
    force: { type: "boolean" },
    yes: { type: "boolean", short: "y" },
  });
  const path = onlyFile(positionals);
  const host = terminalHost();
  // For the language that they choose.
  peekSettings(host);
  if (values.undo ? values.turn !== undefined : !/^[1-9]\d*$/.test(values.turn ?? ""))
    throw usageError(strings.needsTurn);
  if ([values.files, values.chat, values.undo].filter(Boolean).length > 1)
    throw usageError(strings.onlyOne("--files, --chat, --undo"));

  let idle = false;
  const decide: Decide = async (given) => {
    const proposal = values.force ? overwriting(given) : { ...given, overwritable: false };
    tell(proposal.title, "bold");
    tell(`${proposalText(proposal)}\n`);
    if (given.overwritable && !values.force) tell(strings.forceOverwrites, "dim");
    idle = isIdle(proposal);
    if (idle) return "stop";
    if (!values.yes && !host.person) throw usageError(strings.needsYes);
    if (!values.yes && !(await host.person?.confirm(strings.goAhead, ""))) return "stop";
    return values.force ? "overwrite" : "go";
  };
  const scope = values.files ? "files" : values.chat ? "chat" : "both";
  const outcome = await (values.undo
    ? undoRewind(host, path, decide)
    : rewind(host, path, { turn: Number(values.turn), scope }, decide));
  if (!outcome) return idle ? EXIT.done : EXIT.cancelled;
  tell(outcomeLines(outcome).join("\n"));
  if (!values.undo) tell(strings.howToUndo, "dim");
  return outcome.faults.length > 0 ? EXIT.failed : EXIT.done;
};

function overwriting(proposal: Proposal): Proposal {
  if (!proposal.overwritable) return proposal;
  return {
    ...proposal,
    steps: [...proposal.steps, ...proposal.conflicts.map(strings.overwrite)],
    conflicts: [],
  };
}
