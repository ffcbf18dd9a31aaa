import type { Finding, Span } from "./finding.ts";
import { strings } from "./strings.ts";
import { lineAt, quoteTracker, type Surface } from "./surface.ts";

/** One of the three lines that git writes around a conflict, which may lie in three blocks. */
export interface ConflictLine extends Span {
  readonly sign: string;
  /** It lies in a fence, a call, a result or a model's words. */
  readonly quoted: boolean;
}

// Some tools spell an edit as SEARCH and REPLACE between such lines.
const CONFLICT_LINE = /^(?:<{7}(?= |$)(?! (?:SEARCH|ORIGINAL)\s)|={7} *$|>{7}(?= |$))/gm;

/** Less the conflicts that the block only quotes, as when an agent resolves one. */
export function conflictLines(surface: Surface): ConflictLine[] {
  const { text } = surface;
  const isQuoted = quoteTracker(surface);
  const lines = Array.from(text.matchAll(CONFLICT_LINE), ({ 0: line, index }) => ({
    sign: line.charAt(0),
    quoted: isQuoted(index),
    ...lineAt(text, index),
  }));
  const leftOut = new Set(conflictsAmong(lines).flatMap((conflict) => (isReal(conflict) ? [] : conflict)));
  return lines.filter((line) => !leftOut.has(line));
}

export function mergeConflicts(lines: readonly ConflictLine[]): Finding[] {
  const message = strings.mergeConflict;
  return conflictsAmong(lines)
    .filter(isReal)
    .map(([{ from, to }]) => ({ code: "merge-conflict", severity: "error", from, to, message }));
}

/** Two runs differ in their notes, so a conflict between them has a line outside what was generated. */
function isReal(conflict: Conflict): boolean {
  return conflict.some(({ quoted }) => !quoted);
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
