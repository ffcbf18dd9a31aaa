import { relative, resolve, win32 } from "node:path";
import { type ReplayedCall, replayChat } from "../../../app/replay/replay.ts";
import { strings } from "../../../app/replay/strings.ts";
import { PRESETS } from "../../../common/modes.ts";
import {
  type Command,
  EXIT,
  JSON_FLAG,
  oneOf,
  onlyFile,
  ROOT_FLAG,
  readArguments,
  usageError,
} from "../command.ts";
import { terminalHost } from "../host.ts";
import { print, printJson, tell } from "../output.ts";
import { untilInterrupted } from "../session.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, {
    ...JSON_FLAG,
    ...ROOT_FLAG,
    preset: { type: "string" },
    at: { type: "string" },
    "recorded-in": { type: "string", multiple: true },
    ignore: { type: "string", multiple: true },
  });
  const path = onlyFile(positionals);
  const host = terminalHost(values.root);
  const options = {
    preset: oneOf("--preset", values.preset, PRESETS),
    revision: values.at,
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
    throw usageError(strings.badPattern(source));
  }
}

function reportOf({ file, line, name, subject, status, reason, diff }: ReplayedCall): string {
  const heading = `${relative(".", file)}:${line}: ${strings[status]}: ${name} ${subject}`.trimEnd();
  if (status !== "differs") return reason ? `${heading} (${reason})\n` : `${heading}\n`;
  return `${[heading, diff, reason].filter(Boolean).join("\n").replaceAll("\n", "\n  ")}\n`;
}
