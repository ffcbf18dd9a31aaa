import "./markdown.css";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Block, type PartialParse, parseBlocks, parseMore } from "./blocks.ts";
import { elementsOf } from "./elements.tsx";

interface MarkdownProps {
  text: string;
  /** The text may still grow at its end. */
  streaming?: boolean;
}

/** Built from tokens and never from HTML, so whatever the text holds stays text. */
export function Markdown({ text, streaming }: MarkdownProps): VNode {
  const reading = useRef<PartialParse>(undefined);
  const elements = useMemo(() => {
    // The last reading is of the whole, since a link may be defined far below its use.
    reading.current = streaming ? parseMore(reading.current, text) : undefined;
    const blocks = reading.current?.blocks ?? parseBlocks(text);
    return blocks.map((block, index) => drawn(block, streaming === true && index === blocks.length - 1));
  }, [text, streaming]);
  return <div class="markdown">{elements}</div>;
}

const drawings = new WeakMap<Block, VNode>();

/** Preact passes over an element that it has already drawn, so a settled block costs nothing. */
function drawn(block: Block, growing: boolean): VNode {
  const drawing = drawings.get(block) ?? <Elements block={block} growing={growing} />;
  drawings.set(block, drawing);
  return drawing;
}

function Elements({ block, growing }: { block: Block; growing: boolean }): VNode {
  return <>{elementsOf(block, growing)}</>;
}
