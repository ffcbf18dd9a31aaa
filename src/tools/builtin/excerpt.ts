import { withLf } from "../../common/line-ends.ts";
import { BODY_LIMIT_BYTES, firstBytes, printable } from "./result-text.ts";
import type { Span } from "./unread-spans.ts";

/** Lines and columns count from 1. */
export interface Range {
  readonly offset?: number | undefined;
  readonly limit?: number | undefined;
  readonly column?: number | undefined;
}

interface Excerpt {
  readonly text: string;
  /** What it shows of the whole. */
  readonly span: Span;
}

/** One range of a text, and a note on how to go on. It takes no more pieces than the range needs. */
export async function excerpt(
  source: string | AsyncIterable<string> | Iterable<string>,
  range: Range,
): Promise<Excerpt> {
  const { offset = 1, limit = Number.POSITIVE_INFINITY, column = 1 } = range;
  let line = 1;
  let columnsLeft = column - 1;
  let gathered = "";
  let isLineOpen = false;
  let start = 0;
  for await (const piece of lfPieces(typeof source === "string" ? [source] : source)) {
    let at = 0;
    for (let end = piece.indexOf("\n"); line < offset && end !== -1; end = piece.indexOf("\n", at)) {
      at = end + 1;
      line++;
    }
    if (piece !== "") isLineOpen = !piece.endsWith("\n");
    if (line < offset) {
      start += piece.length;
      continue;
    }
    if (columnsLeft > 0) {
      const end = piece.indexOf("\n", at);
      const skipped = Math.min(columnsLeft, (end === -1 ? piece.length : end) - at);
      at += skipped;
      columnsLeft = end === -1 ? columnsLeft - skipped : 0;
    }
    start += at;
    gathered += piece.slice(at, at + BODY_LIMIT_BYTES + 1);
    if (gathered.length > BODY_LIMIT_BYTES) break;
  }
  if (gathered === "") {
    const count = isLineOpen ? line : line - 1;
    const text = count === 0 ? "[The file is empty.]" : `[Nothing is there: the file ends on line ${count}.]`;
    return { text, span: [0, 0] };
  }

  const all = printable(gathered.toWellFormed());
  const wanted = firstLines(all, limit);
  const fitting = firstBytes(wanted, BODY_LIMIT_BYTES);
  const shown = fitting === wanted ? wanted : fitting.slice(0, fitting.lastIndexOf("\n") + 1) || fitting;
  const notes: string[] = [];
  if (!gathered.startsWith(shown)) notes.push("[Control characters are shown as symbols, such as ␛.]");
  if (shown !== all && shown.endsWith("\n")) {
    const next = offset + shown.split("\n").length - 1;
    const total = typeof source === "string" ? ` of ${lineCount(source)}` : "";
    notes.push(`[Showing lines ${offset}-${next - 1}${total}. For more, use offset=${next}.]`);
  } else if (shown !== all)
    notes.push(`[Line ${offset} goes on. For more, use offset=${offset} column=${column + shown.length}.]`);
  return { text: [shown, ...notes].join("\n"), span: [start, start + shown.length] };
}

export function lineCount(text: string): number {
  const plain = withLf(text);
  let count = 0;
  for (let at = 0; at < plain.length; count++) at = plain.indexOf("\n", at) + 1 || plain.length;
  return count;
}

async function* lfPieces(pieces: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  let afterCr = false;
  for await (const piece of pieces) {
    if (piece === "") continue;
    yield withLf(afterCr && piece.startsWith("\n") ? piece.slice(1) : piece);
    afterCr = piece.endsWith("\r");
  }
}

function firstLines(text: string, count: number): string {
  let end = 0;
  for (let line = 0; line < count && end < text.length; line++)
    end = text.indexOf("\n", end) + 1 || text.length;
  return text.slice(0, end);
}
