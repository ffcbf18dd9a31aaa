import { relative, resolve, win32 } from "node:path";
import { type ReplayedCall, replayChat } from "../../../app/replay/replay.ts";
import { strings } from "../../../app/replay/strings.ts";
import { chatHost } from "../chat-roots.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage, WrongUsage } from "../command.ts";
import { PRESET_FLAG, printsJson, ROOT_FLAG } from "../flags.ts";
import { print, printJson, tell } from "../terminal/output.ts";
import { untilInterrupted } from "../turn.ts";

export const usage = {
  operands: "FILE",
  summary: [
    "Run a chat's calls again in a scratch copy, and compare",
    "在临时副本中重新运行对话的调用并比较结果",
  ],
  details: [
    "Exits with 1 if a result differs from the record. A call that reaches beyond the copy is not run.\nNo model is asked.",
    "如有结果与记录不同则以 1 退出。影响超出副本的调用不会运行。不会请求模型。",
  ],
  options: {
    at: {
      value: "REVISION",
      help: [
        "Start from this git revision instead of the files as they are",
        "从该 git 版本开始，而不是从当前的文件开始",
      ],
    },
    ...ROOT_FLAG,
    "recorded-in": {
      value: "DIR",
      multiple: true,
      help: ["Where that folder lay when the chat was recorded", "录制对话时该文件夹所在的位置"],
    },
    readable: {
      value: "PATH",
      multiple: true,
      help: ["Let scripts read this outside the copy", "允许脚本读取副本之外的这个路径"],
    },
    ...PRESET_FLAG,
    ignore: { value: "REGEX", multiple: true, help: ["Text that may differ", "允许不同的文本"] },
    json: printsJson('{"calls":[{"file","line","name","subject","status","reason","diff"}]}'),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const path = onlyFile(positionals);
  const host = chatHost(path, values.root);
  const options = {
    preset: values.preset,
    revision: values.at,
    readable: (values.readable ?? []).map((place) => resolve(place)),
    // It may be a path of another system.
    recordedIn: (values["recorded-in"] ?? []).map((folder) =>
      win32.isAbsolute(folder) ? folder.replace(/(?<=.)[\\/]$/, "") : resolve(folder),
    ),
    ignore: (values.ignore ?? []).map(patternOf),
  };
  return untilInterrupted(async (signal) => {
    const calls: ReplayedCall[] = [];
    try {
      for await (const call of replayChat(host, path, { ...options, signal })) {
        calls.push(call);
        if (!values.json) print(reportOf(call));
      }
    } catch (error) {
      if (signal.aborted) return EXIT.cancelled;
      throw error;
    }
    const count = (wanted: ReplayedCall["status"]): number =>
      calls.filter(({ status }) => status === wanted).length;
    if (values.json) printJson({ calls });
    else tell(strings.summary(count("same"), count("differs"), count("recorded"), count("skipped")));
    if (count("differs") === 0) return EXIT.done;
    if (!values.at && !values.root && calls.some(({ changedFiles }) => changedFiles))
      tell(strings.startingState, "warning");
    return EXIT.failed;
  });
};

function patternOf(source: string): RegExp {
  try {
    return new RegExp(source, "gm");
  } catch {
    throw new WrongUsage(strings.badPattern(source));
  }
}

function reportOf({ file, line, name, subject, status, reason, diff }: ReplayedCall): string {
  const heading = `${relative(".", file)}:${line}: ${strings[status]}: ${name} ${subject}`.trimEnd();
  if (status !== "differs") return reason ? `${heading} (${reason})\n` : `${heading}\n`;
  return `${[heading, diff, reason].filter(Boolean).join("\n").replaceAll("\n", "\n  ")}\n`;
}
