import { diffArrays } from "diff";
import { Failure } from "../../common/failure.ts";
import { withLf } from "../../common/line-ends.ts";
import { lineEndsOf, offsetsIn } from "./line-ends.ts";
import { describeMiss } from "./nearest.ts";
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
    const lines = new Set(starts.slice(0, 10).map((start) => lineEndsOf(plain.slice(0, start)).length + 1));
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

/** Gives the LF text `after` the line ends of `before`: where those are mixed, each line keeps its own. */
export function withEndsOf(before: string, after: string, otherwise = "\n"): string {
  const ends = lineEndsOf(before);
  if (new Set(ends).size <= 1) return after.replaceAll("\n", ends[0] ?? otherwise);
  const lines = after.split("\n");
  const changes = diffArrays(withLf(before).split("\n"), lines, { maxEditLength: 2000 }) ?? [
    { count: lines.length, added: false, removed: false },
  ];
  const origins: number[] = [];
  let old = 0;
  let replaced = 0;
  for (const { count, added, removed } of changes) {
    for (let line = 0; line < count && !removed; line++)
      origins.push(added ? Math.min(old - replaced + line, old - 1) : old + line);
    if (!added) old += count;
    replaced = removed ? count : 0;
  }
  let line = 0;
  return after.replace(/\n/g, () => ends[Math.max(origins[line++] ?? 0, 0)] ?? ends.at(-1) ?? otherwise);
}

function occurrences(text: string, part: string, step: number, most = Number.POSITIVE_INFINITY): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at !== -1 && starts.length < most; at = text.indexOf(part, at + step))
    starts.push(at);
  return starts;
}

/** For rising offsets, the end of the line that each is on, or else the last one in the text. */
function lineEndsAfter(text: string): (offset: number) => string {
  const pattern = /\r\n|\r|\n/g;
  let end = "\n";
  let found: RegExpExecArray | null | undefined;
  return (offset) => {
    while (found !== null && (found === undefined || found.index < offset)) {
      found = pattern.exec(text);
      end = found?.[0] ?? end;
    }
    return end;
  };
}
