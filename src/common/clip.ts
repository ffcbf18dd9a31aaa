const GAP = " … ";

/** At most `length` characters: the start and the end of a longer text. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = Math.floor(length / 4);
  return (
    text.slice(0, Math.floor(length) - tail - GAP.length) +
    GAP +
    text.slice(text.length - tail)
  ).toWellFormed();
}
