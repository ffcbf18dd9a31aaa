/** Replaces `from` to `to`, counted in UTF-16 code units of the text as stored, line ends included. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

export function applyEdit(text: string, edit: Edit): string {
  return text.slice(0, edit.from) + edit.insert + text.slice(edit.to);
}
