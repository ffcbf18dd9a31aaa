import type { Finding, Span } from "./finding.ts";
import { strings } from "./strings.ts";
import { lineAt, quoteTracker, type Surface } from "./surface.ts";

/** One of the three lines that git writes around a conflict, which may lie in three blocks. */
export interface ConflictLine extends Span {
  readonly sign: string;
}

// Some tools spell an edit as SEARCH and REPLACE between such lines.
const CONFLICT_LINE = /^(?:<{7}(?= |$)(?! (?:SEARCH|ORIGINAL)\s)|={7} *$|>{7}(?= |$))/gm;

/** Less the conflicts that the block only quotes, as when an agent resolves one. */
export function conflictLines(surface: Surface): ConflictLine[] {
  const { text } = surface;
  const lines = Array.from(text.matchAll(CONFLICT_LINE), ({ 0: line, index }) => ({
    sign: line.charAt(0),
    ...lineAt(text, index),
  }));
  const isQuoted = quoteTracker(surface);
  const quoted = conflictsAmong(lines).filter(
    ([opening, , closing]) =>
      isQuoted(opening.from) && !text.slice(opening.from, closing.to).includes("\n<!-- chatmd "),
  );
  const leftOut = new Set(quoted.flat());
  return lines.filter((line) => !leftOut.has(line));
}

export function mergeConflicts(lines: readonly ConflictLine[]): Finding[] {
  return conflictsAmong(lines).map(([{ from, to }]) => ({
    code: "merge-conflict",
    severity: "error",
    from,
    to,
    message: strings.mergeConflict,
  }));
}

type Conflict = [opening: ConflictLine, divider: ConflictLine, closing: ConflictLine];

function conflictsAmong(lines: readonly ConflictLine[]): Conflict[] {
  const conflicts: Conflict[] = [];
  let opening: ConflictLine | undefined;
  let divider: ConflictLine | undefined;
  for (const line of lines) {
    if (line.sign === "=") divider ??= line;
    else {
      if (line.sign === ">" && opening && divider) conflicts.push([opening, divider, line]);
      opening = line.sign === "<" ? line : undefined;
      divider = undefined;
    }
  }
  return conflicts;
}
