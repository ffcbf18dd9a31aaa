import { findCalls, findOldCall, type PlacedCall } from "../calls.ts";
import { codeTracker } from "../fences.ts";
import { findSectionMarkers, type Role } from "../markers.ts";
import { splitNotes } from "../notes.ts";
import { type Block, perBlock } from "../parse.ts";
import type { Span } from "./finding.ts";

/** Where things lie in a block or the head. `text` keeps the offsets that it has in the file. */
export interface Scan {
  readonly role?: Role;
  readonly text: string;
  readonly bodyStart: number;
  /** The sections in which a call would run. */
  readonly sections: readonly Span[];
  readonly calls: readonly PlacedCall[];
  /** Up to here the words are a model's or a tool's. */
  readonly generatedEnd: number;
}

export const scanBlock = perBlock(({ role, raw, bodyStart }: Block): Scan => {
  const text = withPlainLineEnds(raw);
  const sections = role === "assistant" ? textSections(text, bodyStart) : [];
  const calls = sections.flatMap((section) => callsIn(text, section, findCalls));
  const last = sections.at(-1);
  if (calls.length === 0 && last?.to === text.length)
    calls.push(...callsIn(text, last, (part) => [findOldCall(part) ?? []].flat()));
  return { role, text, bodyStart, sections, calls, generatedEnd: generatedEnd(role, text) };
});

export function scanHead(head: string): Scan {
  return { text: withPlainLineEnds(head), bodyStart: 0, sections: [], calls: [], generatedEnd: 0 };
}

/** Returns a test for whether a place only quotes what it holds. Ask in rising order. */
export function quoteTracker({ text, calls, generatedEnd }: Scan): (position: number) => boolean {
  const inCode = trackCodeOutside(text, calls, generatedEnd);
  return (position) => position < generatedEnd || inCode(position);
}

/** A fence that an argument leaves open ends with its call. Ask in rising order. */
export function trackCodeOutside(
  text: string,
  calls: readonly PlacedCall[],
  start: number,
): (position: number) => boolean {
  let inCode = codeTracker(text, start);
  let next = 0;
  return (position) => {
    for (let call = calls[next]; call && call.end <= position; call = calls[++next])
      inCode = codeTracker(text, Math.max(call.end, start));
    return position >= (calls[next]?.start ?? Infinity) || inCode(position);
  };
}

/** The line at `position`, less its line end. */
export function lineAt(text: string, position: number): Span {
  const line = /[^\r\n]*/y;
  line.lastIndex = position;
  return { from: position, to: position + (line.exec(text)?.[0].trimEnd().length ?? 0) };
}

/** Keeps every character in its place. */
function withPlainLineEnds(raw: string): string {
  return raw.includes("\r") ? raw.replaceAll("\r\n", " \n").replaceAll("\r", "\n") : raw;
}

function textSections(text: string, bodyStart: number): Span[] {
  const markers = [{ name: "text", start: 0, end: bodyStart }, ...findSectionMarkers(text)];
  return markers.flatMap(({ name, end }, index) =>
    name === "text" ? { from: end, to: markers[index + 1]?.start ?? text.length } : [],
  );
}

function callsIn(text: string, { from, to }: Span, find: (part: string) => PlacedCall[]): PlacedCall[] {
  return find(text.slice(from, to)).map(({ call, start, end }) => ({
    call,
    start: from + start,
    end: from + end,
  }));
}

/** A run ends what it writes with a note, or with the result's closing tag. */
function generatedEnd(role: Role, text: string): number {
  if (role === "tool_execute") return Math.max(text.indexOf("</tool_result>"), 0);
  const { above } = splitNotes(text);
  return (role === "assistant" || role === "summary") && above.length < text.length ? above.length : 0;
}
