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

/** Moves spans through the replacement of every `oldText` in `text`. What the model quoted, it knows. */
export function spansAfter(spans: readonly Span[], text: string, oldText: string, newText: string): Span[] {
  const moved = (at: number, ifReplaced: number): number => {
    let [growth, start] = [0, text.indexOf(oldText)];
    for (
      ;
      start !== -1 && start + oldText.length <= at;
      start = text.indexOf(oldText, start + oldText.length)
    )
      growth += newText.length - oldText.length;
    return growth + (start !== -1 && start <= at ? start + ifReplaced : at);
  };
  return spans
    .map(([from, to]): Span => [moved(from, newText.length), moved(to, 0)])
    .filter(([from, to]) => from < to);
}
