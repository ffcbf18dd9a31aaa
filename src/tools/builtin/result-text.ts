import { RESULT_LIMIT_BYTES } from "../tool.ts";

/** What a result may hold, less room for the notes that follow it. */
export const BODY_LIMIT_BYTES = RESULT_LIMIT_BYTES - 1000;

/**
 * Shows each control character, other than tab and newline, as a symbol such as ␛. An escape would shift
 * the columns, and in source code would look like the file's own text.
 */
export function printable(text: string): string {
  return text.replace(/[^\t\n -~\xa0-\uffff]/g, (control) =>
    control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd",
  );
}

/** The longest start of `text` that fits, never ending inside a character. */
export function firstBytes(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

export function truncated(text: string, bytes: number): string {
  const head = firstBytes(text, bytes);
  return head === text ? text : `${head}…`;
}

export function sizeOfLine(line: string): number {
  return Buffer.byteLength(line) + 1;
}

/** Takes a line from each list in turn, so that a long list cannot crowd out a short one. */
export function takeEvenly(lists: readonly (readonly string[])[], bytes: number): string[][] {
  const shares = lists.map((lines) => ({ lines, taken: [] as string[] }));
  let left = bytes;
  for (let open = shares; open.length > 0; ) {
    open = open.filter(({ lines, taken }) => {
      const line = lines[taken.length];
      if (line === undefined || sizeOfLine(line) > left) return false;
      left -= sizeOfLine(line);
      taken.push(line);
      return true;
    });
  }
  return shares.map(({ taken }) => taken);
}
