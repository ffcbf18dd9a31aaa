import { resolve } from "node:path";
import type { Finding } from "../../chat/lint/finding.ts";
import { parseChat } from "../../chat/parse.ts";
import { failureMessage } from "../../common/failure.ts";
import { type Position, positionsIn } from "../../common/positions.ts";
import type { Settings } from "../../config/settings.ts";
import { readChatText } from "../../storage/disk-file.ts";
import { createLinter } from "./lint.ts";

export interface FileFinding extends Position, Pick<Finding, "severity" | "message" | "fix"> {
  readonly file: string;
  readonly code: Finding["code"] | "unreadable";
  readonly end: Position;
}

/** A file that cannot be read is a finding too, so that the others are still checked. */
export function checkFile(file: string, settings: Settings): FileFinding[] {
  let text: string;
  try {
    text = readChatText(resolve(file));
  } catch (error) {
    const start = { line: 1, column: 1 };
    return [
      { file, ...start, end: start, code: "unreadable", severity: "error", message: failureMessage(error) },
    ];
  }
  const positionAt = positionsIn(text);
  const lint = createLinter(resolve(file), settings);
  return lint(parseChat(text)).map(({ from, to, ...finding }) => ({
    file,
    ...positionAt(from),
    end: positionAt(to),
    ...finding,
  }));
}
