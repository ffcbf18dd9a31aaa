import { withLf } from "../common/line-ends.ts";
import { escapeMarkers, unescapeMarkers } from "./markers.ts";
import { type Note, splitNotes } from "./notes.ts";
import { type Block, perBlock } from "./parse.ts";
import { decodeReferences, reference } from "./references.ts";

interface Body {
  /** Less its notes and leading blank lines, with `\n` line ends, and still escaped. */
  readonly text: string;
  readonly note: Note;
  /** Whitespace at the ends of its lines and pieces is content. */
  readonly exact: boolean;
  /** What stands below its last note, as stored. The product writes only line ends there. */
  readonly belowNotes: string;
}

export const bodyOf = perBlock((block): Body => {
  const { above, below, note, trailing } = splitNotes(block.raw.slice(block.bodyStart));
  const stored = above + below.trimEnd();
  const text = withLf(stored);
  const indentEnd = text.length - text.trimStart().length;
  const start = indentEnd === text.length ? indentEnd : text.lastIndexOf("\n", indentEnd) + 1;
  const belowNotes = block.raw.slice(block.raw.length - trailing);
  return { text: text.slice(start), note, exact: note.exact === true, belowNotes };
});

/** Nothing but whitespace and notes. */
export function isBlank(block: Block): boolean {
  return bodyOf(block).text === "";
}

/** Drops the whitespace that people and their editors add or remove without meaning anything by it. */
export function tidy(text: string): string {
  if (!hasPaddedLine(text)) return text.trim();
  const lines = text.split("\n").map((line) => line.trimEnd());
  return lines.join("\n").trim();
}

function hasPaddedLine(text: string): boolean {
  for (let end = text.indexOf("\n", 1); end > 0; end = text.indexOf("\n", end + 1))
    if (text[end - 1] === " " || text[end - 1] === "\t") return true;
  return false;
}

/** The text that a piece of a body stands for, once its markers are unescaped. */
export function readPiece(piece: string, exact: boolean): string {
  return decodeReferences(exact ? piece : tidy(piece));
}

/** The words of a user, system or settings block. */
export function readProse(block: Block): string {
  const { text, exact } = bodyOf(block);
  return readPiece(unescapeMarkers(text), exact);
}

/** Escapes the start of a body, where a blank line would be skipped. */
export function guardBodyStart(encoded: string): string {
  const opensBlank = /^[^\S\n]*\n/.test(encoded) || (encoded !== "" && encoded.trim() === "");
  return escapeMarkers(opensBlank ? reference(encoded) + encoded.slice(1) : encoded);
}
