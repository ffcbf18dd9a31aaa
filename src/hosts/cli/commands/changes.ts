import { basename, dirname, join, resolve } from "node:path";
import { outcomeLines, sizeText, statusOf } from "../../../app/review/describe.ts";
import { bytesOf, type Lines } from "../../../app/review/lines.ts";
import { type ChangedFile, changedFiles, keep, undo } from "../../../app/review/review.ts";
import { strings as shared } from "../../../app/review/strings.ts";
import { lineCounts, textDiff } from "../../../app/review/text-diff.ts";
import { Failure } from "../../../common/failure.ts";
import { isInside } from "../../../common/paths.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { realPath } from "../../../storage/real-path.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage, WrongUsage } from "../command.ts";
import { isOrdinal } from "../flags.ts";
import { localizedHost } from "../host.ts";
import { expandPatterns } from "../patterns.ts";
import { reviewStrings as strings } from "../review-strings.ts";
import { print, printJson, printTable, tell } from "../terminal/output.ts";
import { tellHowToUndo } from "../undo-hint.ts";

const CONTEXT_LINES = 3;

export const usage = {
  operands: "FILE [PATH...]",
  summary: ["Review what a chat changed, and keep or undo it", "审阅对话所做的改动，保留或撤销"],
  details: [
    'Lists the files that you have neither kept nor undone. A PATH may be a folder. "chatmd rewind FILE --undo" takes an undo back.',
    "列出你尚未保留或撤销的文件。PATH 可以是文件夹。“chatmd rewind FILE --undo”可以收回一次撤销。",
  ],
  options: {
    diff: {
      help: [
        "Print the changes, with each file's hunks numbered",
        "打印改动内容，每个文件的各处改动带有编号",
      ],
    },
    keep: {
      help: ["Take these files, or all, off the list", "保留这些文件（默认全部）的改动，并从列表中移除"],
    },
    undo: {
      help: ["Put these files, or all, back, and tell the model", "还原这些文件（默认全部），并告知模型"],
    },
    hunk: {
      value: "N",
      help: ["Keep or undo only this hunk of one file", "只保留或撤销某个文件的第 N 处改动"],
    },
    force: {
      help: ["Undo a file even if that discards edits of your own", "即使会丢弃你自己的修改，也照样撤销"],
    },
    json: { help: ["Print the list as JSON", "以 JSON 打印列表"] },
  },
} as const satisfies Usage;

export const command: Command = async (args, typedIn) => {
  const { values, positionals } = readArguments(args, usage);
  const path = onlyFile(positionals.slice(0, 1));
  const named = expandPatterns(positionals.slice(1));
  const host = localizedHost();
  if ([values.json, values.diff, values.keep, values.undo].filter(Boolean).length > 1)
    throw new WrongUsage(strings.onlyOne("--json, --diff, --keep, --undo"));
  const isHunk = isOrdinal(values.hunk) && named.length === 1 && (values.keep || values.undo);
  if (values.hunk !== undefined && !isHunk) throw new WrongUsage(strings.hunkNeedsFile);
  // A mistyped name must not pass for a chat with no changes.
  readChatText(path);

  const all = await changedFiles(host, path);
  const files = named.length > 0 ? [...new Set(named.flatMap((name) => filesAt(all, name)))] : all;
  if (isHunk && files.length > 1) throw new WrongUsage(strings.hunkNeedsFile);
  const selection = { files, hunk: isHunk ? Number(values.hunk) - 1 : undefined };
  if (values.json)
    printJson(files.map((file) => ({ path: file.path, status: statusOf(file), ...lineCounts(file) })));
  else if (files.length === 0) tell(shared.nothingToReview);
  else if (values.diff) for (const file of files) print(diffText(file));
  else if (values.keep) await keep(host, path, selection).then(() => tell(strings.kept));
  else if (!values.undo) printTable(files.map(rowOf));
  else {
    const mixed = files.find((file) => file.mixed);
    if (mixed && !values.force) throw new Failure(strings.needsForce(mixed.shown));
    const outcome = await undo(host, path, selection);
    tell(outcomeLines(outcome).join("\n"));
    tellHowToUndo(path, typedIn);
    if (outcome.faults.length > 0) return EXIT.failed;
  }
  return EXIT.done;
};

/** A file, or those in a folder: by a path from here, as the list spells it, or through a link. */
function filesAt(files: readonly ChangedFile[], name: string): ChangedFile[] {
  const whole = resolve(name);
  const within = (place: string): ChangedFile[] => files.filter(({ path }) => isInside(place, path));
  const found = [
    within(join(realPath(dirname(whole)), basename(whole))),
    files.filter(({ shown }) => `${shown}/`.startsWith(name.replace(/\/?$/, "/"))),
    within(realPath(whole)),
  ].find((some) => some.length > 0);
  // An empty name, as from an unset variable, must not stand for the current folder.
  if (!found || name === "") throw new Failure(strings.notChanged(name));
  return found;
}

function rowOf(file: ChangedFile): string[] {
  return [statusOf(file), file.shown, sizeText(file), file.mixed ? shared.mixed : ""];
}

/** Each hunk stands alone, however near the next, since it is kept or undone by its number. */
function diffText(file: ChangedFile): string {
  const { old = [], hunks = [] } = textDiff(file) ?? {};
  const signed = (sign: string, lines: Lines): string[] =>
    lines.map((line) => `${sign}${bytesOf([line]).toString().replace(/\n$/, "")}`);
  const lines = hunks.flatMap(({ from, to, at, insert }, index) => {
    const start = Math.max(from - CONTEXT_LINES, hunks[index - 1]?.to ?? 0);
    const end = Math.min(to + CONTEXT_LINES, hunks[index + 1]?.from ?? old.length);
    return [
      `@@ #${index + 1} ${file.shown}:${at + 1}`,
      ...signed(" ", old.slice(start, from)),
      ...signed("-", old.slice(from, to)),
      ...signed("+", insert),
      ...signed(" ", old.slice(to, end)),
    ];
  });
  return `${[rowOf(file).join(" ").trimEnd(), ...lines].join("\n")}\n\n`;
}
