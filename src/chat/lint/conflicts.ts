import { reference } from "../references.ts";
import type { Finding, Span } from "./finding.ts";
import { lineAt, quoteTracker, type Scan } from "./scan.ts";
import { strings } from "./strings.ts";

/** One of the three lines that git writes around a conflict, which may lie in three blocks. */
export interface ConflictLine extends Span {
  readonly sign: string;
  /** `generated`: in a call, a result or a model's words. `fenced`: in a fence that a person may have written. */
  readonly place: "plain" | "fenced" | "generated";
}

// Some tools spell an edit as SEARCH and REPLACE between such lines.
const CONFLICT_LINE = /^(?:<{7}(?= |$)(?! (?:SEARCH|ORIGINAL)\s)|={7} *$|>{7}(?= |$))/gm;

/** Less the conflicts that a run only quoted, as when an agent resolves one. */
export function conflictLines(scan: Scan): ConflictLine[] {
  const { text, calls, generatedEnd } = scan;
  const isQuoted = quoteTracker(scan);
  let next = 0;
  const placeOf = (position: number): ConflictLine["place"] => {
    while ((calls[next]?.end ?? Infinity) <= position) next++;
    if (position < generatedEnd || position >= (calls[next]?.start ?? Infinity)) return "generated";
    return isQuoted(position) ? "fenced" : "plain";
  };
  const lines = Array.from(text.matchAll(CONFLICT_LINE), ({ 0: line, index }) => ({
    sign: line.charAt(0),
    place: placeOf(index),
    ...lineAt(text, index),
  }));
  const leftOut = new Set(conflictsAmong(lines).flatMap((conflict) => (isReal(conflict) ? [] : conflict)));
  return lines.filter((line) => !leftOut.has(line));
}

export function mergeConflicts(lines: readonly ConflictLine[]): Finding[] {
  return conflictsAmong(lines)
    .filter(isReal)
    .map((conflict): Finding => {
      const [{ from, to }] = conflict;
      const finding = { code: "merge-conflict", from, to } as const;
      if (conflict.some(({ place }) => place === "plain"))
        return { ...finding, severity: "error", message: strings.mergeConflict };
      // Git's lines and a pasted example look the same there.
      const fix = { title: strings.keepQuoted, edit: { from, to: from + 1, insert: reference("<") } };
      return { ...finding, severity: "warning", message: strings.fencedConflict, fix };
    });
}

/** Two runs differ in their notes, so a conflict between them has a line outside what was generated. */
function isReal(conflict: Conflict): boolean {
  return conflict.some(({ place }) => place !== "generated");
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
