import type { Edit } from "../edit.ts";

type FindingCode =
  | "mistyped-marker"
  | "unknown-key"
  | "bad-preamble"
  | "unknown-config"
  | "missing-attachment"
  | "malformed-call"
  | "missing-result"
  | "stray-result"
  | "merge-conflict"
  | "too-large"
  | "secret"
  | "cache-loss";

/** Counted as an `Edit` is. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Finding extends Span {
  readonly code: FindingCode;
  readonly severity: "error" | "warning" | "info";
  readonly message: string;
  readonly fix?: { readonly title: string; readonly edit: Edit };
}

export function shiftSpan<T extends Span>(span: T, by: number): T {
  return { ...span, from: span.from + by, to: span.to + by };
}

/** From an offset in a block to one in the text that holds the block. */
export function shiftFinding(finding: Finding, start: number): Finding {
  const { fix } = finding;
  return { ...shiftSpan(finding, start), fix: fix && { ...fix, edit: shiftSpan(fix.edit, start) } };
}
