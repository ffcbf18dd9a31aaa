import { openFenceAfter } from "../../../chat/fences.ts";

/** In characters. So much is parsed and laid out in a few frames. */
const PART = 40_000;
/** A line, or a piece of an endless one. */
const LINE = /[^\n]{1,10000}\n?|\n/gu;

/**
 * Cuts between blocks, and within one only if it is longer than a part. A code block stays whole, or it could
 * not be copied. No cut moves as the text grows.
 */
export function splitMarkdown(text: string): string[] {
  let fence: string | undefined;
  let afterBlank = false;
  return split(text, (line, length) => {
    const startsBlock = afterBlank && /^\S/.test(line);
    const cuts = fence === undefined && length >= (startsBlock ? PART : 2 * PART);
    fence = openFenceAfter(line, fence);
    afterBlank = line.trim() === "";
    return cuts;
  });
}

export function splitCode(code: string): string[] {
  return split(code, (_, length) => length >= PART);
}

/** `cutsBefore` is asked of each line in turn, with the length of the part so far. */
function split(text: string, cutsBefore: (line: string, length: number) => boolean): string[] {
  if (text.length <= PART) return [text];
  const starts = [0];
  for (const { 0: line, index } of text.matchAll(LINE))
    if (cutsBefore(line, index - (starts.at(-1) ?? 0))) starts.push(index);
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}
