import { unicodeEscape } from "../../common/json.ts";
import { indentationOf } from "./indentation.ts";
import { printable, truncated } from "./result-text.ts";

/** Beyond this, the first lines of a long old_text are enough to find its place. */
const LINES_COMPARED = 40;

/** As `cat -n`, `grep -n` and other agents' reads put them before a line. */
const LINE_NUMBER = /^ *\d+(?:[\t:→-]| ?\|)/gm;

/** Says why `wanted` is not in `text`, and quotes what comes nearest. Both have LF line ends. */
export function describeMiss(text: string, wanted: string): string {
  const slip = copyingSlip(text, wanted);
  if (slip) return `old_text was not found. ${slip}`;
  const lines = text.split("\n");
  const wantedLines = wanted.replace(/^\n+/, "").trimEnd().split("\n");
  const start = nearestStart(lines, wantedLines.slice(0, LINES_COMPARED));
  if (start === undefined) return "old_text was not found, and nothing is like it. Read the file again.";

  const nearest = lines.slice(start, start + wantedLines.length);
  const quote = nearest.join("\n");
  const indentation = indentationOf(quote);
  let hint = "";
  if (withoutSpace(quote).includes(withoutSpace(wanted))) hint = " It differs only in whitespace.";
  const isUniform = indentation === "tabs" || indentation === "spaces";
  if (isUniform && (hint || /^[ \t]/m.test(wanted)) && indentationOf(wanted) !== indentation)
    hint += ` The file indents with ${indentation}.`;
  const range = `lines ${start + 1}-${start + nearest.length}`;
  return `old_text was not found.${hint} The nearest text is on ${range}:\n${truncated(quote, 4000)}`;
}

/** A cause is named only if undoing it gives a match. */
function copyingSlip(text: string, wanted: string): string | undefined {
  const dense = withoutSpace(text);
  const fits = (mended: string): boolean =>
    mended !== wanted && mended.trim() !== "" && dense.includes(withoutSpace(mended));
  if (dense.includes(withoutSpace(wanted))) return undefined;
  if (fits(wanted.replace(LINE_NUMBER, "")))
    return "Its lines start with line numbers, which are not in the file. Leave them out of old_text and new_text.";
  if (fits(wanted.replace(/\\[nrt]/g, " ")))
    return "It has a literal \\n or \\t where the file has a line break or tab. Send the real characters, in new_text too.";
  const symbol = /[\u2400-\u241f]/.exec(wanted)?.[0];
  if (!symbol || !printable(text).includes(wanted)) return undefined;
  const control = unicodeEscape(String.fromCharCode(symbol.charCodeAt(0) - 0x2400));
  return `${symbol} is only how a read shows the control character ${control}. Send that character, or quote only text beside it.`;
}

/** Each line of the file that shares words with a wanted line votes for the start that would align them. */
function nearestStart(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const wantedWords = wanted.map(wordsOf);
  const linesWithWord = new Map<string, number[]>();
  for (const [index, words] of wantedWords.entries())
    for (const word of words) linesWithWord.set(word, [...(linesWithWord.get(word) ?? []), index]);

  const scores = new Float64Array(lines.length);
  for (const [at, line] of lines.entries()) {
    const words = wordsOf(line);
    for (const word of words)
      for (const index of linesWithWord.get(word) ?? []) {
        const start = at - index;
        if (start < 0) continue;
        scores[start] = (scores[start] ?? 0) + 1 / Math.max(words.size, wantedWords[index]?.size ?? 0);
      }
  }
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return best > 0 ? scores.indexOf(best) : undefined;
}

function wordsOf(line: string): Set<string> {
  return new Set(
    line
      .slice(0, 1000)
      .toLowerCase()
      .match(/\w+|\S/g),
  );
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}
