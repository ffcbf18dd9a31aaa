import { bodyOf, readPiece } from "./body.ts";
import { type Call, findCalls, findOldCall, type PlacedCall } from "./calls.ts";
import { findSectionMarkers, type Section, unescapeMarkers } from "./markers.ts";
import { perBlock } from "./parse.ts";

type Piece =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "thinking"; readonly text: string; readonly signed?: SignatureLine };

/** The line `<model>::<key>` that may end a thinking section. */
export interface SignatureLine {
  readonly model: string;
  readonly key: string;
}

interface Reply {
  readonly pieces: readonly Piece[];
  readonly calls: readonly Call[];
}

interface SectionText {
  readonly name: Section;
  readonly text: string;
}

export const readReply = perBlock((block): Reply => {
  const { text, exact } = bodyOf(block);
  if (!text.includes("%%") && !text.includes("tool_call>"))
    return { pieces: text === "" ? [] : [{ type: "text", text: readPiece(text, exact) }], calls: [] };
  const sections = splitSections(text);
  const calls = sections.map(({ name, text }) => (name === "text" ? findCalls(text) : []));
  const last = sections.at(-1);
  const oldCall =
    last?.name === "text" && calls.every((found) => found.length === 0) && findOldCall(last.text);
  if (oldCall) calls.at(-1)?.push(oldCall);
  const pieces = sections.flatMap(({ name, text }, index): Piece[] => {
    if (name === "thinking") return [readThinking(text, exact)];
    return name === "text" ? readTexts(text, calls[index] ?? [], exact) : [];
  });
  return { pieces, calls: calls.flat().map(({ call }) => call) };
});

/** What the reply says, without its thinking and calls. */
export function replyText({ pieces }: Reply): string {
  return pieces.flatMap((piece) => (piece.type === "text" ? piece.text : [])).join("\n\n");
}

/** Content above the first section marker is text. */
export function splitSections(body: string): SectionText[] {
  const markers = [{ name: "text" as Section, start: 0, end: 0 }, ...findSectionMarkers(body)];
  return markers.map(({ name, end }, index) => {
    const next = markers[index + 1]?.start;
    return { name, text: unescapeMarkers(body.slice(end, next && Math.max(end, next - 1))) };
  });
}

/** The texts around calls, each less the line end that sets it off from a call. */
export function textsAround(text: string, calls: readonly PlacedCall[]): string[] {
  const starts = [0, ...calls.map(({ end }) => end)];
  return starts.map((start, index) => {
    const piece = text.slice(start, calls[index]?.start);
    return index < calls.length && piece.endsWith("\n") ? piece.slice(0, -1) : piece;
  });
}

function readTexts(text: string, calls: readonly PlacedCall[], exact: boolean): Piece[] {
  return textsAround(text, calls)
    .filter((piece) => piece.trim() !== "")
    .map((piece) => ({ type: "text", text: readPiece(piece, exact) }));
}

function readThinking(text: string, exact: boolean): Piece {
  const lineStart = text.trimEnd().lastIndexOf("\n") + 1;
  const [, model, key] = /^(\S.*)::([0-9a-f]{8})$/.exec(text.slice(lineStart).trimEnd()) ?? [];
  if (!model || !key) return { type: "thinking", text: readPiece(text, exact) };
  const thought = readPiece(text.slice(0, Math.max(0, lineStart - 1)), exact);
  return { type: "thinking", text: thought, signed: { model: readPiece(model, true), key } };
}
