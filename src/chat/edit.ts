/** Replaces `from` to `to`, counted in UTF-16 code units of the text as stored, line ends included. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

export function applyEdit(text: string, edit: Edit): string {
  return text.slice(0, edit.from) + edit.insert + text.slice(edit.to);
}

/** One edit that spans every difference. */
export function editBetween(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from++;
  let kept = 0;
  while (kept < shorter - from && before[before.length - 1 - kept] === after[after.length - 1 - kept]) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

export function isEmptyEdit({ from, to, insert }: Edit): boolean {
  return from === to && insert === "";
}

export function growthOf(edit: Edit): number {
  return edit.insert.length - (edit.to - edit.from);
}

/** Where a position lies once the edit is made. Text that is inserted right at it comes after it. */
export function positionAfter(position: number, edit: Edit): number {
  if (edit.from >= position) return position;
  return Math.max(position, edit.to) + growthOf(edit);
}
