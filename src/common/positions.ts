/** Both count from 1, as compilers print them. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Returns what finds the line and column of an offset in `text`. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ 0: end, index }) => index + end.length)];
  // Offsets mostly come in order, so the search goes on from the last one.
  let line = 0;
  return (offset) => {
    while ((starts[line] ?? 0) > offset) line--;
    while ((starts[line + 1] ?? Infinity) <= offset) line++;
    return { line: line + 1, column: offset - (starts[line] ?? 0) + 1 };
  };
}
