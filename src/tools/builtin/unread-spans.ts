/** Characters `from` up to `to`, in a text with LF line ends. */
export type Span = readonly [from: number, to: number];

export function withoutSpan(spans: readonly Span[], [start, end]: Span): Span[] {
  return spans
    .flatMap(([from, to]): Span[] => [
      [from, Math.min(to, start)],
      [Math.max(from, end), to],
    ])
    .filter(([from, to]) => from < to);
}

/** Moves spans through an edit. One that reaches into the changed stretch takes in all of it. */
export function spansAfter(spans: readonly Span[], before: string, after: string): Span[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [end, growth] = [before.length - tail, after.length - before.length];
  return spans
    .map(
      ([from, to]): Span => [
        from >= end ? from + growth : Math.min(from, head),
        to <= head ? to : Math.max(to, end) + growth,
      ],
    )
    .filter(([from, to]) => from < to);
}
