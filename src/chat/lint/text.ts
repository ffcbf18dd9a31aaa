import { type ConflictLine, conflictLines } from "./conflicts.ts";
import { type Finding, shiftFinding, shiftSpan } from "./finding.ts";
import { mistypedMarkers } from "./markers.ts";
import type { Scan } from "./scan.ts";
import { secretsIn } from "./secrets.ts";

/** What is known of a part of a chat. Its offsets count from that part's start. */
export interface Checked {
  readonly findings: readonly Finding[];
  /** A conflict is found only when its three lines are put together. */
  readonly conflictLines: readonly ConflictLine[];
}

/** The checks that apply to the head and to every block. */
export function checkText(scan: Scan, lineEnd: string): Checked {
  return {
    findings: [...mistypedMarkers(scan, lineEnd), ...secretsIn(scan.text)],
    conflictLines: conflictLines(scan),
  };
}

/** Puts together parts that follow one another from `start` on. */
export function joinChecked(
  parts: readonly (Checked & { readonly length: number })[],
  start: number,
): Checked {
  const findings: Finding[] = [];
  const lines: ConflictLine[] = [];
  let offset = start;
  for (const part of parts) {
    for (const finding of part.findings) findings.push(shiftFinding(finding, offset));
    for (const line of part.conflictLines) lines.push(shiftSpan(line, offset));
    offset += part.length;
  }
  return { findings, conflictLines: lines };
}
