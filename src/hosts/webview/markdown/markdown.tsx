import "./markdown.css";
import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Block, linkDefinitions, type PartialParse, parseBlocks, parseMore } from "./blocks.ts";
import { elementsOf } from "./elements.tsx";
import { LazyParts } from "./lazy-parts.tsx";
import { splitMarkdown } from "./parts.ts";

interface MarkdownProps {
  text: string;
  /** The text may still grow at its end. */
  streaming?: boolean;
}

/** Built from tokens and never from HTML, so whatever the text holds stays text. */
export function Markdown({ text, streaming = false }: MarkdownProps): VNode {
  const parts = useMemo(() => splitMarkdown(text), [text]);
  const definitions = useMemo(() => (parts.length > 1 ? linkDefinitions(text) : ""), [text]);
  return (
    <div class="markdown">
      <LazyParts parts={parts}>
        {(part, isLast) => <Blocks text={part} streaming={streaming && isLast} definitions={definitions} />}
      </LazyParts>
    </div>
  );
}

function Blocks({ text, streaming, definitions }: Required<MarkdownProps> & { definitions: string }): VNode {
  const partial = useRef<PartialParse>(undefined);
  const elements = useMemo(() => {
    // The last parse is of the whole, since a link may be defined far below its use.
    partial.current = streaming ? parseMore(partial.current, text) : undefined;
    const blocks = partial.current?.blocks ?? parseBlocks(text, definitions);
    return blocks.map((block, index) => drawn(block, streaming && index === blocks.length - 1));
  }, [text, streaming, definitions]);
  return <>{elements}</>;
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
