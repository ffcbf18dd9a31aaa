import { type Call, findCalls, findOldCall } from "../../chat/calls.ts";
import { findSectionMarkers, type Section } from "../../chat/markers.ts";
import { type Block, type Chat, perBlock } from "../../chat/parse.ts";
import { readReply } from "../../chat/reply.ts";
import { memoized } from "../../common/memo.ts";

/** Lines count from 0, and both ends are included. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

/** A block in its chat. Its span ends above the blank line that sets it off from the next. */
export interface Placed extends Span {
  readonly block: Block;
  readonly index: number;
}

/** The parts of a block, in lines from its marker. The first section has no marker of its own. */
interface Layout {
  readonly lines: readonly string[];
  readonly sections: readonly (Span & { readonly name: Section })[];
  readonly calls: readonly (Span & { readonly call: Call })[];
}

const LINE_END = /\r\n|\n|\r/g;

const extentOf = perBlock(({ raw }) => {
  const lineEnds = countLineEnds(raw);
  const trailing = countLineEnds(raw.slice(raw.trimEnd().length));
  return { lineEnds, last: lineEnds - Math.min(trailing, 2) };
});

export const placedBlocks = memoized((chat: Chat): readonly Placed[] => {
  let line = countLineEnds(chat.head);
  return chat.blocks.map((block, index) => {
    const { lineEnds, last } = extentOf(block);
    const first = line;
    line += lineEnds;
    // Markdown's last heading reaches to the end of the file, and must lie inside its block to fold.
    return { block, index, first, last: index === chat.blocks.length - 1 ? line : first + last };
  });
});

export function blocksIn(chat: Chat, { first, last }: Span): Placed[] {
  return placedBlocks(chat).filter((placed) => placed.last >= first && placed.first <= last);
}

/** Undefined in the preamble. */
export function blockAt(chat: Chat, line: number): Placed | undefined {
  return placedBlocks(chat).findLast(({ first }) => first <= line);
}

export function shifted<T extends Span>(span: T, lines: number): T {
  return { ...span, first: span.first + lines, last: span.last + lines };
}

export function holds({ first, last }: Span, line: number): boolean {
  return first <= line && line <= last;
}

export const layoutOf = perBlock((block): Layout => {
  const lines = block.raw.split(LINE_END);
  if (block.role !== "assistant") return { lines, sections: [], calls: [] };
  const text = lines.join("\n");
  const markers = [{ name: "text" as Section, start: 0 }, ...findSectionMarkers(text)];
  const parts = markers.map(({ name, start }, index) => ({
    name,
    start,
    text: text.slice(start, markers[index + 1]?.start),
  }));
  const isOld = readReply(block).calls[0]?.old;
  const sectionLine = lineCounter(text);
  const callLine = lineCounter(text);
  return {
    lines,
    sections: parts.map(({ name, start }, index) => {
      const next = parts[index + 1];
      const first = sectionLine(start);
      return { name, first, last: next ? sectionLine(next.start) - 1 : extentOf(block).last };
    }),
    calls: parts.flatMap((part) => {
      const old = isOld && part === parts.at(-1) && findOldCall(part.text);
      return (old ? [old] : part.name === "text" ? findCalls(part.text) : []).map(({ call, start, end }) => ({
        call,
        first: callLine(part.start + start),
        last: callLine(part.start + end),
      }));
    }),
  };
});

function countLineEnds(text: string): number {
  return text.match(LINE_END)?.length ?? 0;
}

/** Gives the line of an offset. Ask in rising order. */
function lineCounter(text: string): (offset: number) => number {
  let counted = 0;
  let line = 0;
  return (offset) => {
    line += countLineEnds(text.slice(counted, offset));
    counted = offset;
    return line;
  };
}
