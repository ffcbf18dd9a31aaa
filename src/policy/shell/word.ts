import { UNKNOWN_TEXT } from "../command-pattern.ts";

/**
 * An expanded word is a string in which a few control characters, which real commands do not hold, mark what
 * the text alone cannot say. So words can be joined, sliced and compared like any other text.
 */

/** Stands for text that is known only when the command runs. */
export const UNKNOWN = "\0";
/** Comes before a wildcard that the shell will expand. */
export const GLOB = "\x01";
/** These four never leave the expansion of a word. */
export const [SPLIT, OPEN, COMMA, CLOSE] = ["\x02", "\x03", "\x04", "\x05"] as const;

const MARK = new RegExp(`[${UNKNOWN}-${CLOSE}]`, "g");

/** Text from the command line cannot forge a mark. */
export function literal(text: string): string {
  return text.replace(MARK, UNKNOWN);
}

export function isKnown(word: string): boolean {
  return !word.includes(UNKNOWN);
}

export function isGlob(word: string): boolean {
  return word.includes(GLOB);
}

/** The word without marks, with `filler` for what is unknown. */
export function plainText(word: string, filler = UNKNOWN_TEXT): string {
  return word.replaceAll(GLOB, "").replaceAll(UNKNOWN, filler);
}
