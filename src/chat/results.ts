import { bodyOf, readPiece, tidy } from "./body.ts";
import { linkTo } from "./links.ts";
import { escapeMarkers, unescapeMarkers } from "./markers.ts";
import { type Note, noteLine } from "./notes.ts";
import { perBlock } from "./parse.ts";
import { decodeReferences, encodeReferences } from "./references.ts";
import { readName } from "./values.ts";

/** A link stands alone on its line, and is followed only into the assets folder. */
export type ResultPiece =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "link"; readonly label: string; readonly target: string; readonly image: boolean };

export interface Result {
  readonly pieces: readonly ResultPiece[];
  readonly isError: boolean;
  /** The call that it answers, where the file gives ids. */
  readonly id?: string;
}

const OPEN = "<tool_result>";
const CLOSE = "</tool_result>";
const LINK_LINE = /^(!?)\[([^\]\n]*)\]\((?:<([^>\n]*)>|([^\n]*))\)[ \t]*$/gm;
const SPECIAL = /<(?=\/?tool_result>)|(?<=^!?)\[(?=[^\]\n]*\]\([^\n]*\)[ \t]*$)/gm;
const ERROR_START = /^\s*(?:Error:|Error executing tool|\*\*Tool execution error\*\*)/;

export function formatResult({ pieces, isError }: Result, note: Note): string {
  const inner = pieces
    .map((piece) =>
      piece.type === "text"
        ? encodeReferences(piece.text, SPECIAL)
        : `${piece.image ? "!" : ""}${linkTo(piece.target, piece.label)}`,
    )
    .join("\n");
  const exact = pieces.some((piece) => piece.type === "text" && tidy(piece.text) !== piece.text);
  const error = isError === ERROR_START.test(inner) ? undefined : isError;
  return `${OPEN}\n${escapeMarkers(inner)}\n${CLOSE}\n${noteLine({ ...note, error, exact: exact || undefined })}`;
}

export const readResult = perBlock((block): Result => {
  const { text, note, exact } = bodyOf(block);
  const open = text.indexOf(OPEN);
  const close = text.indexOf(CLOSE);
  // A result that a person typed may have no tags.
  const between = text.slice(open < 0 ? 0 : open + OPEN.length, close < 0 ? undefined : close);
  const inner = unescapeMarkers(exact ? stripLineEnds(between) : between.trim());
  const id = /<cmd:tool_id>([^<]*)</.exec(text.slice(0, Math.max(open, 0)))?.[1];
  const isError = typeof note.error === "boolean" ? note.error : ERROR_START.test(inner);
  return { pieces: splitLinks(inner, exact), isError, id: id && readName(id) };
});

/** As it reads without following its links. */
export function resultText({ pieces }: Pick<Result, "pieces">): string {
  const texts = pieces.map((piece) =>
    piece.type === "text" ? piece.text : `${piece.image ? "!" : ""}[${piece.label}](${piece.target})`,
  );
  return texts.join("\n");
}

function splitLinks(inner: string, exact: boolean): ResultPiece[] {
  const pieces: ResultPiece[] = [];
  const addText = (text: string): void => {
    if (exact ? text !== "" : text.trim() !== "") pieces.push({ type: "text", text: readPiece(text, exact) });
  };
  let position = 0;
  for (const match of inner.includes("](") ? inner.matchAll(LINK_LINE) : []) {
    const [line, bang, label = "", bracketed, bare = ""] = match;
    addText(inner.slice(position, Math.max(position, match.index - 1)));
    pieces.push({ type: "link", label, target: decodeReferences(bracketed ?? bare), image: bang === "!" });
    position = match.index + line.length + 1;
  }
  addText(inner.slice(position));
  return pieces;
}

function stripLineEnds(text: string): string {
  const start = /^[ \t]*\n/.exec(text)?.[0].length ?? 0;
  return text.slice(start, text.endsWith("\n") ? -1 : undefined);
}
