const LINE_END = /\r\n|\r|\n/g;

export function lineEndsOf(text: string): string[] {
  return text.match(LINE_END) ?? [];
}

/** Turns rising offsets in `withLf(text)` into offsets in `text`. */
export function offsetsIn(text: string): (offset: number) => number {
  let dropped = 0;
  let next = text.indexOf("\r\n");
  return (offset) => {
    while (next !== -1 && next < offset + dropped) {
      dropped++;
      next = text.indexOf("\r\n", next + 2);
    }
    return offset + dropped;
  };
}
