import { Failure } from "../../common/failure.ts";
import { withLf } from "../../common/line-ends.ts";
import { lineEndsAfter, offsetsIn, withEndsOf } from "./line-ends.ts";
import { describeMiss } from "./nearest-match.ts";
import { WHOLE_FILE_LIMIT_BYTES } from "./text-file.ts";

const MOST_COUNTED = 100;

export interface Replacement {
  readonly old_text: string;
  readonly new_text: string;
  readonly replace_all?: boolean | undefined;
}

/** Line ends do not count when matching, and new lines get the ends of those that they replace. */
export function replaceIn(text: string, replacement: Replacement): { text: string; count: number } {
  const plain = withLf(text);
  const oldText = withLf(replacement.old_text);
  const newText = withLf(replacement.new_text);
  if (oldText === "")
    throw new Failure(
      "old_text is empty. To insert, quote a neighbouring line in both; to fill an empty file, use write_file.",
    );
  // Matches that overlap are two places as well, unless all are wanted.
  const starts = replacement.replace_all
    ? occurrences(plain, oldText, oldText.length)
    : occurrences(plain, oldText, 1, MOST_COUNTED);
  if (starts.length === 0) throw new Failure(describeMiss(plain, oldText));
  if (starts.length > 1 && !replacement.replace_all) {
    const lines = new Set(starts.slice(0, 10).map((start) => plain.slice(0, start).split("\n").length));
    throw new Failure(
      `old_text matches ${starts.length}${starts.length === MOST_COUNTED ? " or more" : ""} places, first on lines ${[...lines].join(", ")}. ` +
        "Add surrounding lines to pick one, or set replace_all.",
    );
  }

  if (plain.length + starts.length * (newText.length - oldText.length) > WHOLE_FILE_LIMIT_BYTES)
    throw new Failure(`The result would have over ${WHOLE_FILE_LIMIT_BYTES} bytes. Use a command.`);

  const offsetOf = offsetsIn(text);
  const lineEndAfter = lineEndsAfter(text);
  let result = "";
  let done = 0;
  for (const start of starts) {
    const from = offsetOf(start);
    const to = offsetOf(start + oldText.length);
    result += text.slice(done, from) + withEndsOf(text.slice(from, to), newText, lineEndAfter(from));
    done = to;
  }
  return { text: result + text.slice(done), count: starts.length };
}

function occurrences(text: string, part: string, step: number, most = Number.POSITIVE_INFINITY): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at !== -1 && starts.length < most; at = text.indexOf(part, at + step))
    starts.push(at);
  return starts;
}
