import { unicodeEscape } from "./json.ts";

const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Shows as escapes the characters that could move a terminal's cursor or reorder what a person reads. */
export function visible(text: string): string {
  return text.replace(CONTROLS, unicodeEscape);
}
