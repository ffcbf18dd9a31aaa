import { withLf } from "../../common/line-ends.ts";
import { BODY_LIMIT_BYTES, firstBytes, printable } from "./result-text.ts";

/** Lines and columns count from 1. */
export interface Range {
  readonly offset?: number | undefined;
  readonly limit?: number | undefined;
  readonly column?: number | undefined;
}

/** One range of a text, and a note on how to go on. It takes no more pieces than the range needs. */
export async function excerpt(
  pieces: AsyncIterable<string> | Iterable<string>,
  range: Range,
): Promise<string> {
  const { offset = 1, limit = Number.POSITIVE_INFINITY, column = 1 } = range;
  let line = 1;
  let columnsLeft = column - 1;
  let gathered = "";
  let isLineOpen = false;
  for await (const piece of lfPieces(pieces)) {
    let at = 0;
    for (let end = piece.indexOf("\n"); line < offset && end !== -1; end = piece.indexOf("\n", at)) {
      at = end + 1;
      line++;
    }
    if (piece !== "") isLineOpen = !piece.endsWith("\n");
    if (line < offset) continue;
    if (columnsLeft > 0) {
      const end = piece.indexOf("\n", at);
      const skipped = Math.min(columnsLeft, (end === -1 ? piece.length : end) - at);
      at += skipped;
      columnsLeft = end === -1 ? columnsLeft - skipped : 0;
    }
    gathered += piece.slice(at, at + BODY_LIMIT_BYTES + 1);
    if (gathered.length > BODY_LIMIT_BYTES) break;
  }
  if (gathered === "") {
    const count = isLineOpen ? line : line - 1;
    return count === 0 ? "[The file is empty.]" : `[Nothing is there: the file ends on line ${count}.]`;
  }

  const all = printable(gathered.toWellFormed());
  const wanted = firstLines(all, limit);
  const fitting = firstBytes(wanted, BODY_LIMIT_BYTES);
  const shown = fitting === wanted ? wanted : fitting.slice(0, fitting.lastIndexOf("\n") + 1) || fitting;
  const notes: string[] = [];
  if (!gathered.startsWith(shown)) notes.push("[Control characters are shown as symbols, such as ␛.]");
  if (shown !== all && shown.endsWith("\n")) {
    const next = offset + shown.split("\n").length - 1;
    notes.push(`[Showing lines ${offset}-${next - 1}. For more, use offset=${next}.]`);
  } else if (shown !== all)
    notes.push(`[Line ${offset} goes on. For more, use offset=${offset} column=${column + shown.length}.]`);
  return [shown, ...notes].join("\n");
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
