import type { Role } from "../../chat/markers.ts";
import { splitNotes } from "../../chat/notes.ts";
import { type Chat, perBlock } from "../../chat/parse.ts";
import { blocksIn, layoutOf, type Span, shifted } from "./layout.ts";

/** A role stands for its marker. `faint` is the format's own spelling: notes, tags and section markers. */
export type Style = Role | "faint" | "thinking" | "toolName";

/** From the column `from` of its first line to the column `to` of its last. */
interface Highlight extends Span {
  readonly style: Style;
  readonly from: number;
  readonly to: number;
}

const TAG =
  /<\/?(?:cmd:)?(?:tool_call|tool_name|tool_id|arguments|param)>|<(?:cmd:)?param name=|(?<=<(?:cmd:)?param name="[^"]{0,200}")>/g;
const TOOL_NAME = /(?<=<(?:cmd:)?tool_name>)[^<]+/g;
const RESULT_TAG = /^<\/?tool_result>/g;

export function highlightsIn(chat: Chat, view: Span): Highlight[] {
  return blocksIn(chat, view).flatMap(({ block, first }) =>
    highlightsOf(block)
      .filter((highlight) => first + highlight.last >= view.first && first + highlight.first <= view.last)
      .map((highlight) => shifted(highlight, first)),
  );
}

const highlightsOf = perBlock((block): Highlight[] => {
  const { lines, sections, calls } = layoutOf(block);
  const whole = (style: Style, first: number, last = first): Highlight[] =>
    last < first ? [] : [{ style, first, last, from: 0, to: lines[last]?.length ?? 0 }];
  const matching = (style: Style, pattern: RegExp, { first, last }: Span): Highlight[] =>
    lines.slice(first, last + 1).flatMap((text, offset) =>
      Array.from(text.matchAll(pattern), ({ 0: match, index: from }) => {
        const line = first + offset;
        return { style, first: line, last: line, from, to: from + match.length };
      }),
    );
  return [
    ...whole(block.role, 0),
    ...sections
      .slice(1)
      .flatMap(({ name, first, last }) => [
        ...whole("faint", first),
        ...(name === "text" ? [] : whole("thinking", first + 1, last)),
      ]),
    ...calls.flatMap((call) => [...matching("faint", TAG, call), ...matching("toolName", TOOL_NAME, call)]),
    ...(block.role === "tool_execute" ? matching("faint", RESULT_TAG, { first: 1, last: lines.length }) : []),
    ...lines.flatMap((text, line) =>
      text !== "" && splitNotes(text).above === "" ? whole("faint", line) : [],
    ),
  ];
});
